package simulation

import (
	"fmt"
	"time"
)

// workflow is a model, with what the oracle expects of it.
// It changes what is live in its last step, but for the campaign, which then waits to take its page down.
type workflow struct {
	steps     string
	transient bool
	adminOnly bool
	withdraws bool // it takes its payload down
	assets    bool // the payload's image goes along
	scheduled bool // it waits until the variable at
	deletes   bool // its step delete removes the payload
	counts    bool // it begins with countStep
	reviews   []review
}

// review is a task whose approval a model needs. Its id is also the name of its group.
type review struct {
	id        string
	approvals int
	fourEyes  bool
	onlyLegal bool // only pages that are marked for legal need it
}

// waits reports whether only the engine runner can take the model.
func (w workflow) waits() bool { return w.scheduled || len(w.reviews) > 0 }

func (w workflow) source(id string) string {
	starters := "everyone"
	if w.adminOnly {
		starters = "administrators"
	}
	const format = "id: %s\nstarters: [%s]\ninputs: [request, at, end]\ntransient: %t\nsteps: [%s]"
	return fmt.Sprintf(format, id, starters, w.transient, w.steps)
}

const (
	reviewOrRevise = `{id: reviewers, participant: reviewers}, {or: [{route: Approve, steps: []},
  {route: Reject, steps: [{id: revise, participant: $initiator}, {goto: reviewers}]}]}`
	legalTask          = `{id: legal, participant: legal, timeout: {after: 2h, reassign: admin}}`
	embargo            = `{id: embargo, wait: {until: vars.at, pin: true}}`
	activate           = `{process: checkpoint}, {process: activate}`
	activateWithAssets = `{process: checkpoint}, {process: activate, args: {assets: true}}`
	deactivate         = `{process: checkpoint}, {process: deactivate}`
)

const campaignLength = 3 * time.Hour

var oneReview = review{id: "reviewers", approvals: 1}

var childModels = []string{
	"id: child-review\nsteps: [" + reviewOrRevise + "]",
	"id: child-publish\nsteps: [" + activate + "]",
}

var workflows = map[string]workflow{
	"review": {steps: reviewOrRevise + ", " + activateWithAssets, assets: true, reviews: []review{oneReview}},
	"quorum": {
		steps: `{id: reviewers, participant: reviewers, approvals: 2},
  {or: [{route: Approve, steps: [` + activate + `]}, {route: Reject, steps: []}]}`,
		reviews: []review{{id: "reviewers", approvals: 2}},
	},
	"sign-off": {
		steps:   `{and: [{steps: [` + legalTask + `]}, {steps: [{id: reviewers, participant: reviewers, four_eyes: true}]}]}, ` + activate,
		reviews: []review{{id: "legal", approvals: 1}, {id: "reviewers", approvals: 1, fourEyes: true}},
	},
	"conditional": {
		steps:   `{or: [{when: 'props.legal != nil', steps: [` + legalTask + `]}, {default: true, steps: []}]}, ` + reviewOrRevise + ", " + activate,
		reviews: []review{{id: "legal", approvals: 1, onlyLegal: true}, oneReview},
	},
	"checked": {
		steps:   `{process: require, args: props.legal == nil, on_error: legal}, {goto: reviewers}, ` + legalTask + ", " + reviewOrRevise + ", " + activate,
		reviews: []review{{id: "legal", approvals: 1, onlyLegal: true}, oneReview},
	},
	"assigned": {
		steps: `{id: reviewers, participant: "${props.desk ?? 'reviewers'}", due: 1 business hour, timeout: {after: due, every: 2h, notify: admin}},
  {or: [{route: Approve, steps: [` + activate + `]}, {route: Reject, steps: []}]}`,
		reviews: []review{oneReview},
	},
	"nested": {steps: `{process: count}, {container: child-review}, {container: child-publish}`, counts: true, reviews: []review{oneReview}},
	"embargo": {
		steps: reviewOrRevise + ", " + embargo + ", " + activateWithAssets, assets: true, scheduled: true, reviews: []review{oneReview},
	},
	"campaign": {
		steps:     reviewOrRevise + ", " + embargo + ", " + activate + `, {id: running, wait: {until: vars.end}}, {process: deactivate}`,
		scheduled: true, reviews: []review{oneReview},
	},
	"retire": {steps: reviewOrRevise + ", " + deactivate, withdraws: true, reviews: []review{oneReview}},
	"decommission": {
		steps:     reviewOrRevise + `, {process: checkpoint}, {id: delete, process: delete}, {process: deactivate}`,
		withdraws: true, deletes: true, reviews: []review{oneReview},
	},

	"self-service":   {steps: `{container: child-publish}`},
	"publish":        {steps: `{process: count}, ` + activateWithAssets, adminOnly: true, assets: true, counts: true},
	"publish-quick":  {steps: `{process: count}, ` + activate, adminOnly: true, transient: true, counts: true},
	"publish-later":  {steps: embargo + ", " + activate, adminOnly: true, scheduled: true},
	"withdraw":       {steps: deactivate, adminOnly: true, transient: true, withdraws: true},
	"withdraw-later": {steps: `{id: embargo, wait: {until: vars.at}}, ` + deactivate, adminOnly: true, scheduled: true, withdraws: true},
}

var workflowIDs = sortedKeys(workflows)
