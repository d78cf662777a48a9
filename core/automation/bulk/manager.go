package bulk

import (
	"context"
	"sync"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// Manager works runs in this process.
type Manager struct {
	engine *engine.Engine
	purge  func(ctx context.Context, instances []uint64) error

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu         sync.Mutex
	drivers    map[uint64]*driver
	scheduling bool
}

// NewManager returns a manager that works only the runs given to Drive, until Schedule is called.
// Purge removes ended instances.
func NewManager(e *engine.Engine, purge func(ctx context.Context, instances []uint64) error) *Manager {
	m := &Manager{engine: e, purge: purge, drivers: map[uint64]*driver{}}
	m.ctx, m.stop = context.WithCancel(context.Background())
	e.Hooks.Changed = append(e.Hooks.Changed, Track)
	Runs.Observe(e.DB, func(changes []storage.Change[Run]) {
		if len(changes) == 0 {
			m.rescan()
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		for _, change := range changes {
			if change.New != nil && change.New.Undoes == 0 && (m.scheduling || m.drivers[change.New.ID] != nil) {
				m.wakeDriver(change.New.ID)
			}
		}
	})
	return m
}

// Schedule works every run that has something left to do, now and from now on. It returns once
// their active payloads have been taken up.
func (m *Manager) Schedule() error {
	m.mu.Lock()
	m.scheduling = true
	m.mu.Unlock()
	return m.engine.DB.View(func(r storage.Reader) error {
		for _, run := range Unsettled(r) {
			if d := m.wakeUp(run.ID); d != nil {
				<-d.recovered
			}
		}
		return nil
	})
}

// rescan looks at every run again, after changes that this process has missed.
func (m *Manager) rescan() {
	m.mu.Lock()
	scheduling := m.scheduling
	for id := range m.drivers {
		m.wakeDriver(id)
	}
	m.mu.Unlock()
	if scheduling {
		_ = m.Schedule() // it fails only with the store's session, and the next session scans again
	}
}

// Drive works a run, and returns a function that waits until it rests: completed, stopped with
// nothing under way, or with all its active payloads waiting for a person, a time or a callback.
func (m *Manager) Drive(id uint64) (wait func(context.Context) error) {
	if d := m.wakeUp(id); d != nil {
		return d.awaitRest
	}
	return func(context.Context) error { return engine.ErrStopping }
}

// wakeUp is wakeDriver for a caller that does not hold m.mu.
func (m *Manager) wakeUp(id uint64) *driver {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.wakeDriver(id)
}

// wakeDriver has a run's driver, which it starts if there is none, look at the run again. The caller holds m.mu.
func (m *Manager) wakeDriver(id uint64) *driver {
	if m.ctx.Err() != nil {
		return nil
	}
	d := m.drivers[id]
	if d == nil {
		d = &driver{Manager: m, id: id, wake: make(chan struct{}, 1), recovered: make(chan struct{})}
		m.drivers[id] = d
		m.running.Go(d.loop)
	}
	if !d.awake {
		d.awake = true
		d.work.Hold()
	}
	select {
	case d.wake <- struct{}{}:
	default:
	}
	return d
}

// Close lets no further payload begin, has the engine closed, and waits for what is under way.
func (m *Manager) Close(closeEngine func()) {
	m.mu.Lock()
	m.stop()
	m.mu.Unlock()
	closeEngine()
	m.running.Wait()
}
