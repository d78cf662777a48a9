package flow

import (
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/model"
)

// findAssignee begins a participant step.
func (m *machine) findAssignee(token *Token) {
	step := m.step(token)
	if step.AssignedBy == nil {
		m.openTask(token, step.Assignee)
		return
	}
	assignee, err := step.Assign(m.scope())
	if m.evaluated(token, err) {
		m.openTask(token, assignee)
	}
}

func (m *machine) openTask(token *Token, assignee string) {
	var mark Mark
	if m.HasPath() || m.IsRelease() {
		var err error
		if mark, err = m.env.Mark(m.Instance); err != nil {
			m.fail(token, err.Error())
			return
		}
	}
	step := m.step(token)
	m.noteAssignment(step, assignee)
	if m.reuseApprovals(token, mark, m.principal(assignee)) {
		return
	}
	assignee = m.principal(assignee)
	token.Wait = ForTask
	token.Task = &Task{Pool: assignee, Opened: mark, Strict: isStrict(step), Seen: m.typedFingerprints()}
	m.assign(token, assignee)
	mistake := m.brief(token, step)
	m.record(token, Entry{Kind: TaskOpened, Revision: mark.Revision, To: assignee, Detail: mistake})
	m.effects.Opened = append(m.effects.Opened, token.ID)
}

// isStrict holds for a computed assignee too, who may turn out to be the author.
func isStrict(step *model.Step) bool {
	return step.Task.FourEyes || step.Task.Approvals > 1 || step.AssignedBy != nil
}

func (m *machine) assign(token *Token, assignee string) {
	token.Task.Assignee, token.Task.ClaimedBy, token.Task.ByGrant = assignee, "", false
	if !m.step(token).Task.Silent {
		m.effects.Notices = append(m.effects.Notices, Notice{To: assignee, Token: token.ID, Step: token.Step})
	}
}

// OnTask is what every action on a task has. The caller has checked that By may act on it.
type OnTask struct {
	Token   int
	By      Person
	Comment string
}

func (e OnTask) task(m *machine) (*Token, error) {
	token := m.Token(e.Token)
	if token == nil || token.Wait != ForTask {
		return nil, fault.Conflict.New("the task is no longer open")
	}
	if m.State != Running {
		return nil, fault.Conflict.New("instance %d is %s", m.ID, m.State)
	}
	if !slices.Contains(m.People, e.By.User) {
		m.People = append(slices.Clip(m.People), e.By.User)
	}
	return token, nil
}

func (e OnTask) entry(kind EntryKind, detail string) Entry {
	return Entry{Kind: kind, By: e.By, Comment: e.Comment, Detail: detail}
}

// Claim marks a task as one person's to do.
type Claim struct{ OnTask }

func (e Claim) apply(m *machine) error {
	token, err := e.task(m)
	if err == nil && token.Task.ClaimedBy != e.By.User {
		token.Task.ClaimedBy = e.By.User
		m.record(token, e.entry(TaskClaimed, ""))
	}
	return err
}

// Release undoes a Claim.
type Release struct{ OnTask }

func (e Release) apply(m *machine) error {
	token, err := e.task(m)
	if err == nil {
		token.Task.ClaimedBy = ""
		m.record(token, e.entry(TaskReleased, ""))
	}
	return err
}

// Comment adds to the history, and changes nothing else.
type Comment struct {
	OnTask
	Detail string // names its thread, and what has become of that
}

func (e Comment) apply(m *machine) error {
	token, err := e.task(m)
	if err == nil {
		m.record(token, e.entry(TaskCommented, e.Detail))
	}
	return err
}

// Delegate hands a task to a user or a group. It keeps its age and its deadlines.
type Delegate struct {
	OnTask
	To      string
	ForGood bool // the task does not return to its first assignee for further approvals
	ByGrant bool // see Task
}

func (e Delegate) apply(m *machine) error {
	token, err := e.task(m)
	if err != nil {
		return err
	}
	m.assign(token, e.To)
	token.Task.ByGrant = e.ByGrant
	if e.ForGood {
		token.Task.Pool = e.To
	}
	m.record(token, Entry{Kind: TaskDelegated, By: e.By, To: e.To, Comment: e.Comment})
	return nil
}

// StepBack reopens the task before this one.
type StepBack struct{ OnTask }

// PreviousTask returns the step that StepBack would go to from a token.
func PreviousTask(m *model.Model, instance *Instance, token *Token) (*model.Step, error) {
	here := m.Step(token.Step)
	for _, approval := range slices.Backward(instance.Approvals) {
		if step := m.Step(approval.Step); !approval.Failed && step.Order < here.Order && !beside(step, here) {
			return step, nil
		}
	}
	return nil, fault.Conflict.New("there is no earlier task to go back to")
}

func (e StepBack) apply(m *machine) error {
	token, err := e.task(m)
	if err != nil {
		return err
	}
	previous, err := PreviousTask(m.model, m.Instance, token)
	if err != nil {
		return err
	}
	m.record(token, e.entry(SteppedBack, "to "+previous.ID))
	m.jumpBack(token, previous)
	return nil
}
