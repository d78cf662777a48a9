// Package idempotency makes it harmless to ask for something twice. A receipt answers a repeated request
// with the first one's result, and a start key answers a repeated start with the first instance.
package idempotency

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple receipt
//msgp:ignore Request
//msgp:newtime
//msgp:timezone utc

// ReceiptLifetime is how long a request can be repeated.
const ReceiptLifetime = text.Day

// receipt is a request's result. It commits together with the request's change.
type receipt struct {
	Key        string
	Operation  string
	Result     []byte // JSON
	Expires    time.Time
	ParamsHash []byte
}

var (
	receipts        = storage.NewTable("receipt", func(r *receipt) string { return r.Key })
	expiredReceipts = scheduler.Declare(receipts, "receipts", func(r *receipt) time.Time { return r.Expires })
)

// Request is a write as its sender has identified it. One without an ID gets no receipt.
type Request struct {
	User, Actor string // each pair has ids of its own
	ID          string
	Operation   string
	paramsHash  []byte
}

// WithParams adds the parameters, which a repeat must match. It hashes them, so call it outside the commit loop.
func (q Request) WithParams(params any) Request {
	if q.ID != "" {
		hash := sha256.New()
		_ = json.NewEncoder(hash).Encode(params) // they travel as JSON, so they encode
		q.paramsHash = hash.Sum(nil)
	}
	return q
}

// Part returns a request of its own for a numbered part of this one.
func (q Request) Part(number int) Request {
	if q.ID != "" {
		q.ID += "\n" + strconv.Itoa(number) // no sender's id has a line break
	}
	return q
}

// Key identifies the request among everyone's.
func (q Request) Key() string { return storage.Fields(q.User, q.Actor) + q.ID }

// Done reports whether a request with this id has been carried out.
func (q Request) Done(r storage.Reader) bool { return receipts.Get(r, q.Key()) != nil }

// Once calls change and keeps its result, unless the request is a repeat. It then returns the kept result.
func Once[Result any](tx *storage.Tx, q Request, now time.Time, change func() (Result, error)) (result Result, repeated bool, err error) {
	if q.ID == "" {
		result, err = change()
		return result, false, err
	}
	if earlier := receipts.Get(tx, q.Key()); earlier != nil {
		switch {
		case earlier.Operation != q.Operation:
			err = fault.Invalid.New("the request id %.80q was already used for %s", q.ID, earlier.Operation)
		case !bytes.Equal(earlier.ParamsHash, q.paramsHash):
			err = fault.Invalid.New("the request id %.80q was already used with other parameters, so nothing was done; use another", q.ID)
		default:
			err = json.Unmarshal(earlier.Result, &result)
		}
		return result, true, err
	}
	result, err = change()
	if err != nil {
		return result, false, err
	}
	encoded, err := json.Marshal(result)
	receipts.Put(tx, &receipt{Key: q.Key(), Operation: q.Operation, ParamsHash: q.paramsHash, Result: encoded, Expires: now.Add(ReceiptLifetime)})
	return result, false, err
}

// ExpireReceipts starts the worker that deletes receipts at the end of their lifetime.
func ExpireReceipts(env scheduler.Env) scheduler.Worker {
	return expiredReceipts.Run(env, func(_ context.Context, expired []*receipt) error {
		return env.DB.UpdateBehind(func(tx *storage.Tx) error {
			tx.UseReserve()
			for _, r := range expired {
				receipts.Delete(tx, r.Key)
			}
			return nil
		})
	})
}
