package service_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
)

const passPage = "/content/site/pass"

// pageReview is a page on its way through a review, between an author and two reviewers without grants.
type pageReview struct {
	*servicetest.Workspace
	author, rita, sam api.Client
}

func newPageReview(t *testing.T, text string, parts ...*sdk.Part) *pageReview {
	t.Parallel()
	w := servicetest.New(t, parts...)
	r := &pageReview{w, w.User("author"), w.User("rita", "reviewers"), w.User("sam", "reviewers")}
	w.Grant("author", access.Write, "/content")
	w.Edit(r.author, w.Page(passPage, "Season pass"), "text", text)
	return r
}

func (r *pageReview) submit() string {
	return r.Start(r.author, "request_for_activation", passPage).Waiting[0].Task
}

func (r *pageReview) show(client api.Client, task string) api.TaskDetail {
	r.T.Helper()
	return servicetest.Call(r.Workspace, client, api.ShowTask, api.TaskRequest{ID: task, Passages: true})
}

// next decides a task, and returns the one that follows.
func (r *pageReview) next(client api.Client, task, route, comment string) string {
	r.T.Helper()
	request := api.CompleteRequest{Tasks: []api.Shown{{ID: task, Revision: r.show(client, task).Revision}}, Route: route, Comment: comment}
	outcome := servicetest.Call(r.Workspace, client, api.CompleteTasks, request)[0]
	if outcome.Error != "" {
		r.T.Fatal(outcome.Error)
	}
	return append(outcome.Instance.Waiting, api.Waiting{})[0].Task
}

func (r *pageReview) comment(client api.Client, request api.CommentRequest) string {
	r.T.Helper()
	return servicetest.Call(r.Workspace, client, api.CommentOnTask, request).Thread
}

func (r *pageReview) expect(what string, got any, want string) {
	r.T.Helper()
	if fmt.Sprint(got) != want {
		r.T.Errorf("%s: got %v, want %s", what, got, want)
	}
}

func marked(passages []api.Passage) (edits []string) {
	for _, passage := range passages {
		if passage.Change != "" {
			edits = append(edits, string(passage.Change)+": "+passage.Text)
		}
	}
	return edits
}

func failing(checks []api.Check) (failures []string) {
	for _, check := range checks {
		if !check.OK {
			failures = append(failures, check.Name+": "+check.Message)
		}
	}
	return failures
}

func TestAReturningTaskSinglesOutWhatChangedSinceTheReadersOwnDecision(t *testing.T) {
	r := newPageReview(t, "<p>Welcome aboard.</p><p>A pass costs $49.</p>")
	revise := r.next(r.rita, r.submit(), "Reject", "It is $59")
	own := r.show(r.author, revise)
	r.expect("the author's task", []any{own.Round, own.Resubmits, own.SentBack.By, own.SentBack.Comment}, "[1 true rita It is $59]")

	r.Edit(r.author, passPage, "text", "<p>Welcome aboard.</p><p>A pass costs $490.</p>")
	again := r.next(r.author, revise, "", "Done")
	back := r.show(r.rita, again)
	r.expect("the second round", []any{back.Round, back.Answer.Comment, len(back.SinceReview), back.Size.Kind}, "[2 Done 1 new]")
	r.expect("marked since the review", marked(back.PassagesSinceReview), "[edited: A pass costs $490.]")
	r.expect("marked against what is live", marked(back.Passages), "[]")
	r.expect("for a colleague", r.show(r.sam, again).SinceReview, "[]")
}

