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
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdk"
)

func (l launch) trySubmit(request api.SubmitReleaseRequest) string {
	return errorOf(l.Workspace, l.ann, api.SubmitRelease, request)
}

// approve has a release submitted and approved.
func (l launch) approve(request api.SubmitReleaseRequest) {
	l.T.Helper()
	l.submit(request)
	l.Complete(l.rita, "Approve")
}

func (l launch) refuse(page string) {
	l.T.Helper()
	l.Start(l.ann, "request_for_activation", page)
	id := l.Complete(l.rita, "Reject").ID
	servicetest.Call(l.Workspace, l.ann, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{id}})
}

func (l launch) model(steps string) string {
	return l.Sync(`{id: m, starters: [everyone], steps: ` + steps + `}`)
}

func (l launch) reschedule(at, until string) string {
	return errorOf(l.Workspace, l.Admin, api.RescheduleRelease, api.RescheduleRequest{Name: "spring", At: at, Until: until})
}

func TestASubmissionIsRefusedForWhatWouldStopItLater(t *testing.T) {
	for want, prepare := range map[string]func(l launch, page string, request *api.SubmitReleaseRequest){
		"deletes content": func(l launch, _ string, r *api.SubmitReleaseRequest) {
			r.Model = l.model(`[{process: deactivate}, {process: delete}]`)
		},
		"picks the reviewer": func(l launch, _ string, r *api.SubmitReleaseRequest) {
			r.Model = l.model(`[{participant: '${props.owner ?? "reviewers"}'}, {process: activate}]`)
		},
		"takes the time": func(l launch, _ string, r *api.SubmitReleaseRequest) {
			r.Model = l.model(`[{participant: reviewers}, {wait: {until: props.embargo}}, {process: activate}]`)
		},
		"copies from the page": func(l launch, _ string, r *api.SubmitReleaseRequest) {
			r.Model = l.model(`[{process: set-variables, args: {legal: '${props.kind == "legal"}'}},
			 {or: [{when: vars.legal, steps: [{participant: reviewers}]}, {default: true}]}, {process: activate}]`)
		},
		"saves the form": func(l launch, _ string, r *api.SubmitReleaseRequest) {
			r.Model = l.model(`[{participant: reviewers, form: [{name: note, required: true, save: payload}]}, {process: activate}]`)
		},
		"before it has gone live": func(_ launch, _ string, r *api.SubmitReleaseRequest) { r.At, r.Until = "2h", "1h" },
		"is not a time":           func(l launch, page string, _ *api.SubmitReleaseRequest) { l.Edit(l.ann, page, "offTime", "soon") },
		"has been deleted": func(l launch, page string, _ *api.SubmitReleaseRequest) {
			servicetest.Call(l.Workspace, l.ann, api.RemoveNode, api.RemoveRequest{Path: page})
		},
		"is empty": func(l launch, page string, _ *api.SubmitReleaseRequest) {
			servicetest.Call(l.Workspace, l.ann, api.RemoveFromRelease, api.ReleaseMembers{Name: "spring", Paths: []string{page}})
		},
		"is protected": func(l launch, page string, _ *api.SubmitReleaseRequest) {
			servicetest.Call(l.Workspace, l.Admin, api.Protect, api.Protection{Path: page, Models: []string{"publish_example"}})
		},
		"is in review in instance": func(l launch, page string, _ *api.SubmitReleaseRequest) {
			l.Start(l.ann, "request_for_activation", page)
		},
		"was refused by rita": func(l launch, page string, r *api.SubmitReleaseRequest) {
			l.refuse(page)
			r.Model = l.model(`[{process: activate}]`)
		},
	} {
		t.Run(want, func(t *testing.T) {
			l, request := newLaunch(t, servicetest.Options{}), api.SubmitReleaseRequest{Name: "spring"}
			prepare(l, l.draft("spring", 1)[0], &request)
			wantText(t, l.trySubmit(request), want)
		})
	}
}

