package scheduler

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"
)

// usualWait is how long a request waits for a rushed record that a WaitLimit guards.
const usualWait = 3 * time.Second

// WaitLimit keeps requests from waiting long for a mail server or a publish target that hangs. Once one
// wait has run out, nobody waits at all until a record is handled in time again. The zero value is ready.
type WaitLimit struct {
	Longest time.Duration // 0 is usualWait

	timedOut atomic.Bool
}

// Wrap returns a done function for Rush. Release is called once: when done is, or when the wait ends.
func (l *WaitLimit) Wrap(clock clockwork.Clock, release func()) (done func()) {
	release = sync.OnceFunc(release)
	if l.timedOut.Load() {
		release()
	}
	timer := clock.AfterFunc(cmp.Or(l.Longest, usualWait), func() {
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
