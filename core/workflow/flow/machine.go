// Package flow is the workflow state machine. Apply takes a model, an instance, an event and the
// time, and gives the next instance and what should follow from it. It does no I/O.
//
// Calls and timers are not effects but state: a token that waits ForCall is the request to call its
// handler, and Instance.Due the request for a Tick. So a restart loses neither.
package flow

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/workdays"
)

// Env is what the machine may ask about things outside the instance.
type Env interface {
	// Node reads content for an instance's expression, and gives nil for what is absent. The instance is as
	// the event has left it so far, since that may have set or dropped its pin.
	Node(m *model.Model, instance *Instance, path string) *content.Node
	// Mark draws up an instance's manifest as it is now, and keeps it under the revision that it returns.
	Mark(instance *Instance) (Mark, error)
	// Subject is the Mark.Subject of what conditions see: the pinned content, or else the present.
	Subject(instance *Instance) string
	// Covers reports whether whoever has read one of an instance's manifests has seen all of a later one.
	Covers(instance *Instance, revision, later string) bool
	// Children finds the models that containers run.
	Children() model.Children
	// Containers returns the models of the instances that an instance runs inside.
	Containers(instance *Instance) []*model.Model
	// Secret returns a text that nobody can guess.
	Secret() string
	// Calendar says what a business day is.
	Calendar() *workdays.Calendar
}

// Event is something that happens to an instance.
type Event interface {
	apply(m *machine) error
}

// Effects is what the engine must do in the commit that stores the new instance.
type Effects struct {
	Opened   []int    // tokens whose task opened
	Children []int    // tokens whose container needs its child started
	Orphans  []uint64 // children that are no longer waited for
	Notices  []Notice
	Pinned   bool // a wait has fixed what is to be published
}

// None reports whether nothing is to be done.
func (e Effects) None() bool {
	return len(e.Opened)+len(e.Children)+len(e.Orphans)+len(e.Notices) == 0 && !e.Pinned
}

// Notice asks that a user or a group be told of a token's step.
type Notice struct {
	To      string
	Token   int
	Step    string
	Overdue bool // the step has timed out, rather than opened
}

type machine struct {
	*Instance
	model   *model.Model
	now     time.Time
	env     Env
	effects Effects
	budget  *model.Budget // see scope
	index   TokenIndex    // set for a Batch, whose events each look a token up
}

// Apply leaves instance as it is. After an error, nothing has happened. The model may be nil for a
// stale instance, which can only be terminated or moved.
func Apply(m *model.Model, instance *Instance, event Event, now time.Time, env Env) (*Instance, Effects, error) {
	run := &machine{Instance: instance.clone(), model: m, now: now, env: env}
	if err := event.apply(run); err != nil {
		return nil, Effects{}, err
	}
	run.advance()
	return run.Instance, run.effects, nil
}

// advance moves tokens until each waits for something. It works in passes over all tokens, so that
// an `and` costs time in proportion to its branches.
func (m *machine) advance() {
	for moved := true; moved; {
		moved = false
		for t := range m.Tokens { // those that a split adds move in the next pass
			for m.State == Running && m.Tokens[t].Moving() {
				m.move(&m.Tokens[t])
				moved = true
			}
		}
		m.Tokens = slices.DeleteFunc(m.Tokens, func(t Token) bool { return t.Wait == dropped })
		if moved {
			m.joinFinished()
			m.releaseHeld()
		}
	}
	for t := range m.Tokens {
		token := &m.Tokens[t]
		m.Waited = m.Waited || token.Wait != ForBranches && (token.Wait != ForCall || token.Failures > 0)
	}
}

func (m *machine) move(token *Token) {
	if token.Wait == leaving {
		m.leave(token)
	} else {
		m.enter(token)
	}
}

func (m *machine) step(token *Token) *model.Step { return m.model.Step(token.Step) }

// record adds an entry about a token, or with nil, about the whole instance.
func (m *machine) record(token *Token, entry Entry) {
	entry.Time = m.now
	if token != nil {
		entry.Step, entry.Token = token.Step, token.ID
		if token.Task != nil && (entry.Kind == TaskOpened || entry.Kind == TaskApproved || entry.Kind == StepCompleted) {
			entry.Due = token.Task.Due
		}
	}
	m.History = append(m.History, entry)
}

// Scope returns what an instance's expressions see.
func Scope(m *model.Model, instance *Instance, now time.Time, env Env) *model.Scope {
	return &model.Scope{
		Variables: instance.Variables, Payload: instance.Payload, Initiator: instance.Initiator.User, Now: now,
		Node: func(path string) *content.Node { return env.Node(m, instance, path) },
	}
}

// principal resolves a user or group as a model names it.
func (m *machine) principal(name string) string {
	if name == model.Initiator {
		return m.Initiator.User
	}
	return name
}