func TestAThreadStaysWithItsPassageAndItsSuggesterMayStillApprove(t *testing.T) {
	r := newPageReview(t, `<p>See the <a href="https://example.com">summer fairs</a> today.</p>`)
	review := r.submit()
	id := r.comment(r.rita, api.CommentRequest{ID: review, Text: "A typo", Quote: "summer fairs", Suggest: new("summer fares")})
	r.comment(r.author, api.CommentRequest{ID: review, Text: "So it is", Reply: id})
	if _, err := api.AcceptSuggestion.Call(t.Context(), r.rita, api.AcceptRequest{ID: review, Thread: id}); fault.CodeOf(err) != fault.Denied {
		t.Errorf("a reviewer without a write grant applied a suggestion: %v", err)
	}

	revise := r.next(r.rita, review, "Reject", "")
	r.Edit(r.author, passPage, "text", `<p>New.</p><p>Do see the <a href="https://example.com">summer fairs</a> today.</p>`)
	thread := r.show(r.author, revise).Threads[0]
	r.expect("the thread", []any{thread.Place.Position, len(thread.Comments), thread.Resolved}, "[2 2 false]")
	servicetest.Call(r.Workspace, r.author, api.AcceptSuggestion, api.AcceptRequest{ID: revise, Thread: id})
	r.expect("the text", r.Props(passPage)["text"].String(), `<p>New.</p><p>Do see the <a href="https://example.com">summer fares</a> today.</p>`)

	again := r.next(r.author, revise, "", "")
	r.expect("open threads", r.show(r.sam, again).OpenThreads, "0")
	r.next(r.rita, again, "Approve", "")
}

func TestAReviewerWhoAppliesASuggestionIsItsAuthor(t *testing.T) {
	r := newPageReview(t, `<p>Summer fairs</p>`)
	servicetest.Call(r.Workspace, r.Admin, api.AddGrant, api.Grant{Principal: "reviewers", Right: "write", Path: "/content"})
	review := r.submit()
	id := r.comment(r.rita, api.CommentRequest{ID: review, Quote: "fairs", Suggest: new("fares")})
	servicetest.Call(r.Workspace, r.rita, api.AcceptSuggestion, api.AcceptRequest{ID: review, Thread: id})

	r.show(r.rita, review)
	if outcome := r.Decide(r.rita, review, "Approve"); outcome.Error == "" {
		t.Error("a reviewer approved her own edit")
	}
	r.show(r.sam, review)
	r.next(r.sam, review, "Approve", "")
}

func TestASuggestionNeedsOnePlaceThatStillReadsAsQuoted(t *testing.T) {
	r := newPageReview(t, "<p>Book now.</p><p>Do book now, or book later.</p>")
	review := r.submit()
	for quote, want := range map[string]string{"book": "2 times", "absent": "no paragraph"} {
		_, err := api.CommentOnTask.Call(t.Context(), r.rita, api.CommentRequest{ID: review, Quote: quote, Suggest: new("x")})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("quoting %q: %v", quote, err)
		}
	}
	id := r.comment(r.rita, api.CommentRequest{ID: review, Quote: "later", Suggest: new("soon")})
	r.Edit(r.author, passPage, "text", "<p>Book now.</p><p>Do book now, or book never.</p><p>See you later.</p>")
	if _, err := api.AcceptSuggestion.Call(t.Context(), r.author, api.AcceptRequest{ID: review, Thread: id}); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("an outdated suggestion: %v", err)
	}
}

func TestTheRequesterTalksButDoesNotDecideAndNeedsAGrant(t *testing.T) {
	r := newPageReview(t, "<p>Embargoed words</p>")
	review := r.submit()
	r.comment(r.rita, api.CommentRequest{ID: review, Text: "Hm", Quote: "Embargoed words"})
	if r.show(r.author, review).Actions[api.ActionClaim].Allowed || r.Decide(r.author, review, "Reject").Error == "" {
		t.Error("the requester may act on the reviewers' task")
	}
	revise := r.next(r.rita, review, "Reject", "")
	servicetest.Call(r.Workspace, r.Admin, api.RevokeGrant, api.Grant{Principal: "author", Right: "write", Path: "/content"})
	if shown := fmt.Sprintf("%+v", r.show(r.author, revise)); strings.Contains(shown, "Embargoed") {
		t.Errorf("the task outlives the grant: %s", shown)
	}
	r.expect("withheld", r.show(r.author, revise).Withheld, "true")
	if _, err := api.AcceptSuggestion.Call(t.Context(), r.author, api.AcceptRequest{ID: revise, Thread: "1"}); fault.CodeOf(err) != fault.Denied {
		t.Errorf("applying a suggestion does not name the missing grant: %v", err)
	}
	again := r.next(r.Admin, revise, "", "")
	if _, err := api.ShowTask.Call(t.Context(), r.author, api.TaskRequest{ID: again}); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("a requester without a grant reads the review: %v", err)
	}
}

