package scheduler

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"
)

// longestWait is how long a request waits for a rushed record that a WaitLimit guards.
const longestWait = 3 * time.Second

// WaitLimit keeps requests from waiting long for a mail server or a publish target that hangs. Once one
// wait has run out, nobody waits at all until a record is handled in time again. The zero value is ready.
type WaitLimit struct {
	timedOut atomic.Bool
}

// Wrap returns a done function for Rush. Release is called once: when done is, or when the wait ends.
func (l *WaitLimit) Wrap(clock clockwork.Clock, release func()) (done func()) {
	release = sync.OnceFunc(release)
	if l.timedOut.Load() {
		release()
	}
	timer := clock.AfterFunc(longestWait, func() {
		l.timedOut.Store(true)
		release()
	})
	return func() {
		if inTime := timer.Stop(); inTime {
			l.timedOut.Store(false)
		}
		release()
	}
}