func TestAReleasesReviewAnswersARefusalAndPassesAProtectionByAContainer(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	l.refuse(page)
	servicetest.Call(l.Workspace, l.Admin, api.Protect, api.Protection{Path: page, Models: []string{"request_for_activation"}})
	if conflicts := l.expect("spring", api.ReleaseDraft, 0).Conflicts; len(conflicts) > 0 {
		t.Errorf("a draft is blocked by %v", conflicts)
	}
	l.approve(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{container: request_for_activation}]`)})
	l.expect("spring", api.ReleaseLive, 1)
}

func TestAReleaseInReviewHoldsItsPageThroughAMove(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	servicetest.Call(l.Workspace, l.ann, api.MoveNode, api.MoveRequest{Path: page, To: "/content/moved"})
	wantText(t, errorOf(l.Workspace, l.Admin, api.Start, api.StartRequest{Model: "publish_example", Payload: "/content/moved"}), "with the release spring")
}

func TestOfTwoReleasesInReviewTheEarlierGoesFirst(t *testing.T) {
	for decided, want := range map[int]api.ReleaseState{0: api.ReleaseLive, 1: api.ReleaseInReview} {
		l := newLaunch(t, servicetest.Options{})
		names, pages := []string{"spring", "summer"}, l.draft("spring", 1)
		servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "summer", Paths: pages})
		for _, name := range names {
			l.submit(api.SubmitReleaseRequest{Name: name})
			l.Advance(time.Second)
		}
		l.Decide(l.rita, l.Inbox(l.rita)[decided].ID, "Approve")
		l.expect(names[decided], want, 1-decided)
	}
}

func TestAnApprovedReleaseKeepsItsMembersAndALiveOneItsBeginning(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("spring", 1)
	wantText(t, l.reschedule("1h", ""), "is a draft")
	wantText(t, errorOf(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"}), "rolled back")
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	wantText(t, errorOf(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: []string{l.Page("/content/late", "Late")}}), "approved as it is")
	wantText(t, errorOf(l.Workspace, l.ann, api.RemoveFromRelease, api.ReleaseMembers{Name: "spring", Paths: pages}), "approved as it is")
	wantText(t, l.trySubmit(api.SubmitReleaseRequest{Name: "spring"}), "submitted")
	wantText(t, l.reschedule("", ""), "give a new time")
	wantText(t, l.reschedule("", "30m"), "before it has gone live")
	l.Advance(time.Hour)

	wantText(t, l.reschedule("1h", ""), "only its end")
	wantText(t, errorOf(l.Workspace, l.Admin, api.CancelRelease, api.ReleaseRequest{Name: "spring"}), "is live")
	servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring", DryRun: true})
	wantEqual(t, l.reschedule("", "1h"), "<nil>")
	l.expect("spring", api.ReleaseLive, 1)
	l.Advance(time.Hour)
	l.expect("spring", api.ReleaseEnded, 0)
	wantText(t, l.reschedule("", "1h"), "rescheduled")
}

func TestAReleaseWhoseEndHasPassedDoesNotGoLive(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h", Until: "2h"})
	l.Advance(3 * time.Hour)
	wantText(t, l.expect("spring", api.ReleaseEnded, 0).Problem, "before it could go live")
}

func TestAModelsWaitsScheduleAndEndARelease(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	steps := `[{participant: reviewers}, {wait: 1h}, {process: activate}, {process: activate}, {wait: 1h}, {process: deactivate}]`
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(steps)})
	id := l.Complete(l.rita, "").ID
	l.Edit(l.ann, page, "jcr:title", "a later draft")
	l.expect("spring", api.ReleaseScheduled, 0)
	wantEqual(t, l.reschedule("", "9h"), "<nil>")
	l.Advance(time.Second)
	l.expect("spring", api.ReleaseScheduled, 0)
	wantEqual(t, l.reschedule("10m", ""), "<nil>")
	l.Advance(10 * time.Minute)
	l.expect("spring", api.ReleaseLive, 1)
	wantEqual(t, l.liveTitle(page), "first")
	wantText(t, errorOf(l.Workspace, l.ann, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{id}}), "publish grant")
	l.Advance(time.Hour)
	l.expect("spring", api.ReleaseEnded, 0)
}

func TestAModelEndsAReleaseThatStillWaitsForItsTime(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring", At: "2h", Model: l.model(`[{process: activate}, {wait: 1h}, {process: deactivate}]`)})
	l.Advance(time.Hour)
	l.Advance(time.Hour)
	l.expect("spring", api.ReleaseEnded, 0)
}

func TestAWithdrawingModelTakesAReleaseDownAndCannotPublishIt(t *testing.T) {
	push := sdk.Step("push", "Publish the payload", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Activate(job.Payload())
		return nil
	})
	for steps, want := range map[string]string{
		`[{process: deactivate}]`:                      "<nil>",
		`[{process: push}, {process: deactivate}]`:     "cannot publish it",
		`[{process: deactivate}, {process: activate}]`: "nothing to end",
	} {
		l := newLaunch(t, servicetest.Options{Handlers: inprocess.Handlers(push)})
		l.Start(l.Admin, "publish_example", l.draft("spring", 1)[0])
		submitted := servicetest.Call(l.Workspace, l.ann, api.SubmitRelease, api.SubmitReleaseRequest{Name: "spring", Model: l.model(steps)})
		if wantText(t, fmt.Sprint(submitted.Request.Failure), want); want == "<nil>" {
			l.expect("spring", api.ReleaseLive, 0)
		}
	}
}

func TestAStepOfAReleasePublishesAnotherPageThroughTheGate(t *testing.T) {
	l := newLaunch(t, servicetest.Options{Handlers: inprocess.Handlers(sdk.Step("also", "Publish another page", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Activate("/content/other")
		return nil
	}, sdk.Outside()))})
	l.draft("spring", 1)
	l.Page("/content/other", "Other")
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{process: also}, {participant: reviewers}, {process: activate}]`)})
	l.expect("spring", api.ReleaseInReview, 1)
}

