package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple receipt
//msgp:newtime
//msgp:timezone utc

// receipt is what a write gave, stored with it so that repeating its request is harmless.
type receipt struct {
	Key       string
	Operation string
	Result    []byte
	Expires   time.Time
	Params    []byte // their hash
}

var (
	receipts        = storage.NewTable("receipt", func(r *receipt) string { return r.Key })
	expiredReceipts = scheduler.Declare(receipts, "receipts", func(r *receipt) time.Time { return r.Expires })
)

// write makes a request's one change, and returns once it is on disk. If the request was carried out
// before, it returns what the change gave then; so that is stored for a day as JSON, and must be
// small and hold no secret.
func write[Result any](c *call, change func(*engine.Change) (Result, error)) (result Result, err error) {
	key, params := c.receiptKey(), c.hashParams()
	err = c.engine.Do(c.ctx, c.work, func(made *engine.Change) (err error) {
		if c.change = made; c.request.ID == "" {
			result, err = change(made)
			return err
		}
		if earlier := receipts.Get(made.Tx, key); earlier != nil {
			if c.repeated = true; earlier.Operation != c.request.Op.Name {
				return fault.Invalid.New("the request id %.80q was already used for %s", c.request.ID, earlier.Operation)
			} else if !bytes.Equal(earlier.Params, params) {
				return fault.Invalid.New("the request id %.80q was already used with other parameters, so nothing was done; use another", c.request.ID)
			}
			return json.Unmarshal(earlier.Result, &result)
		}
		if result, err = change(made); err != nil || c.ctx.Err() != nil { // its caller gave up during a long change
			return cmp.Or(err, c.ctx.Err())
		}
		encoded, err := json.Marshal(result)
		receipts.Put(made.Tx, &receipt{Key: key, Operation: c.request.Op.Name, Params: params, Result: encoded, Expires: made.Now.Add(text.Day)})
		return err
	})
	return result, err
}

func (c *call) hashParams() []byte {
	if c.request.ID == "" {
		return nil
	}
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(c.request.Params) // they travel as JSON
	return hash.Sum(nil)
}

func (c *call) receiptKey() string { return c.requestKey(c.request.ID) }

// requestKey keeps one caller's request ids apart from another's.
func (c *call) requestKey(id string) string { return storage.Fields(c.by.User, c.by.Actor) + id }

func (s *Service) forgetReceipts(_ context.Context, expired []*receipt) error {
	return s.engine.DoBehind(s.engine.Unattended, func(change *engine.Change) error {
		change.Tx.UseReserve()
		for _, r := range expired {
			receipts.Delete(change.Tx, r.Key)
		}
		return nil
	})
}
