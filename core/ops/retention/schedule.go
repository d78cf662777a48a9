package retention

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/cron"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/storage"
)

// Schedule says when purges run by themselves. The zero value is never.
type Schedule struct {
	Cron      string
	Timezone  string
	OlderThan time.Duration
}

// Check says why the schedule cannot be used.
func (s Schedule) Check() error {
	_, err := s.next(time.Time{})
	return err
}

// next gives the zero time without a schedule.
func (s Schedule) next(after time.Time) (time.Time, error) {
	switch {
	case s == Schedule{}:
		return time.Time{}, nil
	case s.Cron == "":
		return time.Time{}, fault.Invalid.New("schedule must be set too")
	case s.OlderThan <= 0:
		return time.Time{}, fault.Invalid.New("older_than must be set too, to an age above zero such as 30d")
	}
	zone, err := cron.Zone(s.Timezone)
	if err != nil {
		return time.Time{}, err
	}
	occurrences, err := cron.Parse(s.Cron, zone)
	if err != nil {
		return time.Time{}, err
	}
	return occurrences.Next(after), nil
}

// Plan stores when the next purge is due. An unchanged schedule keeps its time, so a missed purge is still due.
func (s Schedule) Plan(tx *storage.Tx, now time.Time) error {
	next, err := s.next(now)
	if err != nil {
		return err
	}
	if state := StateOf(tx); state.Cron != s.Cron || state.Timezone != s.Timezone {
		states.Put(tx, &State{Cron: s.Cron, Timezone: s.Timezone, Next: next, Last: state.Last})
	}
	return nil
}

// Run starts the worker that calls purge at each occurrence. It moves on to the next one only afterwards,
// so a purge that a stop cut short is finished at the next start. All that were missed count as one.
func (s Schedule) Run(env scheduler.Env, purge func(ctx context.Context, olderThan time.Duration) error) scheduler.Worker {
	return duePurges.Run(env, func(ctx context.Context, _ []*State) error {
		failure := purge(ctx, s.OlderThan)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if failure != nil {
			env.Logger.Error("the scheduled purge failed", "error", failure)
		}
		return env.DB.Update(ctx, func(tx *storage.Tx) (err error) {
			tx.UseReserve()
			state, now := StateOf(tx), env.Clock.Now()
			if failure != nil {
				state.Last = Outcome{Time: now, Problem: failure.Error()}
			}
			state.Next, err = s.next(now)
			states.Put(tx, &state)
			return err
		})
	})
}