func TestNoMemberGetsAReleasePastAReview(t *testing.T) {
	const minor, review = `when: 'props.kind == "minor"'`, `{participant: reviewers}`
	for name, steps := range map[string]string{
		"a jump":             `{goto: out, ` + minor + `}, ` + review,
		"a jump in a branch": `{or: [{` + minor + `, steps: [{goto: out}]}, {default: true}]}, ` + review,
		"a container":        `{or: [{` + minor + `}, {default: true, steps: [{container: check}]}]}`,
		"a later branch":     `{or: [{` + minor + `}, {when: "true", steps: [` + review + `]}, {default: true}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			l.Sync(`{id: check, steps: [` + review + `]}`)
			l.Edit(l.ann, l.draft("spring", 2)[0], "kind", "minor")
			l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[` + steps + `, {id: out, process: activate}]`)})
			l.expect("spring", api.ReleaseInReview, 0)
		})
	}
}

func TestOneMemberTakesNoReleasePastAWait(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.Edit(l.ann, l.draft("spring", 2)[0], "kind", "minor")
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{goto: out, when: 'props.kind == "minor"'}, {wait: 1h}, {id: out, process: activate}]`)})
	l.expect("spring", api.ReleaseScheduled, 0)
	l.Advance(time.Hour)
	l.expect("spring", api.ReleaseLive, 2)
}

func TestAReleaseOpensToItsReviewersOnlyWhileTheyHaveItsTask(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page, helper := l.draft("spring", 1)[0], l.User("helper")
	opens := func(client api.Client) bool {
		shown := errorOf(l.Workspace, client, api.ShowRelease, api.ReleaseRequest{Name: "spring"}) == "<nil>"
		if read := errorOf(l.Workspace, client, api.GetNode, api.NodeRequest{Path: page}) == "<nil>"; read != shown {
			t.Errorf("the release is shown: %t; its page is read: %t", shown, read)
		}
		return shown
	}
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	seen := []bool{opens(l.rita), opens(helper)}
	l.Grant("helper", access.Read, page)
	seen = append(seen, opens(helper))
	l.Complete(l.rita, "Reject")
	wantEqual(t, fmt.Sprint(append(seen, opens(l.rita))), "[true false true false]")
}

func TestAReleasesTaskThatCameThroughAGrantEndsWithIt(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{participant: $initiator}, {participant: reviewers}, {process: activate}]`)})
	servicetest.Call(l.Workspace, l.Admin, api.RevokeGrant, api.Grant{Principal: "ann", Right: "write", Path: "/content"})
	wantText(t, errorOf(l.Workspace, l.ann, api.GetNode, api.NodeRequest{Path: page}), page)
}

func TestAReleaseNeedsGrantsWhereItsPagesAreNowAndOnWhatWentAlong(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page, publisher := l.draft("spring", 1)[0], l.User("publisher")
	servicetest.Call(l.Workspace, l.Admin, api.MoveNode, api.MoveRequest{Path: page, To: "/closed"})
	wantText(t, l.trySubmit(api.SubmitReleaseRequest{Name: "spring"}), "has been moved to where")
	servicetest.Call(l.Workspace, l.Admin, api.MoveNode, api.MoveRequest{Path: "/closed", To: page})

	servicetest.Call(l.Workspace, l.ann, api.AddNode, api.AddRequest{Path: photo, Type: content.AssetType})
	l.Edit(l.ann, page, "image", photo)
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	l.Grant("publisher", access.Publish, page)
	l.Grant("publisher", access.Read, "/content")
	wantText(t, errorOf(l.Workspace, publisher, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"}), "no publish grant on "+photo)
}

func TestAParentThatTheRequesterMayNotReadStaysOutOfARelease(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.Grant(access.WorkflowService, access.Publish, l.Page("/closed", "Secret"))
	l.Grant("ann", access.Write, l.Page("/closed/open", "Open"))
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{"/closed/open"}})
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	l.expect("spring", api.ReleaseLive, 1)
}

