// Package model reads and checks workflow models.
package model

import (
	"sync"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/workdays"
)

// Initiator stands for whoever started the instance, wherever a user or group is named.
const Initiator = "$initiator"

// Model is a checked workflow model. It is shared, and never changes once parsed.
type Model struct {
	ID          string
	Title       string
	Description string
	Starters    []string // empty means administrators only
	Inputs      []string // the variables that a starter may set
	InputForm   []Field  // the inputs that have a type
	Variables   data.Map
	Transient   bool
	Stages      []string
	RunAs       string
	Steps       []*Step

	all        []*Step
	byID       map[string]*Step
	references []reference
	uses       variableUses
	effects    Effects  // of its own steps
	contains   []string // the models that its container steps run, each once
	findSent   sync.Once
	sent       map[string]bool // see sentInRequests
}

// Step returns the step with that id, or nil.
func (m *Model) Step(id string) *Step { return m.byID[id] }

// All returns every step in the order written: a split comes before its branches.
func (m *Model) All() []*Step { return m.all }

// Waits returns the steps that wait for a person, a callback or a time.
func (m *Model) Waits() []*Step {
	var waits []*Step
	for _, s := range m.all {
		if s.Kind.Info().Awaits.Any(AwaitsPerson | AwaitsCallback | AwaitsTime) {
			waits = append(waits, s)
		}
	}
	return waits
}

// Step is one step. Fields that its Kind does not use are zero.
type Step struct {
	Kind     Kind
	ID       string // as written, or else made from the title or the handler; unique in the model
	Title    string // as written, or else made from what the step does
	Stage    string
	Line     int
	Effects  Effects
	Timeouts []Timeout // the shorter first
	OnError  *Recovery // nil if a failure waits for an administrator

	Assignee   string    // of a participant step, unless it has AssignedBy
	AssignedBy *Template // see Assign
	Task       Task      // of a participant or chooser step; a process or external step has only Routes

	Handler string // of a process, external or chooser step
	Args    Args
	Retry   Retry // defaults filled in, also on steps whose condition or `until` may need a call
	RunAs   string
	Poll    time.Duration
	XLIFF   bool // it is given the payload's XLIFF, and an external step's callback brings the translation
	Assets  bool // an activation takes the referenced assets along

	Requirement *Condition // of a `require` step, unless it is computed

	Branches  []*Branch
	Child     string     // a container's model id
	Target    *Step      // of a goto
	Condition *Condition // of a goto; nil jumps always
	Delay     time.Duration
	Until     *Expression
	Pin       bool // a later activation publishes the payload as it was when this wait began

	Order  int     // position in Model.All
	Last   int     // Order of the last step inside this one, or its own
	Next   *Step   // the following step in the same list, or nil
	Branch *Branch // the branch that holds this step; nil at the top

	model  *Model
	baseID string // what a generated ID is before it is numbered; "" if the ID is written
}

// IsTask reports whether a person acts on the step.
func (s *Step) IsTask() bool { return s.Kind.Info().Awaits.Any(AwaitsPerson) }

// Task holds what participant and chooser steps have in common.
type Task struct {
	Instructions *Template // nil without any
	Due          Deadline
	Form         []Field
	Checks       []Check // its own rules, and the built-in checks that it names
	Approvals    int     // how many people must agree; at least 1
	Approval     bool    // false for the initiator's own steps and for `approval: false`
	FourEyes     bool
	OwnChange    bool      // `four_eyes: false`: people may approve what they asked for or wrote
	Silent       bool      // `notify: false`: its assignee is not told of it
	Routes       []*Branch // the branches without a condition of an `or` that directly follows
	Appeals      []*Step   // the reviews that only a refusal here leads to; their approval answers it
}

// Branch is one arm of a split.
type Branch struct {
	Title     string // of an `and` branch
	Route     string // of an `or` branch; a task's route always has one
	Condition *Condition
	Default   bool
	Outcome   Outcome // as declared, or ""
	Refuses   bool    // the route turns the request down, so one person's word is enough
	Steps     []*Step
	Split     *Step

	line int
}

// Retry says how often a failing handler is called.
type Retry struct {
	Attempts int
	Backoff  time.Duration // before the second attempt; doubles from there
}

// Timeout is what happens when a step still waits at a deadline. Exactly one action is set.
type Timeout struct {
	After    Deadline
	Every    workdays.Span // from then on; zero if it fires once
	Reassign string
	Notify   string
	Route    string
	Fail     bool
}
