package storage

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// contain runs work and turns its panic into an error, so that one faulty change or observer cannot
// stop the loop that every write depends on. The stack goes to the log, not to the caller.
func contain(what string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a panic in the commit loop was contained", "in", what, "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error in %s: %v; the log has the details", what, cause)
		}
	}()
	return work()
}

// notify runs a callback after a commit. The commit stands even if the callback panics.
func notify(what string, callback func()) {
	_ = contain(what, func() error { // contain has logged it
		callback()
		return nil
	})
}
