package step

import (
	"errors"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
)

// Result is what a handler did. All of it commits together with the step's completion, or none.
type Result struct {
	Edits     []content.Edit
	Variables data.Map // those that it set
	Route     string   // picks a branch of the `or` that follows
	Starts    []Start
	Mails     []Mail
	Terminate bool   // ends the step's own instance as ABORTED
	Comment   string // for the history; of a rule, the message that goes with its answer
	Done      bool   // an external step's job has finished, so no callback is awaited

	Assignee string    // a chooser's answer
	Holds    bool      // a rule's answer
	Until    time.Time // what a wait's `until` gave
}

// Start asks for another workflow.
type Start struct {
	Model     string
	Payload   string
	Variables data.Map
}

// Mail is a message for the outbox.
type Mail struct {
	To      []string // users, groups or addresses
	Cc      []string
	Subject string
	Text    string
}

type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// Permanent marks an error that must not be retried, because another attempt would fail the same way.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanent{err}
}

// IsPermanent reports whether err was marked by Permanent.
func IsPermanent(err error) bool { return errors.As(err, new(permanent)) }

type postponed struct {
	error
	wait time.Duration
}

func (p postponed) Unwrap() error { return p.error }

// RetryAfter marks an error after which the next attempt must wait for some time at least.
func RetryAfter(err error, wait time.Duration) error { return postponed{err, wait} }

// WaitAfter returns the wait that RetryAfter has put on err, or 0.
func WaitAfter(err error) time.Duration {
	marked, _ := errors.AsType[postponed](err)
	return marked.wait
}
