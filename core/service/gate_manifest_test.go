package service_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/sdk"
)

func (w newsroom) reorder(path, before string) {
	w.T.Helper()
	servicetest.Call(w.Workspace, w.author, api.MoveNode, api.MoveRequest{Path: path, To: path, Before: before})
}

func (w newsroom) liveChildren(path string) string {
	w.T.Helper()
	return fmt.Sprint(servicetest.Call(w.Workspace, w.Admin, api.GetNode, api.NodeRequest{Path: path, Published: true}).Children)
}

func TestATaskShowsThatFilesChangePlacesAndARollbackUndoesThat(t *testing.T) {
	w := newNewsroom(t)
	w.addFile(page+"/a.txt", "A")
	second := w.addFile(page+"/b.txt", "B")
	w.runToEnd("publish_example", page)
	before := w.liveChildren(page)
	w.reorder(second, "a.txt")
	w.request(reviewThenPublish)
	wantText(t, fmt.Sprint(w.show(w.first).Manifest[0].Changes), "b.txt, a.txt")
	w.Complete(w.first, "Approve")
	wantText(t, w.liveChildren(page), "b.txt a.txt")
	servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page})
	wantEqual(t, w.liveChildren(page), before)
}

func TestAFileThatWasMadeAgainIsAChange(t *testing.T) {
	w := newNewsroom(t)
	part := page + "/box"
	add := func() { servicetest.Call(w.Workspace, w.author, api.AddNode, api.AddRequest{Path: part}) }
	add()
	w.runToEnd("publish_example", page)
	w.remove(part)
	add()
	w.request(reviewThenPublish)
	if entry := w.show(w.first).Manifest[1]; entry.Unchanged {
		t.Errorf("%s passes for the one that is live", entry.Path)
	}
}

func TestATaskNamesEverySchedulePathAndReviewThatBearsOnIt(t *testing.T) {
	for want, prepare := range map[string]func(newsroom){
		"scheduled_deactivation": func(w newsroom) { w.schedule("scheduled_deactivation", page, time.Hour) },
		"onTime": func(w newsroom) {
			w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
			w.runToEnd("publish_example", page)
		},
		"offTime": func(w newsroom) {
			w.Edit(w.author, page, "offTime", w.timeIn(time.Hour))
			w.runToEnd("publish_example", page)
		},
		"spring": func(w newsroom) {
			servicetest.Call(w.Workspace, w.Admin, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{page}})
			servicetest.Call(w.Workspace, w.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "spring", Model: "publish_example", At: "1h"})
		},
		"in review": func(w newsroom) {
			w.Start(w.Admin, w.Sync(`{id: other, steps: [{participant: second}, {process: activate}]}`), page)
		},
	} {
		t.Run(want, func(t *testing.T) {
			w := newNewsroom(t)
			prepare(w)
			w.request(` [{participant: first}, {process: deactivate}]`)
			wantText(t, fmt.Sprint(w.show(w.first).Concerns), want)
		})
	}
}

func TestAMissingAssetIsLeftOutAndASharedOneListedOnce(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	const missing = "/content/dam/open/missing.png"
	w.Edit(w.author, page, "again", photo)
	w.Edit(w.author, page, "gone", missing)
	w.Edit(w.author, page, "link", w.Page(page+"-2", "Another page"))
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	task := w.show(w.first)
	wantEqual(t, listed(task.Manifest), "publish "+page+" requested; publish "+photo+" referenced")
	wantText(t, fmt.Sprint(task.LeftOut), missing+" is missing")
}

func TestATaskOpensOnlyTheAssetsThatItTakesAlong(t *testing.T) {
	for args, want := range map[string]string{"{assets: true}": "<nil>", "{assets: false}": photo} {
		w := newNewsroom(t)
		w.illustrate()
		w.request(` [{participant: first}, {process: activate, args: ` + args + `}]`)
		wantText(t, errorOf(w.Workspace, w.first, api.GetNode, api.NodeRequest{Path: photo}), want)
	}
}

