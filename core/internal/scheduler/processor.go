package scheduler

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/storage"
)

const (
	batchSize = 256
	// longestSleep bounds how late a change of the system clock, or a laptop's sleep, is noticed.
	longestSleep = time.Minute
	pauseOnError = 5 * time.Second
)

// Env is what every processor in a process shares.
type Env struct {
	DB     *storage.DB
	Clock  clockwork.Clock
	Logger *slog.Logger
}

// Worker is a Processor of any type of record.
type Worker interface {
	Name() string
	Overdue(r storage.Reader, now time.Time) (count int, problem string)
	Schedule()
	CatchUp(ctx context.Context) (handled bool, err error)
	Close()
}

// Processor hands records to a function, one batch at a time. Until Schedule is called it handles only
// what Rush asks for, so a lone command does no work that it did not cause.
type Processor[T any] struct {
	*Queue[T]
	Env
	handle func(ctx context.Context, due []*T) error

	handling sync.Mutex // held while a batch is read and handled
	panicked bool       // the last batch did; guarded by handling

	mu         sync.Mutex
	scheduling bool
	closed     bool
	earliest   time.Time // nothing is due before; a scan from here skips the deleted entries
	empty      bool      // nothing is in the queue, whatever earliest says
	rushed     [2][]rush // by storage.Priority

	wake    chan struct{}
	stop    func()
	stopped chan struct{}
}

type rush struct {
	key  string
	done func()
}

// Run starts a processor. Handle must delete each record that it is given, or give it a later time.
func (q *Queue[T]) Run(env Env, handle func(ctx context.Context, due []*T) error) *Processor[T] {
	p := &Processor[T]{Queue: q, Env: env, handle: handle, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	ctx, cancel := context.WithCancel(context.Background())
	stopObserving := q.table.Observe(env.DB, p.observe)
	p.stop = func() {
		stopObserving()
		cancel()
	}
	go p.loop(ctx)
	return p
}

// Schedule has the processor handle every record when it is due.
func (p *Processor[T]) Schedule() {
	p.mu.Lock()
	p.scheduling = true
	p.mu.Unlock()
	p.signal()
}

// Rush has the record with that key handled now, if it is in the queue, and then calls done. It does not block.
func (p *Processor[T]) Rush(key string, priority storage.Priority, done func()) {
	p.mu.Lock()
	closed := p.closed
	if !closed {
		p.rushed[priority] = append(p.rushed[priority], rush{key, done})
	}
	p.mu.Unlock()
	if closed {
		done()
	}
	p.signal()
}

// Close stops the processor once the batch under way has ended. What is left stays in the queue.
func (p *Processor[T]) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.stop()
	<-p.stopped
	for batch := p.takeRushed(); len(batch) > 0; batch = p.takeRushed() {
		for _, left := range batch {
			left.done()
		}
	}
}

func (p *Processor[T]) signal() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *Processor[T]) observe(changes []storage.Change[T]) {
	if missedSome := len(changes) == 0; missedSome && p.expect(time.Time{}) {
		p.signal()
	}
	for _, change := range changes {
		if change.New != nil && (p.laneOf == nil || p.laneOf(change.New) == p.lane) {
			if due := p.due(change.New); !due.IsZero() && p.expect(due) {
				p.signal()
			}
		}
	}
}

// expect notes that something is due at a time, and reports whether that is sooner than was known.
func (p *Processor[T]) expect(due time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	sooner := p.empty || due.Before(p.earliest)
	if sooner {
		p.earliest, p.empty = due, false
	}
	return sooner
}

func (p *Processor[T]) loop(ctx context.Context) {
	defer close(p.stopped)
	for ctx.Err() == nil {
		busy, err := p.handleRushed(ctx)
		p.mu.Lock()
		scheduling := p.scheduling
		p.mu.Unlock()
		if err == nil && scheduling {
			var handled bool
			handled, err = p.CatchUp(ctx)
			busy = busy || handled
		}
		if err != nil && ctx.Err() == nil {
			p.Logger.Error("background work failed", "kind", p.name, "error", err)
			select {
			case <-ctx.Done():
			case <-p.Clock.After(pauseOnError):
			}
		} else if !busy {
			p.sleep(ctx)
		}
	}
}

func (p *Processor[T]) sleep(ctx context.Context) {
	p.mu.Lock()
	timed, until := p.scheduling && !p.empty, p.earliest
	p.mu.Unlock()
	var alarm <-chan time.Time
	if timed {
		timer := p.Clock.NewTimer(min(p.Clock.Until(until), longestSleep))
		defer timer.Stop()
		alarm = timer.Chan()
		if !p.Clock.Now().Before(until) {
			return // the clock jumped while the timer was being set
		}
	}
	select {
	case <-ctx.Done():
	case <-p.wake:
	case <-alarm:
	}
}
