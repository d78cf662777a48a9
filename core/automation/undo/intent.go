package undo

import (
	"context"
	"fmt"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/site/revert"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Intent Request
//msgp:newtime
//msgp:timezone utc

// Intent is an undo or a restore that has begun and not ended, with all that it takes to go on with it.
type Intent struct {
	Request Request
	Began   time.Time
	Claim   storage.Claim
	Resumed bool // an earlier attempt was cut short

	Goal revert.Goal // of a restore

	Undoes   uint64 // the run that an undo takes back
	Override string // see review.Origin
	Run      uint64 // the record of the undo, once it has one
}

// Request is who has asked for a job, and how. Whoever finishes the job stores the answer under its ID.
type Request struct {
	User, Actor, ID string
	Params          string // JSON
}

var (
	intents = storage.NewTable("undo intent", (*Intent).key)

	// Unfinished has every intent, also those that are being worked. See Resume.
	Unfinished = scheduler.Declare(intents, "undos and restores", func(i *Intent) time.Time { return i.Began })
)

// key is the same for two jobs of which the later one takes the place of the earlier.
func (i *Intent) key() string { return fmt.Sprint(i.Undoes, i.Goal.Tree, " ", i.Goal.Path) }

// IntentOf returns the intent that an earlier attempt at a request has stored, or nil.
func IntentOf(r storage.Reader, request Request) *Intent {
	for _, intent := range intents.Scan(r, storage.Range{}) {
		if request.ID != "" && intent.Request == request {
			return intent
		}
	}
	return nil
}

// Begin stores an intent, once no other job with the same subject is under way. The caller calls release when
// it stops working, and before that End if nothing is left to do.
func Begin(ctx context.Context, db *storage.DB, wanted Intent) (held *Intent, release func(), err error) {
	return hold(ctx, db, wanted.key(), func(tx *storage.Tx, stored *Intent) *Intent {
		next := wanted
		if stored != nil && stored.Request.User == next.Request.User && stored.Request.Actor == next.Request.Actor {
			next.Run, next.Resumed = stored.Run, next.Request.ID != "" && stored.Request == next.Request
		}
		for key, other := range intents.Scan(tx, storage.Range{}) {
			if next.Undoes != 0 && other.Run == next.Undoes { // an undo that is taken back is not to go on
				intents.Delete(tx, key)
			}
		}
		return &next
	})
}

// Resume waits until nobody works on an intent any more. It is then Begin, or gives nil if the job has ended.
func Resume(ctx context.Context, db *storage.DB, intent *Intent) (held *Intent, release func(), err error) {
	return hold(ctx, db, intent.key(), func(_ *storage.Tx, stored *Intent) *Intent {
		if stored == nil {
			return nil
		}
		next := *stored
		next.Resumed = true
		return &next
	})
}

func hold(ctx context.Context, db *storage.DB, key string, choose func(tx *storage.Tx, stored *Intent) *Intent) (held *Intent, release func(), err error) {
	claim, release := db.Claim()
	err = db.Update(ctx, func(tx *storage.Tx) error {
		stored := intents.Get(tx, key)
		if stored != nil && !db.Abandoned(stored.Claim) {
			tx.Postpone()
			return nil
		}
		held = choose(tx, stored)
		if held != nil {
			held.Claim = claim
			intents.Put(tx, held)
		}
		return nil
	})
	return held, release, err
}

// End deletes the intent, unless another process has taken it over.
func (i *Intent) End(db *storage.DB) error {
	return db.Update(context.Background(), func(tx *storage.Tx) error {
		tx.UseReserve()
		if stored := intents.Get(tx, i.key()); stored != nil && stored.Claim == i.Claim {
			intents.Delete(tx, i.key())
		}
		return nil
	})
}

func (i *Intent) noteRun(tx *storage.Tx, run uint64) {
	noted := *i
	noted.Run = run
	intents.Put(tx, &noted)
}