func TestAWorkflowPackageNeedsGrantsOnItsMembersAndAnInstance(t *testing.T) {
	const pack = "/var/workflow/packages/launch"
	l := newLaunch(t, servicetest.Options{})
	l.Grant("ann", access.Write, l.Page(pack, "Launch"))
	filter := data.Map{"root": data.Text(l.Page("/closed", "Secret"))}
	servicetest.Call(l.Workspace, l.Admin, api.AddNode, api.AddRequest{Path: pack + "/jcr:content/vlt:definition/filter/one", Properties: filter})
	wantText(t, errorOf(l.Workspace, l.ann, api.Start, api.StartRequest{Model: "request_for_activation", Payload: pack}), "may not read")
	plan := api.RunPlan{Model: "publish_example", Runner: "serial"}
	wantText(t, fmt.Sprint(servicetest.Call(l.Workspace, l.Admin, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: []string{pack}}).Failures), "is a workflow package")
}

func TestARollbackOfAReleaseHeedsOnlyARefusalOfWhatComesBack(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("spring", 3)
	for _, page := range pages {
		l.Start(l.Admin, "publish_example", page)
		l.Edit(l.ann, page, "jcr:title", "second")
	}
	servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: pages[2:], Withdraw: true})
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	l.refuse(pages[0])
	l.refuse(pages[2])
	l.Edit(l.ann, pages[1], "jcr:title", "first")
	l.Start(l.ann, "request_for_activation", pages[1])
	servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"})
	wantText(t, fmt.Sprint(l.expect("spring", api.ReleaseRolledBack, 2).LeftAlone), pages[2]+" has been refused")
	wantEqual(t, l.liveTitle(pages[0])+" "+l.liveTitle(pages[1]), "first first")
}

func TestAProtectionStopsAReleasesRollbackAndNotItsEnd(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	l.approve(api.SubmitReleaseRequest{Name: "spring", Until: "1h"})
	servicetest.Call(l.Workspace, l.Admin, api.Protect, api.Protection{Path: page, Models: []string{"publish_example"}})
	wantText(t, errorOf(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"}), "is protected")
	l.expect("spring", api.ReleaseLive, 1)
	l.Advance(time.Hour)
	l.expect("spring", api.ReleaseEnded, 0)
}

func TestRollingACorrectionBackEndsItsConflictWithARelease(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	l.Start(l.Admin, "publish_example", page)
	l.Edit(l.ann, page, "jcr:title", "second")
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Edit(l.ann, page, "jcr:title", "correction")
	l.Start(l.Admin, "publish_example", page)
	servicetest.Call(l.Workspace, l.Admin, api.Rollback, api.RollbackRequest{Path: page})
	l.Advance(time.Hour)
	wantEqual(t, l.liveTitle(page), "second")
}

func TestAReleaseSparesWhatHasTakenAMovedPagesOldAddress(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	old := l.draft("spring", 1)[0]
	l.Start(l.Admin, "publish_example", old)
	servicetest.Call(l.Workspace, l.ann, api.MoveNode, api.MoveRequest{Path: old, To: "/content/moved"})
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Start(l.Admin, "publish_example", l.Page(old, "successor"))
	l.Advance(time.Hour)
	l.expect("spring", api.ReleaseLive, 2)
}

func TestAReleaseReplacesAndWithdrawsWhatAnEarlierPageLeftAtItsPaths(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	for _, page := range []string{"/content/replaced", "/content/withdrawn"} {
		l.Start(l.Admin, "publish_example", l.Page(page, "first"))
		servicetest.Call(l.Workspace, l.ann, api.RemoveNode, api.RemoveRequest{Path: page})
		l.Page(page, "second")
	}
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{"/content/replaced"}})
	servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: []string{"/content/withdrawn"}, Withdraw: true})
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	l.expect("spring", api.ReleaseLive, 1)
	wantEqual(t, l.liveTitle("/content/replaced"), "second")
}

