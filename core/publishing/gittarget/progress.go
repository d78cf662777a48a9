package gittarget

import (
	"context"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple progress mark
//msgp:newtime
//msgp:timezone utc

// progress says how much of the log a branch has. The store and the branch cannot change in one
// transaction, so each push is noted before it is made, and the branch tells afterwards whether it arrived.
type progress struct {
	Key     string
	Since   time.Time // when the target was set up; older rows share its first commit
	Reached mark
	Pushes  []mark // whose outcome is not known
}

// mark says that a commit holds the log up to a row.
type mark struct {
	Row    uint64
	Commit string // "" before the first
}

// maxPushes is far more than can be under way. Older ones have failed.
const maxPushes = 16

// A backup leaves these out, since a branch may have moved on: after a restore it is given all that is published.
var progresses = storage.NewTable("git target", func(p *progress) string { return p.Key }).Local()

func (t *Target) key() string { return storage.Fields(t.Address.String(), t.Branch, t.From) }

// progress also answers for a target whose record a restore has taken away.
func (t *Target) progress(r storage.Reader) *progress {
	if stored := progresses.Get(r, t.key()); stored != nil {
		return stored
	}
	return &progress{Key: t.key(), Since: t.Clock.Now(), Reached: mark{Row: live.LastRow(r)}}
}

// register notes where a new target starts, and has it sent what is published already.
func (t *Target) register() error {
	var isKnown bool
	err := t.DB.View(func(r storage.Reader) error {
		isKnown = progresses.Get(r, t.key()) != nil
		return nil
	})
	if err != nil || isKnown {
		return err
	}
	return t.DB.Update(context.Background(), func(tx *storage.Tx) error {
		progresses.Put(tx, t.progress(tx))
		if published := live.PublishedWithin(tx, t.From); len(published) > 0 {
			live.Redeliver(tx, published[0], t.Clock.Now())
		}
		return nil
	})
}

// reachedOn returns the furthest mark on a branch. A branch that is new, or has been rewritten, has none.
func (p *progress) reachedOn(branch *git.Branch) (reached mark, isOnBranch bool) {
	marks := append([]mark{p.Reached}, p.Pushes...)
	var commits []git.ID
	for _, m := range marks {
		if id := git.ParseID(m.Commit); !id.IsZero() {
			commits = append(commits, id)
		}
	}
	held := branch.Holds(commits)
	reached = mark{Row: p.Reached.Row}
	for _, m := range marks {
		if slices.Contains(held, git.ParseID(m.Commit)) && m.Row >= reached.Row {
			reached, isOnBranch = m, true
		}
	}
	return reached, isOnBranch
}

// notePush fails if another server has got further since the push was planned.
func (t *Target) notePush(ctx context.Context, planned *progress, reached, push mark) error {
	return t.DB.Update(ctx, func(tx *storage.Tx) error {
		tx.UseReserve()
		next := *planned
		if stored := progresses.Get(tx, t.key()); stored != nil {
			next = *stored
		}
		if next.Reached != planned.Reached {
			return fault.Conflict.New("another server has pushed to %s meanwhile", t.Address)
		}
		if !slices.Contains(next.Pushes, push) {
			next.Pushes = append(slices.Clone(next.Pushes[max(0, len(next.Pushes)-maxPushes):]), push)
		}
		next.Reached = reached
		progresses.Put(tx, &next)
		return nil
	})
}

func (t *Target) noteReached(ctx context.Context, reached mark) error {
	return t.DB.Update(context.WithoutCancel(ctx), func(tx *storage.Tx) error {
		tx.UseReserve()
		stored := progresses.Get(tx, t.key())
		if stored == nil {
			stored = &progress{Key: t.key(), Since: t.Clock.Now()}
		}
		if stored.Reached.Row > reached.Row {
			return nil
		}
		further := slices.DeleteFunc(slices.Clone(stored.Pushes), func(m mark) bool { return m.Row <= reached.Row })
		progresses.Put(tx, &progress{Key: stored.Key, Since: stored.Since, Reached: reached, Pushes: further})
		return nil
	})
}
