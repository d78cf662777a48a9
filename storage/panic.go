package storage

import (
	"log/slog"

	"github.com/wftui/wftui/core/fault"
)

// contain runs work and turns its panic into an error, so that one faulty change or observer cannot
// stop the loop that every write depends on. The stack goes to the log, not to the caller.
func contain(what string, work func() error) (err error) {
	defer fault.Recover(slog.Default(), what, &err)
	return work()
}

// notify runs a callback after a commit. The commit stands even if the callback panics.
func notify(what string, callback func()) {
	_ = contain(what, func() error { // contain has logged it
		callback()
		return nil
	})
}
