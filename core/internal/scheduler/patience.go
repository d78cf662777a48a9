package scheduler

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"
)

// Patience keeps those who rush records from waiting long for something outside that hangs.
// The zero value is ready.
type Patience struct {
	worn atomic.Bool // a wait has run out, and nobody waits until a record is handled quickly again
}

// Limit returns a done function for Rush, and has release called once: with it, or after 3 seconds.
func (p *Patience) Limit(clock clockwork.Clock, release func()) (done func()) {
	release = sync.OnceFunc(release)
	if p.worn.Load() {
		release()
	}
	timer := clock.AfterFunc(3*time.Second, func() {
		p.worn.Store(true)
		release()
	})
	return func() {
		if timer.Stop() {
			p.worn.Store(false)
		}
		release()
	}
}
