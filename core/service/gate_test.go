package service_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/sdk"
)

const reviewThenPublish = ` [{id: review, participant: reviewers}, {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject}]}]`

func (w newsroom) show(client api.Client) api.TaskDetail {
	w.T.Helper()
	return servicetest.Call(w.Workspace, client, api.ShowTask, api.TaskRequest{ID: w.Inbox(client)[0].ID})
}

// tryStart returns why a start is refused or its step fails, or "".
func (w newsroom) tryStart(client api.Client, request api.StartRequest) string {
	instance, err := api.Start.Call(w.T.Context(), client, request)
	if err != nil {
		return err.Error()
	} else if instance.Failure != nil {
		return instance.Failure.Message
	}
	return ""
}

func (w newsroom) tryToPublish(path string) string {
	return w.tryStart(w.Admin, api.StartRequest{Model: "publish_example", Payload: path})
}

func (w newsroom) schedule(model, path string, in time.Duration) string {
	w.T.Helper()
	at := data.Map{"at": data.Text(w.Clock.Now().Add(in).Format(time.RFC3339))}
	return servicetest.Call(w.Workspace, w.Admin, api.Start, api.StartRequest{Model: model, Payload: path, Variables: at}).ID
}

func (w newsroom) terminate(client api.Client, id string) error {
	_, err := api.ControlInstances.Call(w.T.Context(), client, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{id}})
	return err
}

// log returns the rows at a path, oldest first, each as its action, path, authors and approvers.
func (w newsroom) log(request api.PublicationsRequest) string {
	w.T.Helper()
	var rows []string
	for _, row := range slices.Backward(servicetest.Call(w.Workspace, w.Admin, api.ListPublications, request).Items) {
		rows = append(rows, fmt.Sprint(row.Action, " ", row.Path, " ", row.Authors, row.Approvers))
	}
	return strings.Join(rows, "; ")
}

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func listed(manifest []api.ManifestEntry) string {
	var entries []string
	for _, entry := range manifest {
		entries = append(entries, fmt.Sprint(entry.Action, " ", entry.Path, " ", entry.Reason))
	}
	return strings.Join(entries, "; ")
}

func TestATaskShowsEveryPathAndValue(t *testing.T) {
	w := newNewsroom(t)
	gone, user := w.addFile(page+"/gone.txt", "Old"), w.Page("/content/site/user", "User")
	w.Edit(w.Admin, user, "text", `<a href="`+page+`.html">News</a>`)
	w.runToEnd("publish_example", page)
	w.runToEnd("publish_example", user)
	servicetest.Call(w.Workspace, w.author, api.RemoveNode, api.RemoveRequest{Path: gone})
	w.Edit(w.author, page, "anyName", "<script>")
	moved := w.move(page, "/content/site/moved")
	wantText(t, fmt.Sprint(moved.Warnings), "will break", user)
	w.addFile(moved.Path+"/new.txt", "Fresh")
	w.Start(w.author, "request_for_activation", moved.Path)

	manifest := w.show(w.first).Manifest
	wantEqual(t, listed(manifest), "publish /content/site/moved requested; publish /content/site/moved/new.txt part; withdraw "+page+" moved; withdraw "+gone+" part")
	wantText(t, fmt.Sprint(manifest[0].Authors, manifest[0].Changes), "author", "anyName", "<script>")
	wantText(t, fmt.Sprint(manifest[1].Changes), "Fresh")
	wantEqual(t, fmt.Sprint(manifest[2].UsedBy), "["+user+"]")
}

func TestAStampCarriesNoTextPastTheReview(t *testing.T) {
	w := newNewsroom(t)
	w.request(reviewThenPublish)
	w.Edit(w.author, page, "jcr:lastModified", "Unseen")
	w.Complete(w.first, "Approve")
	if file := w.publishedFile(); strings.Contains(file, "Unseen") || !strings.Contains(file, content.ModifiedProp) {
		t.Errorf("it published %s", file)
	}
}