func TestATaskThatHasOutlivedItsGrantOpensNoAsset(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	helper := w.User("helper")
	w.Grant("helper", access.Read, page)
	w.Grant("helper", access.Read, photo)
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	servicetest.Call(w.Workspace, w.first, api.ActOnTask, api.TaskActionRequest{ID: w.Inbox(w.first)[0].ID, Action: api.ActionDelegate, To: "helper"})
	for _, path := range []string{page, photo} {
		servicetest.Call(w.Workspace, w.Admin, api.RevokeGrant, api.Grant{Principal: "helper", Right: "read", Path: path})
	}
	wantText(t, errorOf(w.Workspace, helper, api.GetNode, api.NodeRequest{Path: photo}), photo)
}

func TestAWithdrawalOfWhatIsNotLiveReachesItsFilesToo(t *testing.T) {
	w := newNewsroom(t)
	stray := filepath.Join(w.PublishDir, w.addFile(page+"/price.txt", "10"))
	w.Must(os.MkdirAll(filepath.Dir(stray), 0o700))
	w.Must(os.WriteFile(stray, []byte("published after the backup"), 0o600))
	w.request(` [{participant: first}, {process: deactivate}]`)
	wantEqual(t, listed(w.show(w.first).Manifest), "withdraw "+page+" requested")
	w.Complete(w.first, "")
	if _, err := os.Stat(stray); err == nil {
		t.Error("the file is still public")
	}
}

func TestAMovedPageTakesDownItsOldFileThoughADraftHasTakenItsPlace(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/price.txt", "10")
	w.runToEnd("publish_example", page)
	moved := w.move(page, page+"-2").Path
	w.Page(page, "Successor")
	w.addFile(file, "20")
	if w.runToEnd("publish_example", moved); w.isPublished(file) {
		t.Error("the old file is still live")
	}
}

func TestProtectingAPathThatHoldsNothingWarns(t *testing.T) {
	w := newNewsroom(t)
	for path, want := range map[string]int{page: 0, page + "-mistyped": 1} {
		saved := servicetest.Call(w.Workspace, w.Admin, api.Protect, api.Protection{Path: path, Models: []string{"publish_example"}})
		if len(saved.Warnings) != want {
			t.Errorf("%s: warned %q", path, saved.Warnings)
		}
	}
}

func TestARefusalOfAnOperationSaysWhoMayWithoutNamingIt(t *testing.T) {
	w := newNewsroom(t)
	wantText(t, errorOf(w.Workspace, w.author, api.Unprotect, api.UnprotectRequest{Path: page}), "only administrators may do this, and ")
}

func TestAProtectionNeedsAModelAndAWholePageAndIsListedToItsReaders(t *testing.T) {
	w := newNewsroom(t)
	models := []string{"publish_example"}
	wantText(t, errorOf(w.Workspace, w.Admin, api.Protect, api.Protection{Path: page + "/jcr:content", Models: models}), "is published whole")
	wantText(t, errorOf(w.Workspace, w.Admin, api.Protect, api.Protection{Path: page}), "at least one model")
	wantText(t, errorOf(w.Workspace, w.Admin, api.Unprotect, api.UnprotectRequest{Path: page}), "has no protection")
	for _, path := range []string{"/content", "/content/merger", page} {
		w.protect(path, "publish_example", "publish_example")
	}
	wantEqual(t, fmt.Sprint(servicetest.Call(w.Workspace, w.author, api.ListProtections, api.None{})), "[{/content [publish_example]} {"+page+" [publish_example]}]")
}

func TestAnOverrideNeedsAnAdministratorAndAReason(t *testing.T) {
	w := newNewsroom(t)
	wantText(t, w.tryStart(w.Admin, api.StartRequest{Model: "publish_example", Payload: page, Override: " "}), "reason")
	w.Grant("author", access.Publish, page)
	w.Grant("author", access.Manage, page)
	wantText(t, errorOf(w.Workspace, w.author, api.Rollback, api.RollbackRequest{Path: page, Override: "please"}), "only administrators")
	wantText(t, errorOf(w.Workspace, w.author, api.UndoRun, api.UndoRequest{ID: "1", Override: "please"}), "only administrators")
}

