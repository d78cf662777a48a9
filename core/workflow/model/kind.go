package model

import "github.com/wftui/wftui/core/workflow/step"

// Kind is the key that says what a step does.
type Kind string

// The kinds of step. Each has a row in the table in kind_table.go, and a case in package flow's enter.go.
const (
	Participant Kind = "participant"
	Chooser     Kind = "chooser"
	Process     Kind = "process"
	Or          Kind = "or"
	And         Kind = "and"
	Container   Kind = "container"
	Goto        Kind = "goto"
	External    Kind = "external"
	Wait        Kind = "wait"
)

// KindInfo describes a kind of step to the parser, the model editor and migrations.
type KindInfo struct {
	Kind    Kind
	Help    string    // one line, for a menu
	Label   string    // of the kind's own key in a form
	Hint    string    // at what to write there
	Value   Value     // what that key holds
	Handler step.Kind // of the handler that it names, if it is a HandlerName
	Keys    []string  // that it takes besides id, title, stage and timeout
	Awaits  Awaits

	PicksRoute bool // it can choose among the routes of an `or` that follows
	Instant    bool // it only decides, and so cannot time out

	read    func(r *reader, s *Step, k keys)
	summary func(s *Step) string
	title   func(s *Step) string // for a step that has none written
}

// Value is the sort of thing that a kind's key holds.
type Value uint8

// The sorts of value.
const (
	PrincipalName Value = iota + 1
	HandlerName
	ModelName
	StepName
	BranchList
	TimeSpec
)

// Awaits is the set of things that a step can wait for.
type Awaits uint8

// What a step can wait for.
const (
	AwaitsCall Awaits = 1 << iota // of a handler, a rule or slow code
	AwaitsPerson
	AwaitsTime
	AwaitsCallback
	AwaitsChild
)

// Any reports whether the sets overlap.
func (a Awaits) Any(of Awaits) bool { return a&of != 0 }

// Kinds describes every kind of step, the most used first. The caller must not change the result.
func Kinds() []KindInfo { return kinds }

var unknownKind KindInfo

// Info returns the kind's description, which is zero for a word that is no kind. The caller must not change it.
func (k Kind) Info() *KindInfo {
	for i := range kinds {
		if kinds[i].Kind == k {
			return &kinds[i]
		}
	}
	return &unknownKind
}
