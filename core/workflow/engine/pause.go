package engine

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Pause
//msgp:newtime
//msgp:timezone utc

// Pause holds back the calls of every handler of one name. Their instances stay as they are stored,
// with no work in memory, just as if no process had taken them up yet.
type Pause struct {
	Name  string
	By    string
	Since time.Time
}

// Pauses is keyed by handler name. After deleting one, call TakeUp for what it held back.
var Pauses = storage.NewTable("pause", func(p *Pause) string { return p.Name })

// followPauses keeps a copy of Pauses in memory, since every call looks at it.
func (e *Engine) followPauses() error {
	Pauses.Observe(e.DB, func([]storage.Change[Pause]) {
		if err := e.loadPauses(); err != nil {
			e.Logger.Error("paused steps could not be read", "error", err)
		}
	})
	return e.loadPauses()
}

// loadPauses does not read under e.mu: those who wait for that may hold all of the store's connections.
func (e *Engine) loadPauses() error {
	e.loadingPauses.Lock()
	defer e.loadingPauses.Unlock()
	paused := map[string]bool{}
	err := e.DB.View(func(r storage.Reader) error {
		for name := range Pauses.Scan(r, storage.Range{}) {
			paused[name] = true
		}
		return nil
	})
	if err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	close(e.pausesChanged)
	e.paused, e.pausesChanged = paused, make(chan struct{})
	return nil
}

func (e *Engine) isPaused(key poolKey) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.paused[key.name]
}

// sitOutPause returns once a handler is not paused, or the work is no longer wanted.
func (e *Engine) sitOutPause(ctx context.Context, key poolKey) {
	for ctx.Err() == nil && !e.isClosing() {
		e.mu.Lock()
		paused, changed := e.paused[key.name], e.pausesChanged
		e.mu.Unlock()
		if !paused {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-e.closing:
		}
	}
}

// PauseOf returns the pause that holds a token back, or nil.
func (e *Engine) PauseOf(r storage.Reader, instance *flow.Instance, token *flow.Token) *Pause {
	if token.Wait != flow.ForCall {
		return nil
	}
	version, err := e.Models.Version(r, instance.Model, instance.Version)
	if err != nil {
		return nil
	}
	return Pauses.Get(r, poolFor(version, token).name)
}

// Awaiting returns the running instances that wait for a call of this name, newest first.
func (e *Engine) Awaiting(r storage.Reader, name string) (ids []uint64) {
	for _, instance := range List(r, func(t Tally) bool { return t.Status.HasWork() }, "") {
		version, err := e.Models.Version(r, instance.Model, instance.Version)
		for t := 0; err == nil && t < len(instance.Tokens); t++ {
			if token := &instance.Tokens[t]; token.Wait == flow.ForCall && poolFor(version, token).name == name {
				ids = append(ids, instance.ID)
				break
			}
		}
	}
	return ids
}