func TestNobodyDecidesATaskThatAnotherHasClaimed(t *testing.T) {
	w := newNewsroom(t)
	task := w.request(reviewThenPublish).Waiting[0].Task
	servicetest.Call(w.Workspace, w.first, api.ActOnTask, api.TaskActionRequest{ID: task, Action: api.ActionClaim})
	wantText(t, w.Decide(w.second, task, "Approve").Error, "first has claimed")
	wantText(t, errorOf(w.Workspace, w.second, api.ActOnTask, api.TaskActionRequest{ID: task, Action: api.ActionClaim}), "first has claimed")
}

func TestAStepOfAWithdrawalPublishesNoDraft(t *testing.T) {
	w := newNewsroom(t, sdk.Step("push", "Publish the payload", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Activate(job.Payload())
		return nil
	}))
	w.request(` [{participant: first}, {process: push}, {process: deactivate}]`)
	wantText(t, fmt.Sprint(w.Complete(w.first, "").Failure), "no reviewer of this request was shown")
}

func TestAPluginWithdrawsThePathThatItNames(t *testing.T) {
	const other = page + "-2"
	w := newNewsroom(t, sdk.Step("pull", "Withdraw another page", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Deactivate(other)
		return nil
	}), sdk.Step("retire", "Withdraw the payload", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Deactivate(job.Payload())
		return nil
	}))
	w.runToEnd("publish_example", page)
	w.runToEnd("publish_example", w.Page(other, "Other"))
	w.request(` [{participant: first}, {process: pull}, {participant: $initiator}, {process: deactivate}]`)
	w.Complete(w.first, "")
	w.wantLive(other, "")
	w.wantLive(page, "Draft")
	w.request(` [{participant: first}, {process: retire}]`)
	wantAt(t, w.Complete(w.first, ""), api.Completed)
	w.wantLive(page, "")
}

func TestATaskOpensWhatItHasShownAndNoOtherRequestsDraft(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, content.TitleProp, "Secret")
	earlier := w.request(` [{participant: second}]`)
	hidden := w.show(w.second).Revision
	w.Edit(w.author, page, content.TitleProp, "Shown")
	w.request(reviewThenPublish)
	w.Must(w.terminate(w.author, earlier.ID))
	shown := w.show(w.first).Revision
	w.Edit(w.author, page, content.TitleProp, "Latest")
	wantEqual(t, errorOf(w.Workspace, w.first, api.GetNode, api.NodeRequest{Path: page, Revision: shown}), "<nil>")
	wantText(t, errorOf(w.Workspace, w.first, api.GetNode, api.NodeRequest{Path: page, Revision: hidden}), "no kept revision")
}

func TestAnAssetThatTheRequesterMayNotReadStaysBehindWhoeverReferredToIt(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.Admin, page, "text", secret)
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	wantText(t, fmt.Sprint(w.show(w.first).LeftOut), secret)
}

func TestOnlyAnAssetThatIsStillDownStaysBehindForAWithdrawal(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.runToEnd("publish_example", photo)
	w.runToEnd("publish_example", page)
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	w.runToEnd("unpublish_example", page)
	w.runToEnd("unpublish_example", photo)
	w.runToEnd("publish_example", photo)
	wantEqual(t, listed(w.show(w.first).Manifest), "publish "+page+" requested; publish "+photo+" referenced")
}

func TestAHoldOnAPageBindsItsFilesAndNotItsChildPages(t *testing.T) {
	w := newNewsroom(t)
	child, file := w.Page(page+"/child", "Child"), w.addFile(page+"/price.txt", "10")
	nested := w.addFile(child+"/terms.txt", "Terms")
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	wantEqual(t, w.tryToPublish(child), "")
	wantEqual(t, w.tryToPublish(w.move(nested, "/content/site/terms.txt").Path), "")
	wantEqual(t, w.tryToPublish(w.move(child, "/content/site/child").Path), "")
	w.Start(w.author, "request_for_activation", file)
	wantText(t, fmt.Sprint(w.show(w.first).Concerns), "refused by first")
}

