package flow

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
)

// noteChoice remembers that the payload's content has decided a branch or a jump.
func (m *machine) noteChoice(step *model.Step, taken int) {
	if m.choicesMatter() && step.ChoosesByContent() {
		m.Choices = append(m.Choices, Choice{Step: step.ID, Taken: taken, Subject: m.env.Subject(m.Instance)})
	}
}

// noteCopy remembers that a step has made variables from the payload's content, if a branch can depend on them.
func (m *machine) noteCopy(step *model.Step, made data.Map) {
	if len(made) == 0 || !step.CopiesContent() || !m.choicesMatter() {
		return
	}
	models := append(m.env.Containers(m.Instance), m.model)
	if model.BranchOn(slices.Collect(maps.Keys(made)), models, m.env.Children()) {
		m.Choices = append(m.Choices, Choice{Step: step.ID, Subject: m.env.Subject(m.Instance)})
	}
}

// noteAssignment remembers that the payload's content has decided who approves it. Otherwise an author
// could pick a lenient reviewer by one edit, and undo that by the next.
func (m *machine) noteAssignment(step *model.Step, assignee string) {
	if step.AssignsByContent() && step.Task.Approval && m.choicesMatter() {
		m.Choices = append(m.Choices, Choice{Step: step.ID, Assignee: assignee, Subject: m.env.Subject(m.Instance)})
	}
}

func (m *machine) choicesMatter() bool {
	return (m.Parent != 0 || m.model.MayPublish()) && (m.HasContent() || m.IsRelease())
}

// followChoices keeps the request's own edits from reopening its choices.
func (m *machine) followChoices(from, to Mark) {
	for c := range m.Choices {
		if m.Choices[c].Subject == from.Subject {
			m.Choices[c].Subject = to.Subject
		}
	}
}

// Reconsider says that a token's step is about to publish some content. If a branch was chosen by
// other content and might now be another, the flow returns there, and the token is gone.
type Reconsider struct {
	Token   int
	Subject string
	Present bool // it is the content that conditions see now
}

func (e Reconsider) apply(m *machine) error {
	token := m.Token(e.Token)
	if token == nil {
		return errNotAwaited
	}
	m.chooseAgain(token, e.Subject, e.Present)
	return nil
}

// chooseAgain reports whether it has sent the token back.
func (m *machine) chooseAgain(token *Token, subject string, present bool) bool {
	for _, choice := range m.Choices {
		step := m.model.Step(choice.Step)
		if step == nil || choice.Subject == subject || present && m.stillTakes(step, choice) {
			continue
		}
		standing := slices.DeleteFunc(slices.Clone(m.Approvals), func(a Approval) bool {
			return !a.Approves() || !m.model.Step(a.Step).IsTask()
		})
		m.record(token, Entry{Kind: Jumped, Detail: "back to " + step.ID + ", since the payload changed after it was decided there"})
		m.Pinned = ""
		m.jumpBack(token, step)
		m.Carried = slices.DeleteFunc(standing, func(a Approval) bool {
			return slices.ContainsFunc(m.Approvals, func(kept Approval) bool { return kept.Step == a.Step && kept.By == a.By && kept.Revision == a.Revision })
		})
		return true
	}
	return false
}

// stillTakes reports whether a step is certain to choose as it did. That is not known of a container,
// nor of a condition that needs a call.
func (m *machine) stillTakes(step *model.Step, choice Choice) bool {
	if step.AssignedBy != nil {
		assignee, err := step.Assign(m.scope())
		return err == nil && assignee == choice.Assignee
	}
	if step.Requirement != nil {
		holds, err := step.Requirement.Holds(m.scope())
		return err == nil && holds
	}
	taken := choice.Taken
	if step.Kind == model.Goto && step.Condition != nil {
		holds, err := step.Condition.Holds(m.scope())
		return err == nil && (holds && taken == jumpTaken || !holds && taken == jumpSkipped)
	}
	for i, branch := range step.Branches {
		if branch.Condition == nil {
			continue
		}
		if holds, err := branch.Condition.Holds(m.scope()); err != nil || holds {
			return err == nil && i == taken
		}
	}
	return taken < len(step.Branches) && step.Branches[taken].Default
}

// What Choice.Taken says of a goto.
const (
	jumpSkipped = iota
	jumpTaken
)

// reuseApprovals completes a task that choosing again has led back to, if its approvals still cover
// the manifest and it goes to the same assignee. Nobody is asked twice for the same thing.
func (m *machine) reuseApprovals(token *Token, mark Mark, assignee string) bool {
	var votes []Approval
	for _, approval := range m.Carried {
		sameAssignee := !m.step(token).ComputesAssignee() || approval.Assignee == assignee
		if approval.Step == token.Step && sameAssignee && m.env.Covers(m.Instance, approval.Revision, mark.Revision) {
			votes = append(votes, approval)
		}
	}
	m.Carried = slices.DeleteFunc(m.Carried, func(a Approval) bool { return a.Step == token.Step })
	if len(votes) < m.step(token).Task.Approvals {
		return false
	}
	for _, vote := range votes {
		m.approve(vote)
	}
	m.complete(token, Entry{Route: votes[0].Route, Revision: votes[0].Revision, Detail: "as it was approved before"})
	return true
}