func TestADeletionsTaskNamesThePagesBelowAndCoversNoLaterOne(t *testing.T) {
	w := newNewsroom(t)
	child := w.Page(page+"/child", "Child")
	w.runToEnd("publish_example", child)
	id := w.request(` [{id: review, participant: reviewers}, {wait: 1h}, {process: delete}, {process: deactivate}]`).ID
	wantEqual(t, listed(w.show(w.first).Manifest), "withdraw "+page+" requested; withdraw "+child+" below")
	w.Complete(w.first, "")
	w.runToEnd("publish_example", w.Page(page+"/late", "Late"))
	w.Advance(time.Hour)
	wantAt(t, w.Show(id), api.Running, "review")
	w.wantLive(page+"/late", "Late")
	wantText(t, listed(w.show(w.first).Manifest), "/late below")
	w.Complete(w.first, "")
}

func TestADecisionNamesWhatItsDeciderLastRead(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: reviewers, approvals: 2}, {process: activate}]`)
	task := w.show(w.second).ID
	w.Edit(w.author, page, content.TitleProp, "Second")
	w.show(w.first)
	w.Complete(w.first, "")
	wantText(t, w.Decide(w.second, task, "").Error, "no longer at the revision", "Second")
	w.show(w.second)
	w.Edit(w.author, page, content.TitleProp, "Draft")
	wantText(t, w.Decide(w.second, task, "").Error, "no longer at the revision")
	w.Edit(w.author, page, content.TitleProp, "Second")
	moved := w.move(page, page+"-free").Path
	wantText(t, w.Decide(w.second, task, "").Error, `moved `+moved+`: "`+page+`" → "`+moved+`"`)
	w.move(moved, page)
	wantAt(t, w.Complete(w.second, ""), api.Completed)
	w.wantLive(page, "Second")
}

func TestARefusalBindsThePageUntilAReviewApprovesIt(t *testing.T) {
	w := newNewsroom(t)
	w.request(reviewThenPublish)
	wantText(t, w.tryToPublish(page), "in review in instance 1")
	wantText(t, w.tryStart(w.author, api.StartRequest{Model: "request_for_activation", Payload: page}), "in review in instance 1")
	wantAt(t, w.Complete(w.first, "Reject"), api.Completed)

	w.Edit(w.author, page, content.TitleProp, "Softer")
	moved := w.move(page, page+"-2").Path
	wantText(t, w.tryToPublish(moved), "refused by first")
	w.move(moved, page)
	servicetest.Call(w.Workspace, w.author, api.RemoveNode, api.RemoveRequest{Path: page})
	w.Page(page, "Again")
	wantText(t, w.tryToPublish(page), "refused by first")
	conditional := w.Sync(`{id: maybe, steps: [{or: [{when: "true", steps: [{process: activate}]}, {default: true}]}]}`)
	wantText(t, w.tryStart(w.Admin, api.StartRequest{Model: conditional, Payload: page}), "refused by first")

	w.Start(w.author, w.Sync(`{id: chat, starters: [everyone], steps: [{participant: author}]}`), page)
	w.Complete(w.author, "")
	wantText(t, w.tryToPublish(page), "refused by first")

	w.Start(w.author, "request_for_activation", page)
	wantText(t, fmt.Sprint(w.show(w.second).Concerns), "refusal", "refused by first")
	w.Complete(w.second, "Approve")
	w.wantLive(page, "Again")
	wantEqual(t, w.tryToPublish(page), "")
}

func TestARefusalFromElsewhereIsReadBeforeItIsAnswered(t *testing.T) {
	w := newNewsroom(t)
	legal := w.User("counsel", "legal")
	w.request(reviewThenPublish)
	w.Start(w.Admin, w.Sync(`{id: check, steps: [{participant: legal}, {or: [{route: Approve}, {route: Reject}]}]}`), page)
	w.Advance(time.Minute)
	w.Complete(legal, "Reject")
	wantText(t, w.Decide(w.first, w.Inbox(w.first)[0].ID, "Approve").Error, "counsel has refused")
	w.show(w.first)
	w.Complete(w.first, "Approve")
	w.wantLive(page, "Draft")
}

func TestATimeoutAnswersNoRefusal(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(`
  - {id: review, participant: reviewers, timeout: {after: 1h, route: Approve}}
  - or: [{route: Approve, steps: [{process: activate}]}, {route: Reject, steps: [{goto: review}]}]`).ID
	w.Complete(w.first, "Reject")
	w.Advance(time.Hour)
	wantText(t, fmt.Sprint(w.Show(id).Failure), "refused by first")
	w.wantLive(page, "")
}

func TestNothingIsPublishedAfterARefusalThatSyncCouldNotSee(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: check, steps: [{participant: first}]}`)
	w.Sync(`{id: m, starters: [everyone], steps: [{container: check}, {participant: second}, {process: activate}]}`)
	w.Sync(`{id: check, steps: [{participant: first}, {or: [{route: Approve}, {route: Reject}]}]}`)
	id := w.Start(w.author, "m", page).ID
	w.Complete(w.first, "Reject")
	w.Complete(w.second, "")
	wantAt(t, w.Show(id), api.Aborted)
	wantText(t, w.Show(id).Reason, "first refused")
	wantText(t, w.tryToPublish(page), "refused by first")
}