func TestATaskIsUnreadUntilItIsOpenedAndAfterEachComment(t *testing.T) {
	r := newPageReview(t, "Text")
	review := r.submit()
	unread := []bool{r.Inbox(r.rita)[0].Unread}
	servicetest.Call(r.Workspace, r.rita, api.MarkRead, api.MarkReadRequest{ID: review, Revision: r.show(r.rita, review).Revision})
	unread = append(unread, r.Inbox(r.rita)[0].Unread, r.Inbox(r.sam)[0].Unread)
	r.comment(r.author, api.CommentRequest{ID: review, Text: "Urgent"})
	r.expect("unread", append(unread, r.Inbox(r.rita)[0].Unread), "[true false true true]")
}

func TestChecksTellOnlyWhatTheReaderMayKnow(t *testing.T) {
	r := newPageReview(t, `<p><a href="/content/site/draft.html">a</a> <a href="/content/site/none.html">b</a> <img src="/content/dam/none.png"></p>`)
	r.Page("/content/site/draft", "Draft")
	review := r.submit()
	r.expect("for the author", failing(r.show(r.author, review).Checks),
		"[links: /content/site/draft is not live; /content/site/none is missing assets: /content/dam/none.png is missing alt-text: /content/dam/none.png has no alt text]")
	r.expect("for a reviewer", failing(r.show(r.rita, review).Checks)[0],
		"links: /content/site/draft is missing or not live; /content/site/none is missing or not live")
}

func TestARequiredCheckLetsATaskOnlyBeTurnedDown(t *testing.T) {
	ready := false
	r := newPageReview(t, `<p><a href="/content/site/none">a</a></p>`, sdk.Check("owned", "Has an owner",
		func(context.Context, *sdk.Job, struct{}) (bool, string, error) { return ready, "nobody owns it", nil }))
	const steps = "{or: [{route: Approve, steps: [{process: activate}]}, {route: Reject, steps: []}]}]}"
	const task = "{id: checked, starters: [everyone], steps: [{participant: reviewers, checks: [{name: links, required: true}, {name: owned, required: true}]"
	if _, err := api.SyncModel.Call(t.Context(), r.Admin, api.ModelSource{Source: task + ", timeout: {after: 1d, route: Approve}}, " + steps}); err == nil {
		t.Error("a timeout may pass required checks")
	}
	review := r.Start(r.author, r.Sync(task+"}, "+steps), passPage).Waiting[0].Task
	r.expect("the rule", failing(r.show(r.rita, review).Checks)[1], "owned: nobody owns it")
	if refusal := r.Decide(r.rita, review, "Approve").Error; !strings.Contains(refusal, "links (") || !strings.Contains(refusal, "nobody owns it") {
		t.Errorf("approving: %q", refusal)
	}
	r.next(r.rita, review, "Reject", "")

	ready = true
	r.Edit(r.author, passPage, "text", "No link")
	r.next(r.rita, r.Start(r.author, "checked", passPage).Waiting[0].Task, "Approve", "")
}

func TestACheckReadsAsItsModelsServiceUser(t *testing.T) {
	r := newPageReview(t, "<p>Text</p>", sdk.Rule("readable", "", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (bool, error) {
		_, err := job.Props()
		return true, err
	}))
	servicetest.Call(r.Workspace, r.Admin, api.AddUser, api.AddUserRequest{Name: "idle", Service: true})
	review := r.Start(r.author, r.Sync("{id: narrow, run_as: idle, starters: [everyone], steps: [{participant: reviewers, checks: [readable]}]}"), passPage)
	if failures := failing(r.show(r.rita, review.Waiting[0].Task).Checks); len(failures) != 1 || !strings.Contains(failures[0], "idle") {
		t.Errorf("the checks that fail are %q", failures)
	}
}

