package sdk

import (
	"context"
	"io"
	"log/slog"
	"time"
)

// Call is what Part.Run is told. A part reads it through its Job.
type Call struct {
	Instance  uint64
	Model     string
	Step      string
	Payload   string
	Initiator string
	Args      JSON
	Variables Map
	Attempt   int
	Key       string
	Now       time.Time

	CallbackToken string
	CallbackURL   string
	Polling       bool
}

// Host serves a Job's requests, one at a time. wftui and package sdktest provide it.
type Host interface {
	// Outline returns the payload and its jcr:content if they are at hand, and otherwise nil.
	// Their properties are left out unless they are asked for.
	Outline(withProps bool) *Node
	Node(path string) (*Node, error)
	Children(path string) ([]string, error)
	Query(ctx context.Context, statement string) ([]string, error)
	// Stage lets later reads see edits. They commit ahead of the Result's.
	Stage(edits []Edit) error
	OpenBinary(binary Binary) (io.ReadCloser, error)
	StoreBinary(bytes io.Reader) (Binary, error)
	Setting(name string) string
	Log(level slog.Level, message string)
	Progress(done float64, message string)
}

// Result is what an attempt did. All of it commits together, or none.
type Result struct {
	Edits     []Edit
	Variables Map // those that it set
	Route     string
	Starts    []Start
	Mails     []Mail
	Terminate bool
	Comment   string // for the history; of a check, its message
	Done      bool

	Assignee string // a chooser's answer
	Holds    bool   // a rule's answer
}

// Start asks for another workflow.
type Start struct {
	Model     string
	Payload   string
	Variables Map
}

// Mail is a message for the outbox.
type Mail struct {
	To      []string // users, groups or addresses
	Cc      []string
	Subject string
	Text    string
}

// Op is what an Edit does. Each is named after the method of Job that makes it.
type Op string

// The kinds of edit.
const (
	OpSet                Op = "set"
	OpAdd                Op = "add"
	OpRemove             Op = "remove"
	OpMove               Op = "move"
	OpActivate           Op = "activate"
	OpActivateWithAssets Op = "activate-with-assets"
	OpDeactivate         Op = "deactivate"
	OpVersion            Op = "version"
	OpTranslate          Op = "translate"
)

// Edit is one change to content.
type Edit struct {
	Op     Op
	Path   string
	Props  Properties // to set
	Unset  []string
	Node   *Node  // to add
	To     string // of a move
	Before string // the sibling that a moved node comes before
	Label  string // of a version, or the model that translates
}
