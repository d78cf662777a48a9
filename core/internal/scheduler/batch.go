package scheduler

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

// CatchUp handles one batch of what is due now, and reports whether there was any.
func (p *Processor[T]) CatchUp(ctx context.Context) (handled bool, err error) {
	p.handling.Lock()
	defer p.handling.Unlock()
	now := p.Clock.Now()
	p.mu.Lock()
	from, idle := p.earliest, p.empty || p.earliest.After(now)
	if !idle {
		p.empty = true // until the scan below, or a commit, finds the next record
	}
	p.mu.Unlock()
	if idle {
		return false, nil
	}

	handled, err = p.handleUnderLease(ctx, func(view storage.Reader) (batch []*T) {
		for key := range p.entries(view, from) {
			record := p.table.Get(view, key)
			if record == nil {
				continue
			}
			due := p.due(record)
			p.expect(due)
			if due.After(now) || len(batch) == batchSize {
				break
			}
			batch = append(batch, record)
		}
		return batch
	})
	if err != nil && !handled {
		p.expect(time.Time{}) // the scan failed, so anything may be due
	}
	return handled, err
}

// handleUnderLease reads a batch and handles it while no other process does either.
func (p *Processor[T]) handleUnderLease(ctx context.Context, read func(storage.Reader) []*T) (handled bool, err error) {
	defer fault.Recover(p.Logger, p.name, &err)
	lease, err := p.DB.Lease(ctx, p.name)
	if err != nil {
		return false, err
	}
	defer lease.Release()
	var batch []*T
	err = p.DB.View(func(view storage.Reader) error {
		batch = read(view)
		return nil
	})
	if err != nil || len(batch) == 0 {
		return false, err
	}
	return true, p.handleApart(lease.Context, batch)
}

// handleApart hands over a batch whole, unless the last one panicked. Then it hands over one record at
// a time, so that the record which causes the panic holds up no other.
func (p *Processor[T]) handleApart(ctx context.Context, batch []*T) error {
	size := len(batch)
	if p.panicked {
		size = 1
	}
	var failures []error
	for some := range slices.Chunk(batch, size) {
		failures = append(failures, p.handleContained(ctx, some))
	}
	err := errors.Join(failures...)
	p.panicked = fault.IsPanic(err)
	return err
}

func (p *Processor[T]) handleContained(ctx context.Context, batch []*T) (err error) {
	defer fault.Recover(p.Logger, p.name, &err)
	return p.handle(ctx, batch)
}

func (p *Processor[T]) takeRushed() []rush {
	p.mu.Lock()
	defer p.mu.Unlock()
	for priority, waiting := range p.rushed {
		if n := min(len(waiting), batchSize); n > 0 {
			p.rushed[priority] = waiting[n:]
			return waiting[:n]
		}
	}
	return nil
}

func (p *Processor[T]) handleRushed(ctx context.Context) (handled bool, err error) {
	rushed := p.takeRushed()
	if len(rushed) == 0 {
		return false, nil
	}
	p.handling.Lock()
	defer p.handling.Unlock()
	_, err = p.handleUnderLease(ctx, func(view storage.Reader) (batch []*T) {
		seen := map[string]bool{}
		for _, asked := range rushed {
			if record := p.table.Get(view, asked.key); record != nil && !seen[asked.key] && !p.due(record).IsZero() {
				batch = append(batch, record)
				seen[asked.key] = true
			}
		}
		return batch
	})
	for _, asked := range rushed {
		asked.done()
	}
	return true, err
}
