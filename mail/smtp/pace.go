package smtp

import (
	"sync"
	"time"
)

// pace keeps the messages in any one minute within a limit. A token bucket would let up to twice that through.
type pace struct {
	perMinute int // 0 for no limit

	mu     sync.Mutex
	recent []time.Time // oldest first
}

// take counts a message, or else says how long it must wait.
func (p *pace) take(now time.Time) (wait time.Duration) {
	const window = time.Minute + 2*time.Second // the server counts a message a little after we do
	if p.perMinute == 0 {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.recent) == p.perMinute {
		if wait := p.recent[0].Add(window).Sub(now); wait > 0 {
			return wait
		}
		p.recent = p.recent[1:]
	}
	p.recent = append(p.recent, now)
	return 0
}
