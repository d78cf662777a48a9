package service_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdk"
)

// In each of these models the property "kind" decides whether the second reviewer is asked.
func TestEveryKindOfChoiceIsMadeAgainAndOnlyIfItWouldDiffer(t *testing.T) {
	const legal, copyKind = `{participant: second}`, `{process: set-variables, args: {kind: "${props.kind}"}}, `
	for name, c := range map[string]struct {
		steps   string
		repeats bool // nothing short of making the choice again tells whether it would differ
	}{
		"a jump that was taken":   {steps: `{goto: rest, when: 'props.kind != "legal"'}, ` + legal},
		"a jump that was not":     {steps: `{goto: legal, when: 'props.kind == "legal"'}, {goto: rest}, {id: legal, participant: second}`},
		"a branch that was taken": {steps: `{or: [{when: 'props.kind != "legal"'}, {default: true, steps: [` + legal + `]}]}`},
		"the default branch":      {steps: `{or: [{when: 'props.kind == "legal"', steps: [` + legal + `]}, {default: true}]}`},
		"a jump by a variable":    {copyKind + `{goto: rest, when: 'vars.kind != "legal"'}, ` + legal, true},
		"a script's variable":     {copyKind + `{or: [{script: 'vars.kind == "legal"', steps: [` + legal + `]}, {default: true}]}`, true},
		"any variable":            {copyKind + `{or: [{when: '"legal" in values(vars)', steps: [` + legal + `]}, {default: true}]}`, true},
	} {
		for _, kind := range []string{"legal", "short"} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				w := newNewsroom(t)
				w.Edit(w.author, page, "kind", "plain")
				w.request(` [` + c.steps + `, {id: rest, participant: $initiator}, {participant: first}, {process: activate}]`)
				w.Edit(w.author, page, "kind", kind)
				w.Complete(w.author, "")
				w.Complete(w.first, "")
				if kind == "legal" {
					w.wantLive(page, "")
					w.Complete(w.second, "")
				}
				if kind == "legal" || c.repeats {
					w.Complete(w.author, "")
				}
				w.wantLive(page, "Draft")
			})
		}
	}
}

func TestAnApproverWhomAnExpressionNamedIsNamedAgain(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, "owner", "first")
	w.request(` [{participant: "${props.owner}"}, {process: activate}]`)
	w.Edit(w.author, page, "owner", "second")
	w.decide(w.first)
	w.wantLive(page, "")
	w.Complete(w.second, "")
	w.wantLive(page, "Draft")
}

func TestLongTextThatIsTypedAfterAnApprovalIsReviewedToo(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(` [{id: review, participant: first}, {participant: $initiator, form: [{name: body, type: ` + string(model.LongTextField) + `}]},
		{process: set, args: {text: "${vars.body}"}}, {process: activate}]`).ID
	w.Complete(w.first, "")
	w.fill(w.author, "body", "Unseen")
	wantAt(t, w.Show(id), api.Running, "review")
}

func TestOneRefusalEndsATaskThatNeedsTwoApprovals(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: reviewers, approvals: 2}, {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject}]}]`)
	wantAt(t, w.Complete(w.first, "Reject"), api.Completed)
	w.wantLive(page, "")
}

func TestAFormOutdatesTheApprovalsOfOthersOnly(t *testing.T) {
	for who, want := range map[string]string{"first": "Draft", "second": ""} {
		w := newNewsroom(t)
		w.request(` [{participant: first}, {participant: ` + who + `, form: [{name: note, save: payload}]}, {process: activate}]`)
		w.Complete(w.first, "")
		w.fill(api.As(w.Admin, who), "note", "Checked")
		w.wantLive(page, want)
	}
}

func TestAMoveToAFixedPathOutdatesNoApproval(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first}, {process: move, args: {to: /content/site/archive}}, {process: activate}]`)
	wantAt(t, w.Complete(w.first, ""), api.Completed)
}

func TestAReviewAfterTheBranchesHoldsNoActivationInThem(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first}, {and: [{steps: [{process: activate}]}, {steps: [{participant: $initiator}]}]}, {participant: second}]`)
	w.Complete(w.first, "")
	w.wantLive(page, "Draft")
}

func TestARequestGoesBackOnlyToTheApprovalThatIsOutdated(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: check, steps: [{id: inner, participant: second}, {process: activate}]}`)
	w.request(` [{participant: first}, {container: check}]`)
	w.Complete(w.first, "")
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.decide(w.second)
	w.wantLive(page, "")
	w.Complete(w.first, "")
	w.Complete(w.second, "")
	w.wantLive(page, "Later")
}

func TestALeadsRunReachesNoFurtherThanTheirPart(t *testing.T) {
	for name, act := range map[string]func(*sdk.Job){
		"a start":      func(job *sdk.Job) { job.Start("publish_example", "/content/other", nil) },
		"a reordering": func(job *sdk.Job) { job.Move(job.Payload(), job.Payload()) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t, sdk.Step("act", "Reach beyond the payload", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
				act(job)
				return nil
			}))
			w.Page("/content/other", "Other")
			w.Grant("author", access.Manage, page)
			plan := api.RunPlan{Model: w.Sync(`{id: m, starters: [everyone], steps: [{process: act}]}`)}
			run := servicetest.Call(w.Workspace, w.author, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: []string{page}})
			wantText(t, fmt.Sprint(run.Failures), "is outside that")
		})
	}
}

// placing is a step that moves its payload to a place among other siblings, as a plugin without the SDK can.
type placing struct{ step.Handler }

func (placing) Run(_ context.Context, call *step.Call, _ step.Host) (step.Result, error) {
	return step.Result{Edits: []content.Edit{{Op: content.OpMove, Path: call.Payload, To: call.Payload + "-2", Before: "other"}}}, nil
}

func TestALeadsRunReachesNoSiblingsByMovingAmongThem(t *testing.T) {
	declared := inprocess.Handlers(sdk.Step("place", "Move the payload", func(context.Context, *sdk.Job, sdk.NoArgs) error { return nil }))
	l := newLaunch(t, servicetest.Options{Handlers: []step.Handler{placing{declared[0]}}})
	l.Page("/content/other", "Other")
	l.Grant("ann", access.Manage, l.Page(offers, "Offers"))
	l.Grant("ann", access.Manage, offers+"-2")
	plan := api.RunPlan{Model: l.model(`[{process: place}]`)}
	run := servicetest.Call(l.Workspace, l.ann, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: []string{offers}})
	wantText(t, fmt.Sprint(run.Failures), "/content is outside that")
}
