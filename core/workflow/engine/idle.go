package engine

import "sync"

// idleWorkers keeps goroutines between their turns at pools, while the engine has work. Growing a new
// one's stack costs as much as a quick step.
type idleWorkers struct {
	mu      sync.Mutex
	waiting []chan *pool // the last is used first, since its stack is likeliest to be in the processor's cache
	wanted  bool
}

// employ has a goroutine serve a pool.
func (w *idleWorkers) employ(p *pool, serve func(*pool)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wanted = true
	if last := len(w.waiting) - 1; last >= 0 {
		w.waiting[last] <- p
		w.waiting = w.waiting[:last]
		return
	}
	go func() {
		for next := make(chan *pool, 1); p != nil; p = w.await(next) {
			serve(p)
		}
	}()
}

// await returns a goroutine's next pool, or nil if it is to end.
func (w *idleWorkers) await(next chan *pool) *pool {
	w.mu.Lock()
	if !w.wanted {
		w.mu.Unlock()
		return nil
	}
	w.waiting = append(w.waiting, next)
	w.mu.Unlock()
	return <-next
}

// dismiss ends the goroutines, and those that become idle before the next employ.
func (w *idleWorkers) dismiss() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, next := range w.waiting {
		close(next)
	}
	w.waiting, w.wanted = nil, false
}
