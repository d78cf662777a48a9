package flow_test

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// publishStep is the id of every random model's last step, for which the test plays the gate.
const publishStep = "publish"

func (p *play) mark() flow.Mark { return flow.Mark{Revision: fmt.Sprint("r", p.edits)} }

// edit changes the payload: mostly as a stranger, which outdates approvals, and else as one of the instance's steps.
func (p *play) edit() {
	before := p.mark()
	p.edits++
	if p.published == "" && p.IntN(3) == 0 {
		p.must(flow.Edited{From: before, To: p.mark()})
	}
}

// voidIfOutdated sends the flow back if an approval is of another revision, and reports whether it did.
func (p *play) voidIfOutdated(token flow.Token) bool {
	present := p.mark().Revision
	outdated := slices.IndexFunc(p.instance.Approvals, func(a flow.Approval) bool { return a.Approves() && a.Revision != present })
	if outdated < 0 {
		p.published = present
		return false
	}
	p.must(flow.Void{Token: token.ID, Approved: p.instance.Approvals[outdated].Revision, Present: present})
	p.voids++
	return true
}

// checkApprovals shows that a task on the way to publishing has kept its quorum. Since the gate looks
// only at the approvals that stand, one that a void had dropped would go unnoticed.
func (p *play) checkApprovals(task *model.Step) {
	approvals := 0
	for _, approval := range p.instance.Approvals {
		if approval.Step == task.ID && approval.Revision == p.published {
			approvals++
		}
	}
	if approvals < task.Task.Approvals {
		p.fatal("%s has %d approvals of %s, among %+v", task.ID, approvals, p.published, p.instance.Approvals)
	}
}
