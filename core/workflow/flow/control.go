package flow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

// MaxVariableBytes bounds an instance's variables, which are stored again with every step.
const MaxVariableBytes = 1 << 20

func (m *machine) setVariables(changes data.Map) error {
	if len(changes) == 0 {
		return nil
	}
	m.assignVariables(changes)
	if m.Variables.Size() > MaxVariableBytes {
		return fault.Invalid.New("the variables would exceed the limit of %d KiB; keep large data in content", MaxVariableBytes>>10)
	}
	return nil
}

// assignVariables is setVariables without the limit.
func (m *machine) assignVariables(changes data.Map) {
	m.forgetShown(changes)
	m.Variables = m.Variables.With(changes)
	m.Inherited = slices.DeleteFunc(slices.Clone(m.Inherited), func(name string) bool {
		_, isSet := changes[name]
		return isSet
	})
}

func (i *Instance) require(states ...State) error {
	if slices.Contains(states, i.State) {
		return nil
	}
	return fault.Conflict.New("instance %d is %s", i.ID, strings.ToLower(string(i.State)))
}

// Control is an event that an instance's state may rule out.
type Control interface {
	Event
	// Check says why the event cannot happen to the instance now.
	Check(instance *Instance) error
}

// Start begins an instance that has its id, version, payload and initiator.
type Start struct {
	Variables data.Map
	Comment   string
}

func (e Start) apply(m *machine) error {
	m.Model, m.Variables, m.Started = m.model.ID, m.model.Variables, m.now
	if !m.model.Transient { // whose steps are recorded in a fork
		m.History = make([]Entry, 0, usualHistory)
	}
	m.record(nil, Entry{Kind: WasStarted, By: m.Initiator, Comment: e.Comment})
	m.begin()
	err := m.takeInputs(e.Variables)
	if m.Parent != 0 {
		m.Inherited = slices.Sorted(maps.Keys(e.Variables))
	}
	return err
}

func (m *machine) takeInputs(given data.Map) error {
	variables, err := m.model.ParseInputs(given)
	if err != nil {
		return err
	}
	return m.setVariables(variables)
}

// Misfire takes the place of Start for a launch that could not start. It leaves the instance stale.
type Misfire struct{ Model, Comment, Reason string }

func (e Misfire) apply(m *machine) error {
	m.Model, m.Started, m.State = e.Model, m.now, Running
	m.record(nil, Entry{Kind: WasStarted, By: m.Initiator, Comment: e.Comment})
	return MarkStale{Reason: e.Reason}.apply(m)
}

func (m *machine) begin() {
	m.State, m.Reason, m.PinnedAt, m.Tokens = Running, "", "", make([]Token, 1)
	if len(m.model.Steps) == 0 {
		m.end(Completed, Entry{Kind: Finished})
	} else {
		m.moveTo(&m.Tokens[0], m.model.Steps[0])
	}
}

// Suspend holds an instance where it is. A call or a job under way may still finish its step.
type Suspend struct {
	By      Person
	Comment string
}

// Check implements Control.
func (Suspend) Check(instance *Instance) error { return instance.require(Running) }

func (e Suspend) apply(m *machine) error {
	err := e.Check(m.Instance)
	if err == nil {
		m.State, m.Reason, m.Waited = Suspended, e.Comment, true
		m.SuspendedAt = m.now
		m.record(nil, Entry{Kind: WasSuspended, By: e.By, Comment: e.Comment})
	}
	return err
}

// Resume undoes Suspend.
type Resume struct {
	By      Person
	Comment string
}

// Check implements Control.
func (Resume) Check(instance *Instance) error { return instance.require(Suspended) }

func (e Resume) apply(m *machine) error {
	err := e.Check(m.Instance)
	if err == nil {
		m.State, m.Reason = Running, ""
		m.skipSuspension()
		m.record(nil, Entry{Kind: WasResumed, By: e.By, Comment: e.Comment})
	}
	return err
}

// Terminate aborts an instance.
type Terminate struct {
	By      Person
	Comment string
	Reason  string // when it is not a person's doing
}

// Check implements Control.
func (Terminate) Check(instance *Instance) error { return instance.require(Running, Suspended, Stale) }