func TestAFragmentIsReadInPlaceAndAReplacedPictureBesideTheOldOne(t *testing.T) {
	const picture, fragment = "/content/dam/ship.png", "/content/experience-fragments/offer"
	r := newPageReview(t, `<p><img src="`+picture+`" alt="A ship"></p>`)
	upload := func(file string) {
		_, err := api.Import.Upload(t.Context(), r.author, api.ImportRequest{Name: "ship.png", To: picture, ReplaceAssets: true}, strings.NewReader(file))
		r.Must(err)
	}
	upload("old bytes")
	r.Edit(r.author, r.Page(fragment, "Offer"), "text", "Ten per cent off")
	servicetest.Call(r.Workspace, r.author, api.AddNode, api.AddRequest{
		Path: passPage + "/jcr:content/offer", Properties: data.Map{"fragmentVariationPath": data.Text(fragment)},
	})
	model := r.Sync(`{id: with-assets, starters: [everyone], steps: [{id: review, participant: reviewers}, {or: [ {route: Approve, steps: [{process: activate, args: {assets: true}}]}, {route: Reject, steps: [{participant: $initiator}, {goto: review}]}]}]}`)
	revise := r.next(r.rita, r.Start(r.author, model, passPage).Waiting[0].Task, "Reject", "")
	upload("new bytes")
	r.Edit(r.author, fragment, "text", "Twenty per cent off")

	passages := r.show(r.rita, r.next(r.author, revise, "", "")).PassagesSinceReview
	r.expect("marked", marked(passages), "[edited: A ship edited: Twenty per cent off]")
	image := passages[slices.IndexFunc(passages, func(p api.Passage) bool { return p.Kind == "image" })]
	var files bytes.Buffer
	r.Must(api.ReadTaskPicture.Download(t.Context(), r.rita, *image.Before, &files))
	r.Must(api.ReadTaskPicture.Download(t.Context(), r.rita, *image.After, &files))
	r.expect("the pictures", files.String(), "old bytesnew bytes")
}

func TestImportingAMendedPageResubmitsIt(t *testing.T) {
	r := newPageReview(t, "Text")
	send := func(title string) []string {
		file := `{"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent", "jcr:title": "` + title + `"}}`
		result, err := api.Import.Upload(t.Context(), r.author, api.ImportRequest{Name: "pass.json", To: passPage}, strings.NewReader(file))
		r.Must(err)
		return result.Resubmitted
	}
	send("Wrong")
	r.next(r.rita, r.submit(), "Reject", "")
	r.expect("the same file", send("Wrong"), "[]")
	r.expect("a mended file", send("Right"), "["+passPage+"]")
	r.expect("the round", r.Inbox(r.rita)[0].Round, "2")
}

func TestAReviewThatAnEditLaunchesIsAmongItsAuthorsRequests(t *testing.T) {
	r := newPageReview(t, "Text")
	source := "id: review-edits\nevent: modified\nglob: /content\nmodel: request_for_activation\n"
	servicetest.Call(r.Workspace, r.Admin, api.SaveLauncher, api.LauncherSource{Source: source})
	mine := api.ListInstancesRequest{InstanceFilter: api.InstanceFilter{Initiator: "author"}}
	requests := func() (states []api.State) {
		for _, request := range servicetest.Call(r.Workspace, r.author, api.ListInstances, mine).Items {
			states = append(states, request.State)
		}
		return states
	}
	r.Edit(r.author, passPage, "text", "Other text")
	r.expect("in review", requests(), "[RUNNING]")
	r.next(r.rita, r.Inbox(r.rita)[0].ID, "Approve", "")
	r.expect("approved", requests(), "[COMPLETED]")
}
