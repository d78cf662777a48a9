package service

import (
	"context"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// ServerConfig describes this workspace to the others on a shared store. It is zero on any other.
type ServerConfig struct {
	Name    string
	Aliases map[string]string // further names of handlers
}

// isScheduled reports whether timers and leftover work advance, in this process or in another.
func (s *Service) isScheduled() bool { return s.scheduling.Load() || s.roster.Serving() }

// joinServers has this process given work, and its publish folder everything that is published.
func (s *Service) joinServers() error {
	if !s.DB.IsShared() {
		return nil
	}
	s.DB.ObserveDepartures(s.reviewServers)
	cluster.Servers.Observe(s.DB, func(changes []storage.Change[cluster.Server]) {
		if len(changes) == 0 {
			s.reviewServers()
		}
	})
	joined := make(chan error, 1)
	s.enlistAndRefill(nil, func(err error) { joined <- err })
	return <-joined
}

// reviewServers enlists in the background.
func (s *Service) reviewServers() {
	s.enlistAndRefill(nil, func(error) {}) // it fails only with the session, and the next one reviews again
}

// enlistAndRefill enlists, and queues what the publish folder of a new or forgotten server lacks, in as many
// commits as that takes. Begun is nil in the first.
func (s *Service) enlistAndRefill(begun *delivery.Refill, done func(error)) {
	var rest delivery.Refill
	var more bool
	s.DB.Submit(storage.Urgent, func(tx *storage.Tx) error {
		own := s.enlist(tx)
		if more = own != nil && !own.FolderFilled; !more {
			return nil
		}
		if begun == nil {
			begun = new(delivery.NewRefill(own.Name, delivery.Folder(s.PublishDir)))
		}
		if rest, more = begun.Step(tx, s.Clock.Now()); !more {
			filled := *own
			filled.FolderFilled = true
			cluster.Servers.Put(tx, &filled)
		}
		return nil
	}, func(err error) {
		if err == nil && more {
			s.enlistAndRefill(&rest, done)
		} else {
			done(err)
		}
	})
}

// enlist brings the table of servers up to date, if this process is one, and returns its record.
func (s *Service) enlist(tx *storage.Tx) *cluster.Server {
	if !s.DB.IsShared() || !s.scheduling.Load() {
		return nil
	}
	now := s.Clock.Now()
	own := &cluster.Server{Name: s.Server.Name, Process: s.DB.Self(), Started: now}
	aliases := slices.Sorted(maps.Keys(s.Server.Aliases))
	for _, info := range s.Handlers.All() {
		own.Handlers = append(own.Handlers, cluster.Handler{Kind: info.Kind, Name: info.Name})
		for _, alias := range aliases {
			if s.Server.Aliases[alias] == info.Name {
				own.Handlers = append(own.Handlers, cluster.Handler{Kind: info.Kind, Name: alias})
			}
		}
	}
	for _, plugin := range s.Handlers.List() {
		if !plugin.Bundled {
			own.Plugins = append(own.Plugins, plugin.Name+" "+plugin.Version)
		}
	}
	stored := cluster.Servers.Get(tx, own.Name)
	own.FolderFilled = stored != nil && stored.FolderFilled
	if stored != nil && stored.Process == own.Process {
		own.Started = stored.Started
	}
	if stored == nil || stored.Process != own.Process || !slices.Equal(stored.Handlers, own.Handlers) || !slices.Equal(stored.Plugins, own.Plugins) {
		cluster.Servers.Put(tx, own)
	}
	cluster.NoteAbsences(s.DB, tx, now)
	return own
}

// forgetServers goes on with a server until nothing is queued for it, since it stays due till then.
func (s *Service) forgetServers(ctx context.Context, absent []*cluster.Server) error {
	return s.DB.Update(ctx, func(tx *storage.Tx) error {
		cluster.NoteAbsences(s.DB, tx, s.Clock.Now())
		for _, server := range absent {
			current := cluster.Servers.Get(tx, server.Name)
			if current == nil || !current.Left.Equal(server.Left) {
				continue
			}
			if more := delivery.DropFolder(tx, server.Name); more {
				unfilled := *current // in case it comes back before the rest is dropped
				unfilled.FolderFilled = false
				cluster.Servers.Put(tx, &unfilled)
			} else {
				cluster.Servers.Delete(tx, server.Name)
			}
		}
		return nil
	})
}

// Agree returns the value that the first of the servers on a shared store proposed under a name.
func (s *Service) Agree(name string, proposed []byte) (value []byte, err error) {
	if !s.DB.IsShared() {
		return proposed, nil
	}
	err = s.DB.Update(context.Background(), func(tx *storage.Tx) error {
		value = cluster.Agree(tx, name, proposed)
		return nil
	})
	return value, err
}

// servers lists those on a shared store, and counts the calls that wait for one that is away.
func (in *view) servers() (servers []api.Server, waiting int) {
	loads := engine.Loads(in.r)
	for _, server := range cluster.Servers.Scan(in.r, storage.Range{}) {
		servers = append(servers, api.Server{
			Name: server.Name, This: server.Name == in.Server.Name, Running: in.DB.Present(server.Process),
			Started: server.Started, Left: optionalTime(server.Left), Plugins: orEmpty(server.Plugins), Steps: loads[server.Process],
		})
	}
	return servers, loads[engine.Nobody]
}
