package fault

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Recover turns a panic into an Internal error in *err, and logs it with its stack. Defer it wherever
// one piece of work must not take the process down with it:
//
//	defer fault.Recover(logger, "a step", &err)
func Recover(logger *slog.Logger, in string, err *error) {
	switch cause := recover().(type) {
	case nil:
	case Unwind:
		*err = cause.Err
	default:
		logger.Error("a panic was contained", "in", in, "panic", cause, "stack", string(debug.Stack()))
		*err = &panicError{in: in, cause: cause}
	}
}

// Unwind is the value of a deliberate panic, which gives up the work under way. Recover returns its
// error, and logs nothing.
type Unwind struct{ Err error }

type panicError struct {
	in    string
	cause any
}

func (e *panicError) Error() string {
	return fmt.Sprintf("internal error in %s: %v; the log has the details", e.in, e.cause)
}

// IsPanic reports whether Recover made err from a panic. Unlike other Internal errors, such as a full
// disk, it is likely to happen again if the work is repeated.
func IsPanic(err error) bool {
	_, ok := errors.AsType[*panicError](err)
	return ok
}
