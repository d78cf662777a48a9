package scheduler

import (
	"context"
	"time"

	"github.com/wftui/wftui/storage"
)

// CatchUp handles one batch of what is due now, and reports whether there was any.
func (r *Runner[T]) CatchUp(ctx context.Context) (handled bool, err error) {
	r.turn.Lock()
	defer r.turn.Unlock()
	now := r.Clock.Now()
	r.mu.Lock()
	from, idle := r.earliest, r.empty || r.earliest.After(now)
	r.empty = r.empty || !idle
	r.mu.Unlock()
	if idle {
		return false, nil
	}

	handled, err = r.handleUnderLease(ctx, func(view storage.Reader) (batch []*T) {
		for key := range r.entries(view, from) {
			record := r.table.Get(view, key)
			if record == nil {
				continue
			}
			due := r.due(record)
			if r.expect(due); due.After(now) || len(batch) == batchSize {
				break
			}
			batch = append(batch, record)
		}
		return batch
	})
	if err != nil && !handled {
		r.expect(time.Time{})
	}
	return handled, err
}

// handleUnderLease reads a batch and handles it while no other process does either.
func (r *Runner[T]) handleUnderLease(ctx context.Context, read func(storage.Reader) []*T) (handled bool, err error) {
	lease, err := r.DB.Lease(ctx, r.name)
	if err != nil {
		return false, err
	}
	defer lease.Release()
	var batch []*T
	err = r.DB.View(func(view storage.Reader) error {
		batch = read(view)
		return nil
	})
	if err != nil || len(batch) == 0 {
		return false, err
	}
	return true, r.handle(lease.Context, batch)
}

func (r *Runner[T]) takeRushed() []rush {
	r.mu.Lock()
	defer r.mu.Unlock()
	for priority, queue := range r.rushed {
		if n := min(len(queue), batchSize); n > 0 {
			r.rushed[priority] = queue[n:]
			return queue[:n]
		}
	}
	return nil
}

func (r *Runner[T]) handleRushed(ctx context.Context) (handled bool, err error) {
	rushed := r.takeRushed()
	if len(rushed) == 0 {
		return false, nil
	}
	r.turn.Lock()
	defer r.turn.Unlock()
	_, err = r.handleUnderLease(ctx, func(view storage.Reader) (batch []*T) {
		seen := map[string]bool{}
		for _, asked := range rushed {
			if record := r.table.Get(view, asked.key); record != nil && !seen[asked.key] && !r.due(record).IsZero() {
				batch, seen[asked.key] = append(batch, record), true
			}
		}
		return batch
	})
	for _, asked := range rushed {
		asked.done()
	}
	return true, err
}
