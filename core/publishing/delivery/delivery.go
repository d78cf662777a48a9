// Package delivery works off the queue of deliveries: it makes each target match what is published.
package delivery

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

type publisher struct {
	scheduler.Env
	target Target // nil for the first stage on a shared store, which only passes deliveries on
	queue  *storage.Table[live.Delivery]
	key    func(*live.Delivery) string
	byRank *storage.Index[live.Delivery]
	form   public.Form
	warned *time.Time // when a failure was last logged
	onward []string   // the other targets that this process delivers to
}

func (p publisher) deliverAll(ctx context.Context, deliveries []*live.Delivery) error {
	if err := p.DB.Room(); err != nil {
		return err
	}
	failures := p.attemptInOrder(ctx, deliveries)
	p.warn(deliveries, failures)
	now := p.Clock.Now()
	return p.DB.Update(context.WithoutCancel(ctx), func(tx *storage.Tx) error {
		tx.UseReserve()
		lanes := p.lanes(tx)
		for i, delivery := range deliveries {
			if errors.Is(context.Cause(ctx), storage.ErrLeaseLost) {
				p.repeat(tx, delivery)
			} else {
				p.record(tx, *delivery, lanes, failures[i], now)
			}
		}
		return nil
	})
}

func (p publisher) attempt(ctx context.Context, deliveries []*live.Delivery) []error {
	if p.target == nil {
		return make([]error, len(deliveries))
	}
	changes := make([]Change, len(deliveries))
	err := p.DB.View(func(r storage.Reader) error {
		for i, delivery := range deliveries {
			changes[i] = p.changeFor(r, delivery)
		}
		return nil
	})
	if err != nil {
		return slices.Repeat([]error{err}, len(deliveries))
	}
	return p.target.Apply(ctx, changes)
}

// changeFor returns what takes a target from how a path was published to how it is now.
func (p publisher) changeFor(r storage.Reader, delivery *live.Delivery) Change {
	path := delivery.Path
	change := Change{Path: path}
	var siteFile string
	if publication := live.Publications.Get(r, path); publication != nil {
		siteFile = publication.SiteFile
		if !live.IsInsideFile(r, path) {
			change.Files = p.filesOf(r, publication)
			change.IsDocument = !publication.InSite && len(change.Files) > 0
		}
	}
	if name := public.FileName(path); delivery.Former.JSON && !change.IsDocument {
		change.RemoveDocument = !live.TakenOver(r, path, name, name+".json")
	}
	for _, file := range delivery.Former.SiteFiles {
		if file != siteFile && !live.TakenOver(r, path, file) {
			change.RemoveFiles = append(change.RemoveFiles, file)
		}
	}
	return change
}

// filesOf returns a file that cannot be opened if the revision is gone, so that only its own delivery fails.
func (p publisher) filesOf(r storage.Reader, publication *live.Publication) []public.File {
	if document := history.ReadLazily(r, publication.Ref); document != nil {
		return p.form.Files(publication.Path, document)
	}
	return []public.File{{Name: publication.Path, Open: func() (public.Body, error) {
		return public.Body{}, errors.New("the published revision is missing from the store")
	}}}
}

// warn logs a target's failures once, and again only when it has worked in between or an hour has passed.
func (p publisher) warn(deliveries []*live.Delivery, failures []error) {
	failed := slices.IndexFunc(failures, func(err error) bool { return err != nil })
	switch now := p.Clock.Now(); {
	case failed < 0:
		*p.warned = time.Time{}
	case now.Sub(*p.warned) >= time.Hour:
		*p.warned = now
		p.Logger.Warn("delivery failed; `wftui status` counts what waits", "target", deliveries[failed].Target, "path", deliveries[failed].Path, "error", failures[failed])
	}
}

// repeat queues a delivery again: made late, it may have overwritten a newer one from another server.
func (p publisher) repeat(tx *storage.Tx, delivery *live.Delivery) {
	if p.queue.Get(tx, p.key(delivery)) == nil {
		again := *delivery
		again.Former.JSON = true // it may have been withdrawn since
		p.queue.Put(tx, &again)
	}
}

func (p publisher) record(tx *storage.Tx, delivery live.Delivery, lanes []string, failure error, now time.Time) {
	if current := p.queue.Get(tx, p.key(&delivery)); current == nil || current.Number != delivery.Number {
		return // published again meanwhile, which is delivered in its turn
	}
	for _, target := range lanes {
		if delivery.Attempts == 0 {
			next := &live.Delivery{Target: target, Path: delivery.Path, Number: delivery.Number, Due: delivery.Due, Former: delivery.Former}
			next.Release, next.Rank = delivery.Release, delivery.Rank
			if waiting := remoteDeliveries.Get(tx, remoteKey(next)); waiting != nil {
				next.Former = next.Former.And(waiting.Former)
			}
			remoteDeliveries.Put(tx, next)
		}
	}
	if failure == nil {
		p.queue.Delete(tx, p.key(&delivery))
		return
	}
	delivery.Attempts++
	delivery.Problem, delivery.Due = failure.Error(), delivery.DueAt(now.Add(scheduler.Backoff(delivery.Attempts)))
	p.queue.Put(tx, &delivery)
}