func TestADecisionOnAReleaseIsRefusedAfterAnyChangeOfItsPages(t *testing.T) {
	for name, change := range map[string]func(l launch, page string){
		"an edit": func(l launch, page string) { l.Edit(l.ann, page, "jcr:title", "unseen") },
		"a move": func(l launch, page string) {
			servicetest.Call(l.Workspace, l.ann, api.MoveNode, api.MoveRequest{Path: page, To: page + "-2"})
		},
		"a new order of its parts": func(l launch, page string) {
			servicetest.Call(l.Workspace, l.ann, api.MoveNode, api.MoveRequest{Path: page + "/b", To: page + "/b", Before: "a"})
		},
		"a new part": func(l launch, page string) {
			servicetest.Call(l.Workspace, l.ann, api.AddNode, api.AddRequest{Path: page + "/c"})
		},
	} {
		for _, parts := range []int{0, 500} { // a big one is drawn up again only if something has changed
			t.Run(fmt.Sprint(name, "/", parts), func(t *testing.T) {
				l := newLaunch(t, servicetest.Options{})
				page := l.withParts(parts)
				l.submit(api.SubmitReleaseRequest{Name: "spring"})
				change(l, page)
				wantText(t, l.Decide(l.rita, l.Inbox(l.rita)[0].ID, "Approve").Error, "no longer at the revision")
			})
		}
	}
}

// withParts begins the release "spring" of one page, which has the parts a and b and some more.
func (l launch) withParts(count int) (page string) {
	parts := []string{`"a": {}`, `"b": {}`}
	for i := range count {
		parts = append(parts, fmt.Sprintf(`"part-%d": {}`, i))
	}
	page = "/content/wide"
	file := strings.NewReader(`{"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:title": "first"}, ` + strings.Join(parts, ", ") + `}`)
	_, err := api.Import.Upload(l.T.Context(), l.Admin, api.ImportRequest{Name: "wide.json", To: page}, file)
	l.Must(err)
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{page}})
	return page
}

func TestABigReleaseShowsWhatHasChangedSinceItWasDrawnUp(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.withParts(500)
	l.refuse(page)
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: []string{l.Page("/content/late", "Late")}})
	wantText(t, l.Decide(l.rita, l.Inbox(l.rita)[0].ID, "Approve").Error, "no longer at the revision")
	task := servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: l.Inbox(l.rita)[0].ID})
	wantEqual(t, l.Decide(l.rita, task.ID, "Approve").Error, "")
	l.expect("spring", api.ReleaseLive, 504)
	l.Edit(l.ann, page, "jcr:title", "second")
	wantEqual(t, fmt.Sprint(l.Start(l.Admin, "publish_example", page).Failure), "<nil>") // so the refusal has ended
}

// The service asks first, so that the console can grey an action out. The release itself has the last word.
func TestAReleaseRefusesWhatItsStateRulesOut(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("spring", 1)
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	for action, permit := range servicetest.Call(l.Workspace, l.Admin, api.CancelRelease, api.ReleaseRequest{Name: "spring"}).Actions {
		if permit.Allowed {
			t.Errorf("a cancelled release offers %s", action)
		}
	}
	l.Must(atGate(l.Workspace, func(g gate.Gate) error {
		r := release.Get(g.Tx, "spring")
		_, submitting := r.With(release.Submission{}, g.Now)
		_, adding := r.Add(g.Tx, nil, review.Person{})
		for verb, err := range map[string]error{
			"submitted": submitting, "added to": adding, "removed from": r.Remove(g.Tx, pages, false), "cancelled": r.Cancel(g),
			"rescheduled": r.Reschedule(g, g.Now, time.Time{}), "rolled back": r.RollBack(g, review.Person{}, ""),
		} {
			if err == nil {
				t.Errorf("a cancelled release can be %s", verb)
			}
		}
		return nil
	}))
}

func TestOnlyAPublisherCancelsAnApprovedTakeDownOrAnothersLaunch(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	bob := l.User("bob")
	l.Grant("bob", access.Write, "/content")
	pages := l.draft("spring", 1)
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	wantText(t, errorOf(l.Workspace, bob, api.CancelRelease, api.ReleaseRequest{Name: "spring"}), "no publish grant")
	servicetest.Call(l.Workspace, l.ann, api.CancelRelease, api.ReleaseRequest{Name: "spring"})

	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "summer", Paths: pages, Withdraw: true})
	l.approve(api.SubmitReleaseRequest{Name: "summer", At: "1h"})
	wantText(t, errorOf(l.Workspace, l.ann, api.CancelRelease, api.ReleaseRequest{Name: "summer"}), "no publish grant")
}

func TestATimeThatIsMistypedDuringTheReviewStopsARelease(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	l.Edit(l.ann, page, "offTime", "soon")
	task := servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: l.Inbox(l.rita)[0].ID})
	l.Decide(l.rita, task.ID, "Approve")
	wantText(t, l.expect("spring", api.ReleaseInReview, 0).Problem, "is not a time")

	l.Edit(l.ann, page, "offTime", "")
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	l.expect("spring", api.ReleaseLive, 1)
}

