package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

const stamp = `{process: set, args: {checked: true}}`

func TestAStepsEditOutdatesNoOpenTaskVoteOrPin(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{and: [{steps: [{participant: reviewers, approvals: 2}]}, {steps: [{participant: $initiator}, ` + stamp + `]}]}, ` +
		embargo + `, {process: set, args: {released: true}}, {process: activate}]`)
	w.Complete(w.first, "")
	w.Complete(w.author, "")
	w.Complete(w.second, "")
	w.Advance(time.Hour)
	wantText(t, w.publishedFile(), "checked", "released")
}

func TestAVoteCountsOnlyWhileItCoversTheManifest(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.request(` [{participant: reviewers, approvals: 2}, {process: activate, args: {assets: true}}]`)
	w.Complete(w.first, "")
	w.protect(photo, "publish_example") // so that less goes live than they have approved
	wantText(t, w.Decide(w.first, w.show(w.first).ID, "").Error, "approved this already")
	wantText(t, fmt.Sprint(w.show(w.second)), "[first]")
	wantAt(t, w.Complete(w.second, ""), api.Completed)
}

func TestAnAuthorMayRefuseTheirOwnChange(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("first", access.Write, page)
	w.Edit(w.first, page, content.TitleProp, "Mine")
	w.request(reviewThenPublish)
	wantAt(t, w.Complete(w.first, "Reject"), api.Completed)
}

func TestFourEyesCountAVoteOnAnotherOpenTaskAndNotAnOutdatedOneOnThis(t *testing.T) {
	w := newNewsroom(t)
	tasks := w.request(` [{and: [{steps: [{participant: reviewers, approvals: 2, four_eyes: true}]}, {steps: [{participant: reviewers}]}]}, {process: activate}]`).Waiting
	w.Decide(w.first, tasks[0].Task, "")
	wantText(t, w.Decide(w.first, tasks[1].Task, "").Error, "four eyes")
	w.Edit(w.author, page, content.TitleProp, "Later")
	servicetest.Call(w.Workspace, w.first, api.ShowTask, api.TaskRequest{ID: tasks[0].Task})
	wantEqual(t, w.Decide(w.first, tasks[0].Task, "").Error, "")
}

func TestAReviewThatCannotPublishEndsTheRefusalsOfItsOwnModel(t *testing.T) {
	w := newNewsroom(t)
	for _, route := range []string{"Reject", "Approve"} {
		w.request(` [{participant: first}, {or: [{route: Approve}, {route: Reject}]}]`)
		w.Complete(w.first, route)
	}
	wantEqual(t, w.tryToPublish(page), "")
}

func TestOnlyAPersonsAppealAnswersARefusal(t *testing.T) {
	const refusable = `{participant: first}, {or: [{route: Approve}, {route: Reject, steps: [%s]}]}, `
	const hidden = `{or: [{when: "vars.never != true", steps: [{process: activate}]}]}`
	for name, steps := range map[string]string{
		"a timeout":      fmt.Sprintf(refusable, `{participant: second, timeout: {after: 1h, route: Approve}}, {or: [{route: Approve}, {route: Hold, steps: [{wait: 9d}]}]}`) + hidden,
		"a usual review": fmt.Sprintf(refusable, `{process: noop}`) + `{participant: second}, ` + hidden,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			id := w.request(` [` + steps + `]`).ID
			w.Complete(w.first, "Reject")
			if w.Advance(time.Hour); len(w.Inbox(w.second)) > 0 {
				w.Complete(w.second, "")
			}
			wantText(t, w.Show(id).Reason, "first refused the request")
		})
	}
}

func TestALaterApprovalOfAnotherRevisionReplacesThePin(t *testing.T) {
	for _, steps := range []string{`{participant: first}, {process: activate}`, `{container: check}`} {
		w := newNewsroom(t)
		w.Sync(`{id: check, steps: [{participant: first}, {process: activate}]}`)
		w.request(` [` + embargo + `, ` + steps + `]`)
		w.Edit(w.author, page, content.TitleProp, "Later")
		w.Advance(time.Hour)
		w.Complete(w.first, "")
		w.wantLive(page, "Later")
	}
}

func TestALaterApprovalOfThePinnedRevisionLeavesThePin(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: check, steps: [{participant: first}, {participant: $initiator}, {process: activate}]}`)
	w.request(` [` + embargo + `, {container: check}]`)
	w.Advance(time.Hour)
	w.Complete(w.first, "")
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.Complete(w.author, "")
	w.wantLive(page, "Draft")
}

