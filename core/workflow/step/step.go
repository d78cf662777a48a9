// Package step is the contract between the engine and whatever it calls: built-in and plugin
// steps, choosers and rules. Authors use package sdk, which is built on it.
package step

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/data"
)

// Kind says what a handler is for.
type Kind string

// The kinds of handler. Each kind has its own names.
const (
	KindStep    Kind = "step"    // does work; named by `process` and `external`
	KindChooser Kind = "chooser" // names who gets a task
	KindRule    Kind = "rule"    // decides whether a branch is taken

	// KindCode is for a call that no handler answers: a model's own script or slow expression.
	KindCode Kind = "code"
)

// Info describes a handler.
type Info struct {
	Kind        Kind
	Name        string
	Label       string
	Args        []Arg
	Plugin      string        // "" for a built-in handler
	Version     string        // of the plugin
	Concurrency int           // calls at once; 0 leaves it to the engine
	Timeout     time.Duration // of one call, enforced by the handler; 0 for its default
	// Outside marks a step that acts beyond the store, which a dry run must therefore not call.
	Outside bool
}

// ReadsVariables reports whether the handler may read variables that its arguments do not name.
func (i Info) ReadsVariables() bool {
	return i.Plugin != "" || i.Name == "call-steps" || i.Name == "language-copy" // these hand them on
}

// Arg describes one argument.
type Arg struct {
	Name     string
	Type     string
	Help     string
	Default  string
	Required bool
}

// Handler is a step, a chooser or a rule.
type Handler interface {
	Info() Info
	// CheckArgs reports what is wrong with a model's arguments. Strings that hold ${…} are not yet
	// evaluated, and pass for any type.
	CheckArgs(ctx context.Context, args data.Value) error
	// Run makes one attempt. An error is retried unless it is Permanent.
	Run(ctx context.Context, call *Call, host Host) (Result, error)
}

// Caller is a Handler that runs other steps.
type Caller interface {
	// Calls returns those that a model's arguments name outright.
	Calls(args data.Value) []InnerCall
}

// InnerCall is a step that a Caller runs.
type InnerCall struct {
	Name string
	Args data.Value
}

// Registry finds handlers. It is safe for concurrent use, and Lookup does no I/O.
type Registry interface {
	Lookup(kind Kind, name string) (Handler, bool)
	All() []Info
}
