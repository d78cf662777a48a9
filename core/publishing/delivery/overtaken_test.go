package delivery

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/badger"
)

// slowTarget takes every change, and has something happen meanwhile.
type slowTarget func()

func (meanwhile slowTarget) Apply(_ context.Context, changes []Change) []error {
	meanwhile()
	return make([]error, len(changes))
}

func TestADeliveryThatMayHaveBeenOvertakenLeavesItsPathInTheQueue(t *testing.T) {
	const path = "/content/site/news"
	queue := func(tx *storage.Tx) { live.Redeliver(tx, path, time.Unix(1, 0)) }
	for name, c := range map[string]struct {
		meanwhile  func(*storage.Tx)
		losesLease bool
		want       uint64 // the number of the delivery that waits
	}{
		"it is published again":      {queue, false, 2},
		"another server delivers it": {func(tx *storage.Tx) { live.Deliveries.Delete(tx, path) }, true, 1},
		"another server queues it":   {queue, true, 2},
	} {
		t.Run(name, func(t *testing.T) {
			db := openDB(t)
			var waiting *live.Delivery
			change := func(apply func(*storage.Tx)) {
				err := db.Update(t.Context(), func(tx *storage.Tx) error {
					apply(tx)
					waiting = live.Deliveries.Get(tx, path)
					return nil
				})
				if err != nil {
					t.Error(err)
				}
			}
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			p := publisher{
				Env:   scheduler.Env{DB: db, Clock: clockwork.NewFakeClock(), Logger: slog.New(slog.DiscardHandler)},
				queue: live.Deliveries, key: func(d *live.Delivery) string { return d.Path }, warned: new(time.Time),
				target: slowTarget(func() {
					if change(c.meanwhile); c.losesLease {
						cancel(storage.ErrLeaseLost)
					}
				}),
			}
			change(queue)
			if err := p.deliverAll(ctx, []*live.Delivery{waiting}); err != nil {
				t.Fatal(err)
			}
			if change(func(*storage.Tx) {}); waiting == nil || waiting.Number != c.want {
				t.Errorf("%+v waits, want number %d", waiting, c.want)
			}
		})
	}
}

func openDB(t *testing.T) *storage.DB {
	store, err := badger.Open(t.TempDir(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	db, err := storage.Open(store)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}