func TestAnAppealAnswersARefusal(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first}, {or: [{route: Approve}, {route: Reject, steps: [{participant: second}]}]}, {process: activate}]`)
	w.Complete(w.first, "Reject")
	w.Complete(w.second, "")
	wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+page+" [admin] [second]")
}

func TestWhatIsHeldDoesNotGoAlong(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	file := w.addFile(page+"/price.txt", "10")
	w.Start(w.Admin, "request_for_activation", photo)
	w.Complete(w.first, "Reject")
	fileTask := w.Start(w.Admin, w.Sync("{id: solo, steps: [{participant: second}, {process: activate}]}"), file).Waiting[0].Task
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	wantText(t, fmt.Sprint(w.show(w.first).LeftOut), photo+" was refused", file+" is in review")

	w.Decide(w.second, fileTask, "") // which outdates nothing that the page's reviewer has read
	wantAt(t, w.Complete(w.first, ""), api.Completed)
	if !w.isPublished(file) || w.isPublished(photo) {
		t.Errorf("the file is published: %t; the refused photo: %t", w.isPublished(file), w.isPublished(photo))
	}
}

func TestNobodyApprovesWhatTheyAskedForOrWrote(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("reviewers", access.Write, page)
	task := w.Start(w.first, "request_for_activation", page).Waiting[0].Task
	wantText(t, w.Decide(w.first, task, "Approve").Error, "you started this request")
	w.Edit(w.second, page, content.TitleProp, "Typo fixed")
	w.show(w.second)
	wantText(t, w.Decide(w.second, task, "Approve").Error, "you wrote part")
	wantText(t, w.Decide(api.As(w.Admin, "second"), task, "Approve").Error, "you wrote part")
	wantText(t, servicetest.Call(w.Workspace, w.Admin, api.ShowTask, api.TaskRequest{ID: task}).Unattended, "too few people")
	wantAt(t, *w.Decide(w.Admin, task, "Approve").Instance, api.Completed)
	if row := servicetest.Call(w.Workspace, w.Admin, api.ListPublications, api.PublicationsRequest{}).Items[0]; !row.SelfApproved {
		t.Errorf("the log does not say that the administrator wrote part of it: %+v", row)
	}

	w.Edit(w.author, page, content.TitleProp, "Newer")
	w.Start(w.author, "request_for_activation", page)
	wantAt(t, w.Complete(w.second, "Approve"), api.Completed) // their own edit is live already
	w.Start(w.first, w.Sync(`{id: own, starters: [everyone], steps: [{participant: reviewers, four_eyes: false}, {process: activate}]}`), page)
	wantAt(t, w.Complete(w.first, ""), api.Completed)
}

func TestFourEyesBarOnePersonFromTwoTasksInEitherOrder(t *testing.T) {
	for order := range 2 {
		w := newNewsroom(t)
		tasks := w.request(` [{and: [{steps: [{participant: reviewers}]}, {steps: [{participant: reviewers, four_eyes: true}]}]}, {process: activate}]`).Waiting
		w.Decide(w.first, tasks[order].Task, "")
		wantText(t, w.Decide(w.first, tasks[1-order].Task, "").Error, "four eyes")
	}
}

func TestABranchAfterAPinIsChosenByThePinnedPage(t *testing.T) {
	const choice = `{or: [{%s, steps: [{participant: second}]}, {default: true}]}`
	isLegal := sdk.Rule("is-legal", "Is legal text", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (bool, error) {
		props, err := job.Props()
		return props["kind"].Text() == "legal", err
	})
	for name, after := range map[string]string{
		"an expression": fmt.Sprintf(choice, `when: 'props.kind == "legal"'`),
		"a rule":        fmt.Sprintf(choice, `rule: is-legal`),
		"a variable":    `{process: set-variables, args: {kind: "${props.kind}"}}, ` + fmt.Sprintf(choice, `when: 'vars.kind == "legal"'`),
		"a container":   `{container: triage}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t, isLegal)
			w.Sync("id: triage\nsteps: [" + fmt.Sprintf(choice, `when: 'props.kind == "legal"'`) + "]")
			w.Edit(w.author, page, "kind", "legal")
			w.request(" [{participant: first}, " + embargo + ", " + after + ", {process: activate}]")
			w.decide(w.first)
			w.Edit(w.author, page, "kind", "plain")
			w.Advance(time.Hour)
			w.wantLive(page, "")
			wantEqual(t, fmt.Sprint(len(w.Inbox(w.second)), " legal review"), "1 legal review")
		})
	}
}