func TestATaskNamesTheRefusalOfItsOwnRequest(t *testing.T) {
	w := newNewsroom(t)
	w.Start(w.author, "request_for_activation", page)
	w.Complete(w.first, "Reject")
	w.Complete(w.author, "")
	wantText(t, fmt.Sprint(w.show(w.second).Concerns), "refused by first")
}

func TestAWithdrawalBreaksNoPageThatTheSameRequestChanges(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/price.txt", "10")
	w.Edit(w.author, page, "link", file)
	w.runToEnd("publish_example", page)
	usedBy := func(model string) string {
		id := w.Start(w.Admin, model, page).ID
		entries := w.show(w.first).Manifest
		w.Must(w.terminate(w.Admin, id))
		return fmt.Sprint(entries[len(entries)-1].Path, entries[len(entries)-1].UsedBy)
	}
	wantEqual(t, usedBy("request_for_withdrawal"), file+"[]")
	w.remove(file)
	w.Edit(w.author, page, "link", "")
	wantEqual(t, usedBy("request_for_activation"), file+"[]")
}

func TestWhoeverMayNotPublishLearnsNothingFromARollback(t *testing.T) {
	w := newNewsroom(t)
	wantText(t, errorOf(w.Workspace, w.first, api.Rollback, api.RollbackRequest{Path: page}), "no publish grant")
}

func TestOnlyItsInitiatorEndsARequestAndNobodyElseSteersIt(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(reviewThenPublish).ID
	wantText(t, fmt.Sprint(w.terminate(w.first, id)), "only its initiator")
	wantText(t, errorOf(w.Workspace, w.author, api.ControlInstances, api.ControlRequest{Action: api.ActionSuspend, IDs: []string{id}}), "only administrators")
	wantText(t, w.tryStart(w.first, api.StartRequest{Model: "request_for_activation", Payload: "/content/site"}), "/content/site")
}

func TestARequestThatAProtectionWouldStopIsRefusedAtItsStart(t *testing.T) {
	w := newNewsroom(t)
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	wantEqual(t, w.tryStart(w.Admin, api.StartRequest{Model: "unpublish_example", Payload: page}), "")
	w.protect(page, "publish_example")
	w.Sync(`{id: outer, steps: [{participant: first}, {container: publish_example}]}`)
	wantEqual(t, w.tryStart(w.Admin, api.StartRequest{Model: "outer", Payload: page}), "")
	w.Sync(`{id: maybe, steps: [{or: [{when: "false", steps: [{process: activate}]}, {default: true}]}]}`)
	wantEqual(t, w.tryStart(w.Admin, api.StartRequest{Model: "maybe", Payload: page}), "")
	wantText(t, errorOf(w.Workspace, w.author, api.Start, api.StartRequest{Model: "request_for_activation", Payload: page}), "is protected")
}

func TestAnApproverWhoHasLostThePageDecidesNothing(t *testing.T) {
	w := newNewsroom(t)
	helper := w.User("helper")
	w.Grant("helper", access.Read, page)
	task := w.request(reviewThenPublish).Waiting[0].Task
	servicetest.Call(w.Workspace, w.first, api.ActOnTask, api.TaskActionRequest{ID: task, Action: api.ActionDelegate, To: "helper"})
	servicetest.Call(w.Workspace, w.Admin, api.RevokeGrant, api.Grant{Principal: "helper", Right: "read", Path: page})
	wantText(t, w.Decide(helper, task, "Approve").Error, "may no longer read")
}

func TestAContainersSecretStaysOneAfterItHasEnded(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: inner, variables: {pin: "4711"}, steps: [{process: noop}]}`)
	w.request(` [{container: inner}, {participant: first}]`)
	if seen := fmt.Sprintf("%s", w.show(w.first).Variables); strings.Contains(seen, "4711") {
		t.Errorf("the reviewer sees %s", seen)
	}
}
