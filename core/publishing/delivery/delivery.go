// Package delivery works off the outbox of deliveries: it makes each target match what is published.
package delivery

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Target is where published content goes. Its methods are safe to repeat, and are called
// concurrently only for different paths.
type Target interface {
	Put(ctx context.Context, path string, document *content.Node) error
	Remove(ctx context.Context, path string) error
	// A site's page or asset is one file under its own name, without JSON.
	PutFile(ctx context.Context, file string, document *content.Node) error
	RemoveFile(ctx context.Context, file string) error
}

const concurrency = 8

type publisher struct {
	scheduler.Setting
	target Target // nil for the first stage on a shared store, which only passes deliveries on
	queue  *storage.Table[live.Delivery]
	key    func(*live.Delivery) string
	onward []string // the other targets that this process delivers to
}

func (p publisher) deliverAll(ctx context.Context, deliveries []*live.Delivery) error {
	if err := p.DB.Room(); err != nil {
		return err
	}
	failures := p.attempt(ctx, deliveries)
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
	failures := make([]error, len(deliveries))
	if p.target == nil {
		return failures
	}
	// Removals come first, since a new file may need the place of an old one.
	for _, stage := range []func(context.Context, *live.Delivery) error{p.clear, p.send} {
		var group errgroup.Group
		group.SetLimit(concurrency)
		for i, delivery := range deliveries {
			group.Go(func() error {
				if failures[i] == nil {
					failures[i] = stage(ctx, delivery)
				}
				return nil
			})
		}
		_ = group.Wait() // the errors are in failures
	}
	return failures
}

// clear removes the files that a path had, and has no longer.
func (p publisher) clear(ctx context.Context, delivery *live.Delivery) error {
	path, hasJSON := delivery.Path, delivery.Former.JSON
	var files []string
	err := p.DB.View(func(r storage.Reader) error {
		var present string
		if publication := live.Publications.Get(r, path); publication != nil {
			var inSite bool
			present, inSite = publication.Root.SiteFile(path)
			hasJSON = hasJSON && inSite
		}
		name := live.FileName(path)
		hasJSON = hasJSON && !isInsideFile(r, path) && !live.TakenOver(r, path, name, name+".json")
		files = slices.DeleteFunc(slices.Clone(delivery.Former.SiteFiles), func(file string) bool {
			return file == present || live.TakenOver(r, path, file)
		})
		return nil
	})
	if err == nil && hasJSON {
		err = p.target.Remove(ctx, path)
	}
	for _, file := range files {
		err = cmp.Or(err, p.target.RemoveFile(ctx, file))
	}
	return err
}

// send gives the target what is published at a path, if anything.
func (p publisher) send(ctx context.Context, delivery *live.Delivery) error {
	var publication *live.Publication
	err := p.DB.View(func(r storage.Reader) error {
		if !isInsideFile(r, delivery.Path) {
			publication = live.Publications.Get(r, delivery.Path)
		}
		return nil
	})
	if err != nil || publication == nil {
		return err
	}
	switch file, inSite := publication.Root.SiteFile(delivery.Path); {
	case !inSite:
		return p.target.Put(ctx, delivery.Path, publication.Root)
	case file == "":
		return nil
	default:
		return p.target.PutFile(ctx, file, publication.Root)
	}
}

// isInsideFile reports whether path is a part of an asset, such as one page of a PDF. A target has
// the asset's bytes at that place, and nothing below.
func isInsideFile(r storage.Reader, path string) bool {
	for ; path != "/"; path = content.Parent(path) {
		above := live.Publications.Get(r, content.Parent(path))
		if above == nil {
			continue
		}
		if _, _, isFile := above.Root.File(); isFile {
			return true
		}
	}
	return false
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
	delivery.Problem, delivery.Due = failure.Error(), now.Add(scheduler.Backoff(delivery.Attempts))
	p.queue.Put(tx, &delivery)
	tx.After(func() {
		p.Logger.Warn("delivery failed", "target", delivery.Target, "path", delivery.Path, "error", failure)
	})
}
