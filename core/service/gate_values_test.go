package service_test

import (
	"fmt"
	"testing"

	"github.com/wftui/wftui/core/api"
)

const askFirst = `{participant: first, approval: false, form: [{name: a}]}`

func TestAValueMadeFromTwoPeoplesHasBothAsAuthors(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: $initiator, form: [{name: b}]}, ` + askFirst + `, {process: set-variables, args: {c: "${vars.b} ${vars.a}"}},
	 {process: set, args: {text: "${vars.c}"}}, {participant: reviewers}, {process: activate}]`)
	w.fill(w.author, "b", "Ours")
	w.fill(w.first, "a", "Mine")
	wantText(t, w.Decide(w.first, w.show(w.first).ID, "").Error, "you wrote part of this change")
}

func TestAnApprovalDoesNotCoverItsGiversValueThatIsWrittenAfterwards(t *testing.T) {
	for rule, wantLive := range map[string]bool{"": false, ", four_eyes: false": true} {
		w := newNewsroom(t)
		w.request(` [` + askFirst + `, {participant: reviewers` + rule + `}, {process: set, args: {text: "${vars.a}"}}, {process: activate}]`)
		w.fill(w.first, "a", "Mine")
		w.Complete(w.first, "")
		w.wantPublished(wantLive)
		if !wantLive {
			wantText(t, w.Decide(w.first, w.show(w.first).ID, "").Error, "you wrote part of this change")
			w.read(w.second)
			w.Complete(w.second, "")
			wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+page+" [admin first] [second]")
		}
	}
}

func TestAContainerUndoesNoOtherBranchsValue(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: legal, steps: [{participant: second}, {process: set-variables, args: {b: checked}}]}`)
	instance := w.request(` [{process: set-variables, args: {a: old, b: old}}, {and: [{steps: [{container: legal}]}, {steps: [` + askFirst + `]}]}]`)
	w.fill(w.first, "a", "new")
	w.Complete(w.second, "")
	variables := w.Show(instance.ID).Variables
	wantEqual(t, variables["a"].String()+" "+variables["b"].String(), "new checked")
}

func TestNoDetourTakesAValuePastAnApproval(t *testing.T) {
	const write, pause = `{process: set, args: {text: "${vars.a}"}}`, `{participant: $initiator}`
	for detour, c := range map[string]struct {
		steps string
		act   func(newsroom)
	}{
		"written, taken out and written again": {`{participant: $initiator, form: [{name: a}]}, ` + write + `, ` + pause, func(w newsroom) {
			w.fill(w.author, "a", "Unseen")
			w.Edit(w.author, page, "text", "Approved")
			w.Complete(w.author, "")
		}},
		"copied from a later draft": {pause + `, {process: set-variables, args: {a: "${props.text}"}}, ` + pause, func(w newsroom) {
			w.Edit(w.author, page, "text", "Unseen")
			w.Complete(w.author, "")
			w.Edit(w.author, page, "text", "Approved")
			w.Complete(w.author, "")
		}},
		"shown only to a later reviewer": {`{participant: $initiator, form: [{name: a}]}, {participant: second}`, func(w newsroom) {
			w.fill(w.author, "a", "Unseen")
			w.Complete(w.second, "")
		}},
	} {
		t.Run(detour, func(t *testing.T) {
			w := newNewsroom(t)
			w.Edit(w.author, page, "text", "Approved")
			w.request(` [{participant: first}, ` + c.steps + `, ` + write + `, {process: activate}]`)
			w.Complete(w.first, "")
			c.act(w)
			w.wantPublished(false)
			wantText(t, fmt.Sprint(w.show(w.first).Manifest), "Unseen")
		})
	}
}

func TestACopyOfWhatWasApprovedOutdatesNothing(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first}, {process: set, args: {state: checked}}, {process: set-variables, args: {a: "${props.state}"}},
	 {process: set, args: {text: "${vars.a}"}}, {process: activate}]`)
	w.Complete(w.first, "")
	w.wantPublished(true)
}

func TestAValueThatAStepWritesHasABranchChosenAgain(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{or: [{when: '(props.price ?? 0) > 100', steps: [{participant: second}]}, {default: true}]},
	 {participant: first, form: [{name: price, type: number}]}, {process: set, args: {price: "${vars.price}"}}, {process: activate}]`)
	w.fill(w.first, "price", "5000")
	w.wantPublished(false)
	wantText(t, fmt.Sprint(w.show(w.second).Manifest), "5000")
}

func TestACopyBesideAContainedReviewIsReviewedToo(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: check, steps: [{participant: first}]}`)
	w.Edit(w.author, page, "text", "Unseen")
	w.request(` [{and: [{steps: [{container: check}]}, {steps: [{process: set-variables, args: {a: "${props.text}"}}]}]},
	 {process: set, args: {teaser: "${vars.a}"}}, {process: activate}]`)
	w.Edit(w.author, page, "text", "Fine")
	w.read(w.first)
	w.Complete(w.first, "")
	w.wantPublished(false)
}

func TestAValueThatChangedWhileATaskWasOpenCountsAsUnseen(t *testing.T) {
	const ask = `{participant: $initiator, form: [{name: a}]}`
	w := newNewsroom(t)
	w.request(` [` + ask + `, {and: [{steps: [{participant: first}]}, {steps: [` + ask + `]}]}, ` + ask + `,
	 {process: set, args: {text: "${vars.a}"}}, {process: activate}]`)
	w.fill(w.author, "a", "Unseen")
	w.fill(w.author, "a", "Fine")
	w.read(w.first)
	w.Complete(w.first, "")
	w.fill(w.author, "a", "Unseen")
	w.wantPublished(false)
}

func TestWhatIsMadeOfAShownValueOutdatesNothing(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: $initiator, form: [{name: a}]}, {process: set-variables, args: {a: "${trim(vars.a)}"}}, {participant: first},
	 {process: set-variables, args: {b: "${vars.a} ${now()}"}}, {process: set, args: {text: "${vars.b}"}}, {process: activate}]`)
	w.fill(w.author, "a", " Shown ")
	w.Complete(w.first, "")
	w.wantPublished(true)
}
