package idempotency_test

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/internal/idempotency"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory/memtest"
)

var now = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)

// draw is a write whose result shows how often it has been carried out.
func draw(t *testing.T, db memtest.DB, request idempotency.Request, failure error) (number uint64, err error) {
	err = db.Update(t.Context(), func(tx *storage.Tx) (err error) {
		number, _, err = idempotency.Once(tx, request, now, func() (uint64, error) { return storage.Sequence("test").Next(tx), failure })
		return err
	})
	return number, err
}

func TestARequestIsCarriedOutOnceForEachCallerAndID(t *testing.T) {
	db := memtest.Open(t)
	for i, c := range []struct {
		request idempotency.Request
		params  string
		failure error
		want    uint64
		refusal string
	}{
		{request: idempotency.Request{User: "ann", ID: "a"}, failure: errors.New("it failed"), refusal: "it failed"},
		{request: idempotency.Request{User: "ann", ID: "a"}, want: 1},
		{request: idempotency.Request{User: "ann", ID: "a"}, want: 1},
		{request: idempotency.Request{User: "bob", ID: "a"}, want: 2},
		{request: idempotency.Request{User: "ann", Actor: "admin", ID: "a"}, want: 3},
		{request: idempotency.Request{User: "ann"}, want: 4},
		{request: idempotency.Request{User: "ann"}, want: 5},
		{request: idempotency.Request{User: "ann", ID: "a"}, params: "other", refusal: "other parameters"},
		{request: idempotency.Request{User: "ann", ID: "a", Operation: "other"}, refusal: "already used for"},
	} {
		got, err := draw(t, db, c.request.WithParams(c.params), c.failure)
		if c.refusal == "" && (err != nil || got != c.want) || c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("request %d gave %d and %v, want %d and %q", i, got, err, c.want, c.refusal)
		}
	}
}

func TestAReceiptLastsADay(t *testing.T) {
	db, clock, request := memtest.Open(t), clockwork.NewFakeClockAt(now), idempotency.Request{User: "ann", ID: "a"}
	expiry := idempotency.ExpireReceipts(scheduler.Env{DB: db.DB, Clock: clock, Logger: slog.New(slog.DiscardHandler)})
	defer expiry.Close()
	_, err := draw(t, db, request, nil)
	db.Must(err)
	for _, kept := range []bool{true, false} {
		clock.Advance(idempotency.ReceiptLifetime - time.Second)
		_, err := expiry.CatchUp(t.Context())
		db.Must(err)
		db.Read(func(r storage.Reader) {
			if request.Done(r) != kept {
				t.Errorf("after %v, the receipt is kept: %v", clock.Since(now), !kept)
			}
		})
	}
}

func TestFreeingAnInstancesKeySparesOneThatHasGoneToAnother(t *testing.T) {
	db := memtest.Open(t)
	db.Write(func(tx *storage.Tx) {
		for i, key := range []string{"purged", "between", "reused"} {
			idempotency.RecordStart(tx, "ann", key, uint64(i+1))
		}
	})
	var keys idempotency.StartKeys
	db.Read(func(r storage.Reader) { keys = idempotency.StartKeysOf(r, []uint64{1, 3}) })
	db.Write(func(tx *storage.Tx) { idempotency.RecordStart(tx, "ann", "reused", 4) })
	db.Write(keys.Free)
	db.Read(func(r storage.Reader) {
		for key, want := range map[string]uint64{"purged": 0, "between": 2, "reused": 4} {
			if got := idempotency.StartedWith(r, "ann", key); got != want {
				t.Errorf("the key %q names instance %d, want %d", key, got, want)
			}
		}
	})
}