func TestAJumpBackForgetsOnlyWhatItJumpsOver(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first}, {id: again, participant: second}, {or: [{route: Approve}, {route: Reject, steps: [{goto: again}]}]}, {process: activate}]`)
	w.Complete(w.first, "")
	w.Complete(w.second, "Reject")
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.show(w.second)
	w.Complete(w.second, "Approve")
	w.wantLive(page, "")
}

func TestAJumpBackInOneBranchKeepsTheApprovalsOfAnother(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{and: [{steps: [{id: again, participant: second}, {or: [{route: Approve}, {route: Reject, steps: [{goto: again}]}]}]},
		{steps: [{participant: first}]}]}, {process: activate}]`)
	w.Complete(w.first, "")
	w.Complete(w.second, "Reject")
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.show(w.second)
	w.Complete(w.second, "Approve")
	w.wantLive(page, "")
	w.Complete(w.first, "")
	w.Complete(w.second, "Approve")
	w.wantLive(page, "Later")
}

func TestAJumpBackOverAWaitDropsItsPin(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{id: top, process: noop}, {or: [{when: 'props.kind != "now"', steps: [` + embargo + `, {goto: top}]}, {default: true}]}, {process: activate}]`)
	w.Edit(w.author, page, "kind", "now")
	w.Advance(time.Hour)
	wantText(t, w.publishedFile(), `"now"`)
}

func TestAPinSettlesTheChoicesBeforeIt(t *testing.T) {
	const triage = `{or: [{script: 'props.kind == "legal"', steps: [{participant: second}]}, {default: true}]}`
	w := newNewsroom(t)
	w.request(` [` + triage + `, ` + embargo + `, {process: activate}]`)
	w.Edit(w.author, page, "kind", "legal")
	w.Advance(time.Hour)
	if published := w.publishedFile(); published == "" || strings.Contains(published, "legal") {
		t.Errorf("it published %q", published)
	}

	w = newNewsroom(t)
	w.request(` [` + triage + `, {participant: $initiator}, ` + embargo + `, {process: activate}]`)
	w.Edit(w.author, page, "kind", "legal")
	w.Complete(w.author, "")
	if len(w.Inbox(w.second)) != 1 {
		t.Error("the branch is not chosen again as the wait begins")
	}
}

func TestAPinTakesNoAssetAlongThatItsActivationDoesNotAskFor(t *testing.T) {
	for _, wait := range []string{embargo, `{wait: 1h}`} {
		w := newNewsroom(t)
		w.illustrate()
		w.request(` [` + wait + `, {process: activate}, {wait: 9d}, {process: activate, args: {assets: true}}]`)
		w.Advance(time.Hour)
		w.wantLive(page, "Draft")
		w.wantLive(photo, "")
	}
}

func TestTextThatIsTypedInAContainerIsStillItsTypistsOutside(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: ask, steps: [{participant: $initiator, form: [{name: headline}]}]}`)
	id := w.request(` [{id: review, participant: first}, {container: ask}, {process: set, args: {text: "${vars.headline}"}}, {process: activate}]`).ID
	w.Complete(w.first, "")
	w.fill(w.author, "headline", "Unseen")
	wantAt(t, w.Show(id), api.Running, "review")
}

func TestAValueThatAStepWritesIsCoveredOnlyByItsGiversApproval(t *testing.T) {
	const write = `{process: set, args: {note: "${vars.note}"}}, {process: activate}]`
	for name, c := range map[string]struct {
		steps, log string
		act        func(newsroom)
	}{
		"the requester's number": {`{participant: $initiator, form: [{name: note, type: number}]}`, "[admin author] [first]", func(w newsroom) { w.fill(w.author, "note", "3") }},
		"the requester's date":   {`{participant: $initiator, form: [{name: note, type: date}]}`, "[admin author] [first]", func(w newsroom) { w.fill(w.author, "note", "2040-01-01") }},
		"the last reviewer's":    {`{participant: second, form: [{name: note}]}`, "[admin] [first second]", func(w newsroom) { w.fill(w.second, "note", "Mine") }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.request(` [{participant: first}, ` + c.steps + `, ` + write)
			w.Complete(w.first, "")
			c.act(w)
			w.wantPublished(false)

			w.read(w.first)
			w.Complete(w.first, "")
			c.act(w)
			wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+page+" "+c.log)
		})
	}
}