func TestABranchIsChosenAgainWhenTheContentChanges(t *testing.T) {
	const choice = `{or: [{%s, steps: [{id: legal, participant: second}]}, {default: true}]}`
	for name, first := range map[string]string{
		"an expression": fmt.Sprintf(choice, `when: 'props.kind == "legal"'`),
		"a script":      fmt.Sprintf(choice, `script: 'props.kind == "legal"'`),
		"a container":   `{container: triage}`,
	} {
		for _, before := range []string{"", embargo + ", "} {
			for kind, asked := range map[string]bool{"legal": true, "plain": false} {
				t.Run(name+"/"+kind, func(t *testing.T) {
					w := newNewsroom(t)
					w.Sync("id: triage\nsteps: [" + fmt.Sprintf(choice, `when: 'props.kind == "legal"'`) + "]")
					w.request(" [" + first + `, {participant: first}, ` + before + `{process: activate}]`)
					w.Edit(w.author, page, "kind", kind)
					w.decide(w.first)
					if w.Advance(time.Hour); asked {
						w.wantLive(page, "")
						w.Complete(w.second, "")
						w.Advance(time.Hour)
					}
					w.wantLive(page, "Draft") // and the first reviewer was not asked twice
				})
			}
		}
	}
}

func TestOnlyTheNamedModelsPassAProtectionUnlessOverridden(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: legal, starters: [everyone], steps: [{participant: first}, {container: publish_example}]}`)
	servicetest.Call(w.Workspace, w.Admin, api.Protect, api.Protection{Path: page, Models: []string{"legal"}})
	wantText(t, w.tryStart(w.author, api.StartRequest{Model: "request_for_activation", Payload: page}), "only legal")
	wantText(t, w.tryStart(w.author, api.StartRequest{Model: "request_for_activation", Payload: page, Override: "please"}), "only administrators")
	w.Start(w.author, "legal", page)
	w.Complete(w.first, "")
	w.wantLive(page, "Draft")

	wantText(t, w.tryStart(w.Admin, api.StartRequest{Model: "unpublish_example", Payload: page}), "only legal")
	moved := w.move(page, "/content/site/outside").Path
	servicetest.Call(w.Workspace, w.Admin, api.Unprotect, api.UnprotectRequest{Path: moved}) // which the move has protected too
	wantText(t, w.tryToPublish(moved), page+" is protected")
	wantEqual(t, w.tryStart(w.Admin, api.StartRequest{Model: "publish_example", Payload: moved, Override: "Court order"}), "")
	wantEqual(t, servicetest.Call(w.Workspace, w.Admin, api.ListPublications, api.PublicationsRequest{}).Items[0].Override, "Court order")

	servicetest.Call(w.Workspace, w.Admin, api.Unprotect, api.UnprotectRequest{Path: page})
	wantEqual(t, w.tryToPublish(w.Page(page, "Free")), "")
}

func TestTheLogFollowsMovesAndOutlivesPurges(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, content.TitleProp, "First")
	w.Start(w.author, "request_for_activation", page)
	w.Complete(w.first, "Approve")
	w.Advance(2 * time.Hour)
	moved := w.move(page, "/content/site/moved").Path
	w.runToEnd("publish_example", moved)
	w.runToEnd("unpublish_example", w.Page("/content/site/never", "Never live"))
	w.Advance(time.Minute)
	servicetest.Call(w.Workspace, w.Admin, api.PurgeInstances, api.PurgeRequest{OlderThan: "1s"})

	first := "publish " + page + " [admin author] [first]"
	wantEqual(t, w.log(api.PublicationsRequest{Path: moved}), first+"; withdraw "+page+" [admin] []; publish "+moved+" [admin] []")
	wantEqual(t, w.log(api.PublicationsRequest{Path: "/content", At: "1h"}), first)
	wantEqual(t, w.log(api.PublicationsRequest{At: "1h"}), first)
	wantEqual(t, w.log(api.PublicationsRequest{Path: page, At: "1s"}), "")
	wantEqual(t, w.log(api.PublicationsRequest{Path: "/content/site/never"}), "")
}

func TestAStepPublishesNoUnshownDraftBesideItsPayload(t *testing.T) {
	const other, index = "/content/site/other", "/content/site/index"
	w := newNewsroom(t, sdk.Step("also", "Publish another page", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		if job.Payload() == page {
			job.Activate(other)
			return nil
		}
		job.Add(index, content.PageType)
		job.Activate(index)
		return nil
	}))
	w.Page(other, "Unseen")
	w.request(` [{participant: reviewers}, {process: also}]`)
	wantText(t, fmt.Sprint(w.Complete(w.first, "").Failure), "no reviewer of this request was shown")
	w.Start(w.author, "m", other)
	w.Complete(w.first, "")
	if w.isPublished(other) || !w.isPublished(index) {
		t.Errorf("the draft is published: %t; the step's own page: %t", w.isPublished(other), w.isPublished(index))
	}
}

func TestADryRunShowsTheManifestAgainstWhatIsLive(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	w.Edit(w.author, page, content.TitleProp, "Unreviewed")
	foresee := func(model string) api.Forecast {
		request := api.StartRunRequest{RunPlan: api.RunPlan{Model: model}, Paths: []string{page}, DryRun: true}
		return servicetest.Call(w.Workspace, w.Admin, api.StartRun, request).Samples[0]
	}
	for _, model := range []string{"publish_example", "request_for_activation"} {
		wantText(t, fmt.Sprint(foresee(model).Manifest), "[author]", "changed Draft Unreviewed")
	}
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	wantText(t, fmt.Sprint(foresee("publish_example").Failure), "refused by first")
}

func TestEveryRunnerPassesTheGateAndWritesTheLog(t *testing.T) {
	for _, runner := range []string{"engine", "serial", "parallel"} {
		w := newNewsroom(t)
		other := w.Page(page+"-2", "Other")
		w.request(reviewThenPublish)
		w.Complete(w.first, "Reject")
		plan := api.RunPlan{Model: "publish_example", Runner: runner}
		servicetest.Call(w.Workspace, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: []string{page, other}})
		wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+other+" [admin] []")

		plan.Override = "Agreed by phone"
		run := servicetest.Call(w.Workspace, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: []string{page}})
		row := servicetest.Call(w.Workspace, w.Admin, api.ListPublications, api.PublicationsRequest{Path: page}).Items[0]
		wantEqual(t, row.Run+" "+row.Override, run.ID+" Agreed by phone")
	}
}

func TestVersionsSayWhatIsLiveAndATaskOpensNoEarlierDraft(t *testing.T) {
	w := newNewsroom(t)
	versions := func(client api.Client) []api.Version {
		return servicetest.Call(w.Workspace, client, api.ListVersions, api.NodeRequest{Path: page})
	}
	for _, title := range []string{"First", "Secret", "First"} {
		w.Edit(w.author, page, content.TitleProp, title)
		w.runToEnd("publish_example", page)
	}
	w.Edit(w.author, page, content.TitleProp, "Clean")
	w.request(reviewThenPublish)
	for _, version := range versions(w.Admin) {
		request := api.NodeRequest{Path: page + "/jcr:content", Revision: version.Revision}
		title := servicetest.Call(w.Workspace, w.Admin, api.GetNode, request).Properties[content.TitleProp].String()
		_, err := api.GetNode.Call(t.Context(), w.first, request)
		if version.Live != (title == "First") && !slices.ContainsFunc(versions(w.Admin), func(v api.Version) bool { return v.Live && v.Revision == version.Revision }) {
			t.Errorf("%s is marked live: %t", title, version.Live)
		}
		if (err == nil) != (title == "First" || title == "Clean") {
			t.Errorf("the reviewer reads %s: %v", title, err)
		}
	}
}

func TestAssetsGoAlongWithANestedActivation(t *testing.T) {
	activate := func(_ context.Context, job *sdk.Job, _ sdk.Map) error {
		job.ActivateWithAssets(job.Payload())
		return nil
	}
	w := newNewsroom(t, sdk.Step("call-steps", "Stand in for the built-in one", activate))
	w.illustrate()
	w.Edit(w.author, page, "download", secret+"/_jcr_content/renditions/original")
	w.Start(w.Admin, w.Sync(`{id: m, steps: [{participant: reviewers}, {process: call-steps, args: {steps: ["activate assets=true"]}}]}`), page)
	wantText(t, listed(w.show(w.first).Manifest), photo)
	w.Complete(w.first, "")
	w.wantLive(photo, "First")
	w.wantLive(secret, "")
}

func TestATaskThatCameThroughAGrantEndsWithIt(t *testing.T) {
	w := newNewsroom(t)
	helper := w.User("helper")
	w.Grant("helper", access.Read, page)
	w.request(` [{and: [{steps: [{participant: $initiator}]}, {steps: [{participant: reviewers}]}]}]`)
	servicetest.Call(w.Workspace, w.first, api.ActOnTask, api.TaskActionRequest{ID: w.Inbox(w.first)[0].ID, Action: api.ActionDelegate, To: "helper"})
	servicetest.Call(w.Workspace, w.Admin, api.RevokeGrant, api.Grant{Principal: "author", Right: "write", Path: "/content/site"})
	servicetest.Call(w.Workspace, w.Admin, api.RevokeGrant, api.Grant{Principal: "helper", Right: "read", Path: page})
	w.Edit(w.Admin, page, content.TitleProp, "Merger")
	for _, client := range []api.Client{w.author, helper} {
		node, _ := api.GetNode.Call(t.Context(), client, api.NodeRequest{Path: page + "/jcr:content"})
		task := w.show(client)
		if seen := fmt.Sprint(node, task, task.Preview, w.Decide(client, task.ID, "").Error); strings.Contains(seen, "Merger") {
			t.Errorf("they see %s", seen)
		}
	}
}
