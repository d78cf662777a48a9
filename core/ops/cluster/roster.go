package cluster

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// Roster is the table of servers, kept in memory since every step may ask it. On a store with one
// owner it is empty.
type Roster struct {
	db      *storage.DB
	own     step.Registry
	loading sync.Mutex // so that an older list cannot replace a newer
	servers atomic.Pointer[[]*Server]
}

// NewRoster reads the servers, and follows them from then on. Own has this process's handlers.
func NewRoster(db *storage.DB, own step.Registry) (*Roster, error) {
	r := &Roster{db: db, own: own}
	r.servers.Store(new([]*Server))
	// A read that fails ends the session, and the next one begins by calling every observer.
	Servers.Observe(db, func([]storage.Change[Server]) { _ = r.load() })
	return r, r.load()
}

func (r *Roster) load() error {
	r.loading.Lock()
	defer r.loading.Unlock()
	return r.db.View(func(view storage.Reader) error {
		var servers []*Server
		for _, server := range Servers.Scan(view, storage.Range{}) {
			servers = append(servers, server)
		}
		if view.Err() == nil {
			r.servers.Store(&servers)
		}
		return nil
	})
}

// All returns the servers by name, with those that are away.
func (r *Roster) All() []*Server { return *r.servers.Load() }

// Serving reports whether any server is there.
func (r *Roster) Serving() bool {
	return slices.ContainsFunc(r.All(), func(s *Server) bool { return r.db.Present(s.Process) })
}

// Here reports whether this process has a handler.
func (r *Roster) Here(kind step.Kind, name string) bool {
	_, installed := r.own.Lookup(kind, name)
	return installed
}

// Known reports whether this process has a handler, or any server that is remembered.
func (r *Roster) Known(kind step.Kind, name string) bool {
	handler := Handler{kind, name}
	return r.Here(kind, name) ||
		slices.ContainsFunc(r.All(), func(s *Server) bool { return s.Process != r.db.Self() && s.Has(handler) })
}

// Offers reports whether any server that is remembered has a handler of that name.
func (r *Roster) Offers(name string) bool {
	return slices.ContainsFunc(r.All(), func(s *Server) bool {
		return slices.ContainsFunc(s.Handlers, func(h Handler) bool { return h.Name == name })
	})
}

// Can reports whether a process is there and has a handler. A lone command is on no roster, and
// takes on only what it can do.
func (r *Roster) Can(p storage.Process, handler Handler) bool {
	if handler.Kind == step.KindCode { // a model's own code needs no plugin
		return r.db.Present(p)
	}
	if p == r.db.Self() {
		return r.Here(handler.Kind, handler.Name)
	}
	lacks := func(s *Server) bool { return s.Process == p && !s.Has(handler) }
	return r.db.Present(p) && !slices.ContainsFunc(r.All(), lacks)
}

// Able returns the servers that can call a handler now.
func (r *Roster) Able(handler Handler) (able []storage.Process) {
	for _, server := range r.All() {
		if r.Can(server.Process, handler) {
			able = append(able, server.Process)
		}
	}
	return able
}

// AwaitPlugin waits until every other server that is there has this version of a plugin, and
// returns the names of those that still lack it when ctx ends.
func (r *Roster) AwaitPlugin(ctx context.Context, name, version string) (lacking []string) {
	const interval = 20 * time.Millisecond // the roster is in memory, so looking is cheap
	for {
		lacking = nil
		for _, server := range r.All() {
			if server.Process != r.db.Self() && r.db.Present(server.Process) && !slices.Contains(server.Plugins, name+" "+version) {
				lacking = append(lacking, server.Name)
			}
		}
		if lacking == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return lacking
		case <-time.After(interval):
		}
	}
}
