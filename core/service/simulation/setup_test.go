package simulation

import (
	"log/slog"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
	"github.com/wftui/wftui/storage/postgres"
	"github.com/wftui/wftui/storage/postgres/pgtest"
)

// setup is what a sequence runs on. Its outcome must not depend on it.
type setup struct {
	store, runner string
	newStore      func() opener
}

// opener opens the same store each time. Nil stands for Badger.
type opener = func(*slog.Logger) (*storage.DB, error)

func (s setup) String() string { return s.store + " with the " + s.runner + " runner" }

// stores starts PostgreSQL when it is first needed, if it is installed.
type stores struct {
	t        *testing.T
	postgres *pgtest.Server
}

func newStores(t *testing.T) *stores { return &stores{t: t} }

// setups returns the store in memory, which is quickest, and if asked the real ones. Each has another runner.
func (s *stores) setups(seed uint64, onDisk bool) []setup {
	setups := []setup{{store: "memory", newStore: inMemory}}
	if onDisk {
		setups = append(setups, setup{store: "Badger", newStore: func() opener { return nil }})
	}
	if onDisk && pgtest.Available() {
		if s.postgres == nil {
			s.postgres = pgtest.Start(s.t)
		}
		setups = append(setups, setup{store: "PostgreSQL", newStore: s.onPostgres})
	}
	for i := range setups {
		setups[i].runner = api.Runners[(seed+uint64(i))%uint64(len(api.Runners))]
	}
	return setups
}

func inMemory() opener {
	store := memory.New()
	return func(*slog.Logger) (*storage.DB, error) { return storage.Open(store) }
}

func (s *stores) onPostgres() opener {
	url := s.postgres.NewURL()
	return func(logger *slog.Logger) (*storage.DB, error) {
		store, err := postgres.Open(url, logger)
		if err != nil {
			return nil, err
		}
		return storage.Join(store)
	}
}