func TestNobodyApprovesAReleaseThatTheyHaveAddedTo(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.Grant("rita", access.Write, "/content")
	servicetest.Call(l.Workspace, l.rita, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: []string{l.Page("/content/late", "Late")}})
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	wantText(t, l.Decide(l.rita, l.Inbox(l.rita)[0].ID, "Approve").Error, "four eyes")
}

func TestAReleaseIsFixedOnlyOnceNoReviewOrPreparationLiesAhead(t *testing.T) {
	for steps, decisions := range map[string]int{
		`[{participant: reviewers}, {participant: reviewers}, {process: activate}]`: 1,
		`[{participant: reviewers, approval: false}, {process: activate}]`:          0,
		`[{wait: 1h}]`: 0,
	} {
		l := newLaunch(t, servicetest.Options{})
		l.draft("spring", 1)
		l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(steps)})
		for range decisions {
			l.Complete(l.rita, "")
		}
		late := api.ReleaseMembers{Name: "spring", Paths: []string{l.Page("/content/late", "Late")}}
		wantEqual(t, errorOf(l.Workspace, l.ann, api.AddToRelease, late), "<nil>")
	}
}

func TestARevisedReleaseIsHandedBackWithItsModelAndItsNewEnd(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	l.Complete(l.rita, "Reject")
	wantText(t, l.trySubmit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{process: activate}]`)}), "is in review in instance")
	l.approve(api.SubmitReleaseRequest{Name: "spring", Until: "1h"})
	l.Advance(time.Hour)
	l.expect("spring", api.ReleaseEnded, 0)
}

func TestAnEndThatIsAddedDuringTheReviewIsReadBeforeItIsApproved(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	before := l.Inbox(l.rita)[0].Revision
	wantEqual(t, l.reschedule("", "1h"), "<nil>")
	if task := servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: l.Inbox(l.rita)[0].ID}); task.Revision == before {
		t.Error("the task stands for the same as before")
	}
}

func TestAReleaseNeedsWhatHasComeDownOrGoneLiveDuringItsReview(t *testing.T) {
	for _, parts := range []int{0, 500} {
		l := newLaunch(t, servicetest.Options{})
		page := l.withParts(parts)
		servicetest.Call(l.Workspace, l.ann, api.AddNode, api.AddRequest{Path: photo, Type: content.AssetType})
		l.Edit(l.ann, page, "image", photo)
		l.submit(api.SubmitReleaseRequest{Name: "spring"})
		listsPhoto := func() bool {
			servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: l.Inbox(l.rita)[0].ID})
			entries := servicetest.Call(l.Workspace, l.rita, api.ShowRelease, api.ReleaseRequest{Name: "spring"}).Entries
			return slices.ContainsFunc(entries, func(e api.ManifestEntry) bool { return e.Path == photo })
		}
		var seen []bool
		for _, model := range []string{"publish_example", "unpublish_example"} {
			l.Start(l.Admin, model, photo)
			seen = append(seen, listsPhoto())
		}
		servicetest.Call(l.Workspace, l.Admin, api.Protect, api.Protection{Path: photo, Models: []string{"publish_example"}})
		seen = append(seen, listsPhoto())
		servicetest.Call(l.Workspace, l.Admin, api.Unprotect, api.UnprotectRequest{Path: photo})
		wantEqual(t, fmt.Sprint(append(seen, listsPhoto())), "[false true false true]")
	}
}

func TestTakingAReleaseBackSparesAnAssetThatOthersUseWithItsParts(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page, other := l.draft("spring", 1)[0], l.Page("/content/other", "Other")
	servicetest.Call(l.Workspace, l.ann, api.AddNode, api.AddRequest{Path: photo, Type: content.AssetType})
	servicetest.Call(l.Workspace, l.ann, api.AddNode, api.AddRequest{Path: photo + "/subassets"})
	l.Edit(l.ann, page, "image", photo)
	l.Edit(l.ann, other, "image", photo)
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	l.Start(l.Admin, "publish_example", other)
	servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"})
	l.expect("spring", api.ReleaseRolledBack, 3)
}

func TestAReleasesOwnerHearsOfAReviewOrARefusalOfItsPage(t *testing.T) {
	for want, steps := range map[string]string{
		"is in review": `[{participant: reviewers}, {process: activate}]`,
		"was refused":  `[{participant: reviewers}, {or: [{route: Approve}, {route: Reject}]}]`,
	} {
		box := servicetest.NewMailbox(t, sink.Options{})
		l := newLaunch(t, servicetest.Options{Configure: box.Configure})
		l.Address("ann")
		page := l.draft("spring", 1)[0]
		l.approve(api.SubmitReleaseRequest{Name: "spring", At: "9h"})
		l.Advance(time.Minute)
		if l.Start(l.Admin, l.model(steps), page); want == "was refused" {
			l.Complete(l.rita, "Reject")
		}
		l.Advance(time.Minute)
		wantText(t, fmt.Sprint(box.Take()), "Conflict in the release spring", want)
	}
}

func TestACancelledReleaseHoldsNoPage(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	servicetest.Call(l.Workspace, l.ann, api.CancelRelease, api.ReleaseRequest{Name: "spring"})
	next := servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "summer", Paths: pages})
	wantEqual(t, fmt.Sprint(next.Conflicts), "[]")
}

func TestTheLogSaysThatAReleaseHadNoReview(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{process: activate}]`)})
	wantEqual(t, servicetest.Call(l.Workspace, l.Admin, api.ListPublications, api.PublicationsRequest{Path: page}).Items[0].Cause, "right")
}

