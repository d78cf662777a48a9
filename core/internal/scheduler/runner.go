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

// Setting is what every runner in a process shares.
type Setting struct {
	DB     *storage.DB
	Clock  clockwork.Clock
	Logger *slog.Logger
}

// Worker is a Runner of any type of record.
type Worker interface {
	Name() string
	Overdue(r storage.Reader, now time.Time) (count int, problem string)
	Schedule()
	CatchUp(ctx context.Context) (handled bool, err error)
	Close()
}

// Runner hands records to a function, one batch at a time. Until Schedule is called it handles only
// what Rush asks for, so a lone command does no work that it did not cause.
type Runner[T any] struct {
	*Agenda[T]
	Setting
	handle func(ctx context.Context, due []*T) error

	turn sync.Mutex // held while a batch is read and handled

	mu         sync.Mutex
	scheduling bool
	closed     bool
	earliest   time.Time // nothing is due before; a scan from here skips the deleted entries
	empty      bool      // nothing is on the agenda, whatever earliest says
	rushed     [2][]rush // by storage.Priority

	wake    chan struct{}
	stop    func()
	stopped chan struct{}
}

type rush struct {
	key  string
	done func()
}

// Run starts a runner. Handle must delete each record that it is given, or give it a later time.
func (a *Agenda[T]) Run(setting Setting, handle func(ctx context.Context, due []*T) error) *Runner[T] {
	r := &Runner[T]{Agenda: a, Setting: setting, handle: handle, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	ctx, cancel := context.WithCancel(context.Background())
	stopObserving := a.table.Observe(setting.DB, r.observe)
	r.stop = func() {
		stopObserving()
		cancel()
	}
	go r.loop(ctx)
	return r
}

// Schedule has the runner handle every record when it is due.
func (r *Runner[T]) Schedule() {
	r.mu.Lock()
	r.scheduling = true
	r.mu.Unlock()
	r.signal()
}

// Rush has the record with that key handled now, if it is on the agenda, and then calls done. It does not block.
func (r *Runner[T]) Rush(key string, priority storage.Priority, done func()) {
	r.mu.Lock()
	closed := r.closed
	if !closed {
		r.rushed[priority] = append(r.rushed[priority], rush{key, done})
	}
	r.mu.Unlock()
	if closed {
		done()
	}
	r.signal()
}

// Close stops the runner once the batch under way has ended. What is left stays on the agenda.
func (r *Runner[T]) Close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.stop()
	<-r.stopped
	for batch := r.takeRushed(); len(batch) > 0; batch = r.takeRushed() {
		for _, left := range batch {
			left.done()
		}
	}
}

func (r *Runner[T]) signal() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *Runner[T]) observe(changes []storage.Change[T]) {
	if len(changes) == 0 && r.expect(time.Time{}) {
		r.signal()
	}
	for _, change := range changes {
		if change.New != nil && (r.laneOf == nil || r.laneOf(change.New) == r.lane) {
			if due := r.due(change.New); !due.IsZero() && r.expect(due) {
				r.signal()
			}
		}
	}
}

// expect notes that something is due at a time, and reports whether that is sooner than was known.
func (r *Runner[T]) expect(due time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	sooner := r.empty || due.Before(r.earliest)
	if sooner {
		r.earliest, r.empty = due, false
	}
	return sooner
}

func (r *Runner[T]) loop(ctx context.Context) {
	defer close(r.stopped)
	for ctx.Err() == nil {
		busy, err := r.handleRushed(ctx)
		r.mu.Lock()
		scheduling := r.scheduling
		r.mu.Unlock()
		if err == nil && scheduling {
			var handled bool
			handled, err = r.CatchUp(ctx)
			busy = busy || handled
		}
		if err != nil && ctx.Err() == nil {
			r.Logger.Error("background work failed", "kind", r.name, "error", err)
			select {
			case <-ctx.Done():
			case <-r.Clock.After(pauseOnError):
			}
		} else if !busy {
			r.sleep(ctx)
		}
	}
}

func (r *Runner[T]) sleep(ctx context.Context) {
	r.mu.Lock()
	timed, until := r.scheduling && !r.empty, r.earliest
	r.mu.Unlock()
	var alarm <-chan time.Time
	if timed {
		timer := r.Clock.NewTimer(min(r.Clock.Until(until), longestSleep))
		defer timer.Stop()
		if alarm = timer.Chan(); !r.Clock.Now().Before(until) {
			return // the clock jumped while the timer was being set
		}
	}
	select {
	case <-ctx.Done():
	case <-r.wake:
	case <-alarm:
	}
}