func (e Terminate) apply(m *machine) error {
	err := e.Check(m.Instance)
	if err == nil {
		m.cancelBelow(0)
		m.Reason = cmp.Or(e.Comment, e.Reason, "terminated by "+e.By.User)
		m.end(Aborted, Entry{Kind: WasTerminated, By: e.By, Comment: e.Comment, Detail: e.Reason})
	}
	return err
}

// Retry begins every failed step again.
type Retry struct {
	By      Person
	Comment string
}

// Check implements Control.
func (Retry) Check(instance *Instance) error {
	if err := instance.require(Running); err != nil || instance.First(ForRepair) != nil {
		return err
	}
	return fault.Conflict.New("instance %d has no failed step", instance.ID)
}

func (e Retry) apply(m *machine) error {
	if err := e.Check(m.Instance); err != nil {
		return err
	}
	m.Jumps = 0
	for t := range m.Tokens {
		token := &m.Tokens[t]
		if token.Wait != ForRepair {
			continue
		}
		m.record(token, Entry{Kind: StepRetried, By: e.By, Comment: e.Comment})
		if step := m.step(token); token.JobStarted || step.IsTask() {
			m.moveTo(token, step)
		} else { // the same visit, so that the handler sees the same idempotency key
			*token = Token{ID: token.ID, Parent: token.Parent, Step: token.Step, Turn: token.Turn, Route: token.Route}
		}
	}
	return nil
}

// Restart runs a stale or failed instance from the first step of Version, which is the model given to Apply.
type Restart struct {
	By      Person
	Comment string
	Version int
}

// Check implements Control.
func (Restart) Check(instance *Instance) error {
	if instance.State == Stale || instance.Live() && instance.First(ForRepair) != nil {
		return nil
	}
	return fault.Conflict.New("instance %d is neither stale nor failed", instance.ID)
}

func (e Restart) apply(m *machine) error {
	if err := e.Check(m.Instance); err != nil {
		return err
	}
	misfired := m.Version == 0
	m.cancelBelow(0)
	m.Version, m.Variables, m.Approvals, m.Voided, m.Jumps = e.Version, m.model.Variables.With(m.unanswered()), nil, "", 0
	m.Choices, m.Carried = nil, nil
	m.Typed = slices.DeleteFunc(m.Typed, func(typed Typed) bool { return m.Variables[typed.Variable] == nil })
	m.record(nil, Entry{Kind: WasRestarted, By: e.By, Comment: e.Comment})
	m.begin()
	if misfired { // so this is its real start
		return m.takeInputs(nil)
	}
	return nil
}

// unanswered returns the variables without what approvers filled in, which must not outlive their approvals.
func (m *machine) unanswered() data.Map {
	variables := maps.Clone(m.Variables)
	for _, step := range m.model.All() {
		for _, field := range step.Task.Form {
			if step.Task.Approval && !field.ToPayload && !slices.Contains(m.model.Inputs, field.Name) {
				delete(variables, field.Name)
			}
		}
	}
	return variables
}

// MarkStale makes an instance stale.
type MarkStale struct{ Reason string }

func (e MarkStale) apply(m *machine) error {
	err := m.require(Running, Suspended)
	if err == nil {
		m.State, m.Reason, m.Waited = Stale, e.Reason, true
		m.record(nil, Entry{Kind: BecameStale, Detail: e.Reason})
	}
	return err
}

// Move follows the payload to a new path, or with none, says that it was deleted.
type Move struct {
	By       Person
	To       string
	Document uint64 // the payload's, for an instance that did not note it at its start
	// TakesDown says that a withdrawal is scheduled, which stays with the present path.
	TakesDown bool
	// Pinned is the revision of the pinned manifest at the new path, if it may follow.
	Pinned string
}

func (e Move) apply(m *machine) error {
	if e.TakesDown && !m.Displaced {
		m.Address = m.Payload
	}
	m.Document = cmp.Or(m.Document, e.Document)
	m.Displaced, m.Pinned = true, cmp.Or(e.Pinned, m.Pinned)
	if e.To == "" {
		m.record(nil, Entry{Kind: WasMoved, By: e.By, Detail: "deleted; its take-down stands"})
		return nil
	}
	m.record(nil, Entry{Kind: WasMoved, By: e.By, Detail: "from " + m.Payload})
	m.Payload = e.To
	return nil
}