func TestAReviewInAContainerHoldsThePageAndSoDoesOneAfterIt(t *testing.T) {
	for _, steps := range []string{`{container: check}, {process: activate}`, `{container: prepare}, {participant: first}, {process: activate}`} {
		w := newNewsroom(t)
		w.Sync(`{id: check, steps: [{participant: first}]}`)
		w.Sync(`{id: prepare, steps: [{participant: $initiator}]}`)
		w.request(` [` + steps + `]`)
		wantText(t, w.tryToPublish(page), "is in review")
	}
}

func TestAReviewHoldsItsPageWhereThatIsAndNoLonger(t *testing.T) {
	w := newNewsroom(t)
	w.request(reviewThenPublish)
	moved := w.move(page, page+"-2").Path
	wantText(t, w.tryToPublish(moved), "is in review")
	wantEqual(t, w.tryToPublish(w.Page(page, "Another")), "")
}

func TestAReviewThatIsOverInAContainerHoldsNothingDuringItsWait(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: check, steps: [{participant: first}, {wait: 1h}, {process: activate}]}`)
	w.request(` [{and: [{steps: [{container: check}]}, {steps: [{process: noop}]}]}]`)
	w.Complete(w.first, "")
	wantEqual(t, w.tryToPublish(page), "")
}

func TestAScheduleReplacesOnlyOneOfItsOwnKindAndOnlyWhenItIsMade(t *testing.T) {
	w := newNewsroom(t)
	up, down := w.schedule("scheduled_activation", page, time.Hour), w.schedule("scheduled_deactivation", page, 2*time.Hour)
	later := w.request(` [{wait: 3h}, {wait: 1h}, {process: deactivate}]`).ID
	for _, id := range []string{up, down, later} {
		wantEqual(t, string(w.Show(id).State), string(api.Running))
	}
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

func TestAWithdrawalThatAPersonHasYetToConfirmIsNoTakeDown(t *testing.T) {
	w := newNewsroom(t)
	w.Must(w.terminate(w.author, w.request(` [{wait: 1h}, {participant: first}, {process: deactivate}]`).ID))
}

func TestAnAuthorCannotBringTheirScheduleForward(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(` [{wait: 9d}, {process: activate}]`).ID
	wantText(t, errorOf(w.Workspace, w.author, api.MoveCalendarEntry, api.CalendarRequest{ID: "schedule:" + id, At: "now"}), "no publish grant")
}

func TestClearingAPagesOldAddressCallsOffNoSchedule(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	moved := w.move(page, page+"-2").Path
	w.schedule("scheduled_activation", moved, time.Hour)
	w.runToEnd("unpublish_example", page) // which only clears its old address
	w.Advance(time.Hour)
	w.wantLive(moved, "Draft")
}

func TestADisplacedTakeDownFindsItsPageWhereThatWasPublishedSince(t *testing.T) {
	w := newNewsroom(t)
	w.schedule("scheduled_deactivation", page, time.Hour)
	moved := w.move(page, page+"-2").Path
	w.runToEnd("publish_example", moved)
	w.Advance(time.Hour)
	w.wantLive(moved, "")
}

func TestAnActivationWaitsForNoReviewOutsideItsSplit(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first}, {and: [{steps: [{process: activate}, {participant: second}]}, {steps: [{participant: $initiator}]}]}]`)
	w.Complete(w.first, "")
	w.wantLive(page, "Draft")
}

func TestOfTwoBranchesThatPublishBeforeAReviewOneGoesOn(t *testing.T) {
	const branch = `{steps: [{process: activate}, {participant: second}]}`
	w := newNewsroom(t)
	w.request(` [{participant: first}, {and: [` + branch + `, ` + branch + `]}]`)
	w.Complete(w.first, "")
	w.wantLive(page, "Draft")
}

func TestAnApproverWhomContentStillNamesIsNotAskedForTheWorkAgain(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, "owner", "first")
	w.request(` [{participant: "${props.owner}"}, {participant: $initiator}, {process: activate}]`)
	w.Edit(w.author, page, "text", "Later")
	w.decide(w.first)
	wantAt(t, w.Complete(w.author, ""), api.Completed)
}

func TestATaskShowsWhatALaterDeletionTakesDown(t *testing.T) {
	w := newNewsroom(t)
	child := w.Page(page+"/child", "Child")
	w.runToEnd("publish_example", child)
	w.request(` [{participant: first}, {process: activate}, {wait: 1h}, {process: delete}, {process: deactivate}]`)
	wantText(t, listed(w.show(w.first).Manifest), "withdraw "+child+" below")
}
