package engine

import (
	"context"
	"sync"
)

// WorkGroup counts the work that follows from a request: calls, the calls after those, the instances that
// they start and the deliveries that they queue. The zero value is ready.
type WorkGroup struct {
	mu      sync.Mutex
	pending int
	rested  chan struct{}
	err     error
}

// Hold adds a piece of work, which lasts until Release is called.
func (g *WorkGroup) Hold() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending++
}

// Release undoes Hold.
func (g *WorkGroup) Release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending--
	if g.pending == 0 && g.rested != nil {
		close(g.rested)
		g.rested = nil
	}
}

// Interrupt records why some of the work could not be done now.
func (g *WorkGroup) Interrupt(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.err = err
}

// Wait returns once the work has come to rest: ended, failed, or waiting for a person, a time or a callback.
func (g *WorkGroup) Wait(ctx context.Context) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pending > 0 {
		if g.rested == nil {
			g.rested = make(chan struct{})
		}
		rested := g.rested
		g.mu.Unlock()
		select {
		case <-rested:
			g.mu.Lock()
		case <-ctx.Done():
			g.mu.Lock()
			return context.Cause(ctx)
		}
	}
	err := g.err
	g.err = nil
	return err
}