func TestMovingAReleasesBeginningLeavesItsModelsEnd(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{process: activate}, {wait: 9h}, {process: deactivate}]`), At: "2h"})
	wantEqual(t, l.reschedule("1h", ""), "<nil>")
	l.Advance(time.Hour)
	l.Advance(time.Minute)
	l.expect("spring", api.ReleaseLive, 1) // and the wait for its end has not moved
}

func TestAnAuthorEndsAReleasesRequestWhileThatCallsOffNoTakeDown(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	id := servicetest.Call(l.Workspace, l.ann, api.SubmitRelease, api.SubmitReleaseRequest{Name: "spring"}).Instance
	wantEqual(t, errorOf(l.Workspace, l.ann, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{id}}), "<nil>")
}

func TestNoMemberOfAReleaseOverrulesAnothersNeedForAReview(t *testing.T) {
	classify := sdk.Step("classify", "Say whether a page needs a review", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		props, err := job.Props()
		if props["kind"].Text() != "legal" {
			job.SetVar("minor", true)
		}
		return err
	})
	l := newLaunch(t, servicetest.Options{Handlers: inprocess.Handlers(classify)})
	l.Edit(l.ann, l.draft("spring", 2)[0], "kind", "legal")
	steps := `[{process: classify}, {or: [{when: vars.minor}, {default: true, steps: [{participant: reviewers}]}]}, {process: activate}]`
	submitted := servicetest.Call(l.Workspace, l.ann, api.SubmitRelease, api.SubmitReleaseRequest{Name: "spring", Model: l.model(steps)})
	wantText(t, fmt.Sprint(submitted.Request.Failure), "different ways")
}

func TestAMixedReleaseTakesOnlyAWayThatAddsToTheOther(t *testing.T) {
	const (
		minor, grave    = `when: 'props.kind != "legal"'`, `when: 'props.kind == "legal"'`
		legal, activate = `{id: legal, participant: legal}`, `{id: publish, process: activate}`
		reviewed, fails = "1 task, <nil>", "0 task, &{"
	)
	for steps, want := range map[string]string{
		`{or: [{` + grave + `, steps: [` + legal + `, ` + activate + `]}, {default: true, steps: [{process: activate}]}]}`:                                                                                                   reviewed,
		`{or: [{` + grave + `, steps: [{container: check}]}, {default: true}]}, ` + activate:                                                                                                                                 reviewed,
		`{goto: publish, ` + minor + `}, ` + legal + `, ` + activate:                                                                                                                                                         reviewed,
		`{or: [{` + minor + `, steps: [{container: fast}]}, {default: true, steps: [` + legal + `, ` + activate + `]}]}`:                                                                                                     fails,
		`{or: [{` + minor + `, steps: [{participant: reviewers}]}, {default: true, steps: [{participant: reviewers}, ` + legal + `]}]}, ` + activate:                                                                         fails,
		`{container: quick}, ` + legal + `, ` + activate:                                                                                                                                                                     fails,
		`{or: [{` + minor + `, steps: [{goto: publish}]}, {default: true}]}, ` + legal + `, ` + activate:                                                                                                                     fails,
		`{or: [{` + minor + `, steps: [{process: set-variables, args: {skip: true}}]}, {default: true}]}, {goto: publish, when: vars.skip}, ` + legal + `, ` + activate:                                                      fails,
		`{or: [{` + minor + `}, {default: true, steps: [{process: set, args: {phone: null}}]}]}, ` + activate:                                                                                                                fails,
		`{or: [{` + minor + `, steps: [{process: set, args: {discount: 5}}]}, {default: true}]}, ` + activate:                                                                                                                fails,
		`{or: [{` + minor + `, steps: [` + activate + `, {participant: reviewers}]}, {default: true, steps: [` + legal + `, {process: activate}]}]}`:                                                                         fails,
		`{or: [{` + minor + `, steps: [{participant: reviewers}]}, {` + grave + `, steps: [` + legal + `]}, {default: true}]}, ` + activate:                                                                                  fails,
		`{or: [{` + minor + `, steps: [{participant: reviewers}, ` + activate + `]}, {default: true}]}`:                                                                                                                      fails,
		`{id: top, process: noop}, {goto: top, ` + minor + `}, ` + legal + `, ` + activate:                                                                                                                                   fails,
		`{or: [{when: "false", steps: [` + activate + `]}, {default: true, steps: [{or: [{` + minor + `, steps: [{goto: publish}]}, {default: true}]}, ` + legal + `]}]}`:                                                    fails,
		`{or: [{when: "true", steps: [{goto: publish, ` + minor + `}]}, {default: true, steps: [` + activate + `]}]}, ` + legal + `, {process: activate}`:                                                                    fails,
		`{or: [{` + minor + `, steps: [{process: require, args: "false", on_error: {goto: desk}}]}, {default: true}]}, ` + legal + `, {id: desk, participant: reviewers}, ` + activate:                                       fails,
		`{or: [{` + minor + `, steps: [{participant: reviewers}, {or: [{route: Approve}, {route: Reject, steps: [{id: appeal, participant: reviewers}, {goto: publish}]}]}]}, {default: true}]}, ` + legal + `, ` + activate: fails,
		`{or: [{` + minor + `, steps: [{participant: reviewers}, ` + activate + `]}, {` + grave + `}, {default: true, steps: [{process: activate}]}]}`:                                                                       fails,
		`{or: [{` + minor + `, steps: [{participant: $initiator, form: [{name: fast, type: boolean}]}]}, {default: true}]}, {goto: publish, when: vars.fast}, ` + legal + `, ` + activate:                                    fails,
	} {
		l := newLaunch(t, servicetest.Options{})
		lou := l.User("lou", "legal")
		l.Sync(`{id: quick, steps: [{or: [{` + minor + `, steps: [{participant: reviewers}, {process: activate}]}, {default: true}]}]}`)
		l.Sync(`{id: fast, steps: [{process: activate}]}`)
		l.Sync(`{id: check, steps: [{participant: legal}]}`)
		l.Edit(l.ann, l.draft("spring", 3)[1], "kind", "legal")
		l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model("[" + steps + "]")})
		failed := servicetest.Call(l.Workspace, l.Admin, api.ListInstances, api.ListInstancesRequest{}).Items[0].Failure
		wantText(t, fmt.Sprint(len(l.Inbox(lou)), " task, ", failed, " for ", steps), want)
		l.expect("spring", api.ReleaseInReview, 0)
	}
}

func TestAStepChecksAParentPageButEditsNoneThatTheRequesterMayNotWrite(t *testing.T) {
	w := newNewsroom(t)
	child := w.Page(page+"/child", "Child")
	owner := w.User("owner")
	w.Grant("owner", access.Read, page)
	w.Grant("owner", access.Write, child)
	submit := func(name, steps string) api.Instance {
		servicetest.Call(w.Workspace, owner, api.CreateRelease, api.ReleaseMembers{Name: name, Paths: []string{child}})
		model := w.Sync(`{id: m, starters: [everyone], steps: [` + steps + `, {participant: reviewers}, {process: activate}]}`)
		return servicetest.Call(w.Workspace, owner, api.SubmitRelease, api.SubmitReleaseRequest{Name: name, Model: model}).Request
	}
	w.Must(w.terminate(w.Admin, submit("edits", `{process: set, args: {"jcr:title": Mine}}`).ID))
	wantEqual(t, w.Props(page)["jcr:title"].String()+" "+w.Props(child)["jcr:title"].String(), "Draft Mine")
	wantText(t, fmt.Sprint(submit("checks", `{process: require, args: 'props["jcr:title"] != "Draft"'}`).Failure), page+":")
}

func TestAMixedReleaseFailsAtAConditionOnARouteThatRefuses(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.Edit(l.ann, l.draft("spring", 2)[0], "kind", "minor")
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{id: review, participant: reviewers}, {or: [{route: Approve, steps: [{process: activate}]},
	 {route: Reject, steps: [{or: [{when: 'props.kind == "minor"'}, {default: true, steps: [{participant: legal}]}]}, {goto: review}]}]}]`)})
	wantText(t, fmt.Sprint(l.Complete(l.rita, "Reject").Failure), "different ways")
}
