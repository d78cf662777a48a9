package launcher

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple firing review restraint
//msgp:newtime
//msgp:timezone utc

// A commit reads these records by key. A scan would cost as much as the commit has written so far.

// firing keeps a launcher from firing twice for one outside change and payload.
type firing struct {
	Origin            uint64
	Launcher, Payload string
	Instance          uint64
	Check             time.Time // when to see whether anything still descends from the origin
}

// review lists a launcher's instances that wait for a person on a payload.
type review struct {
	Launcher, Payload string
	Instances         []uint64
}

// restraint is the latest change of a payload that a launcher matched and yet let pass.
type restraint struct {
	Launcher, Payload string
	Time              time.Time
	By, Reason        string
}

const (
	firingCheck  = text.Day
	restraintAge = 7 * text.Day
)

var (
	firings    = storage.NewTable("launcher firing", func(f *firing) string { return firingKey(f.Origin, f.Launcher, f.Payload) })
	reviews    = storage.NewTable("launcher review", func(r *review) string { return storage.Fields(r.Launcher, r.Payload) })
	restraints = storage.NewTable("launcher restraint", (*restraint).key)

	firingChecks  = scheduler.Declare(firings, "launcher firings", func(f *firing) time.Time { return f.Check })
	oldRestraints = scheduler.Declare(restraints, "launcher restraints", (*restraint).expires)

	liveByOrigin = engine.Instances.Index("origin", func(i *flow.Instance, keys *storage.Keys) {
		if i.Origin != 0 && i.Live() {
			keys.Add(storage.Ascending(i.Origin))
		}
	})
)

func firingKey(origin uint64, launcher, payload string) string {
	return storage.Ascending(origin) + storage.Fields(launcher, payload)
}

func firingOf(r storage.Reader, origin uint64, launcher, payload string) *firing {
	if origin == 0 {
		return nil
	}
	return firings.Get(r, firingKey(origin, launcher, payload))
}

func (r *review) String() string {
	return fmt.Sprintf("its instance %d still waits for a person", r.Instances[0])
}

func (r *restraint) key() string        { return storage.Fields(r.Launcher, r.Payload) }
func (r *restraint) expires() time.Time { return r.Time.Add(restraintAge) }

func noteRestraint(c *engine.Change, edited *engine.Edited, launcher, payload, reason string) {
	restraints.Put(c.Tx, &restraint{Launcher: launcher, Payload: payload, Time: c.Now, By: edited.By.User, Reason: reason})
}

// reviewKey is "" unless an instance was launched and waits for a person.
func reviewKey(i *flow.Instance) string {
	if i == nil || i.Launcher == "" || i.State == flow.Stale || i.First(flow.ForTask) == nil {
		return ""
	}
	return storage.Fields(i.Launcher, i.Payload)
}

func trackReviews(c *engine.Change, before, after *flow.Instance) error {
	was, is := reviewKey(before), reviewKey(after)
	if was == is {
		return nil
	}
	if was != "" {
		open := *reviews.Get(c.Tx, was)
		if open.Instances = slices.DeleteFunc(slices.Clone(open.Instances), func(id uint64) bool { return id == after.ID }); len(open.Instances) > 0 {
			reviews.Put(c.Tx, &open)
		} else {
			reviews.Delete(c.Tx, was)
		}
	}
	if is != "" {
		open := &review{Launcher: after.Launcher, Payload: after.Payload, Instances: []uint64{after.ID}}
		if others := reviews.Get(c.Tx, is); others != nil {
			open.Instances = slices.Concat(others.Instances, open.Instances)
		}
		reviews.Put(c.Tx, open)
	}
	return nil
}

func chores(e *engine.Engine) []scheduler.Worker {
	return []scheduler.Worker{firingChecks.Run(e.Env, inChange(e, checkFirings)), oldRestraints.Run(e.Env, inChange(e, forgetRestraints))}
}

func inChange[T any](e *engine.Engine, tidy func(*engine.Change, []*T)) func(context.Context, []*T) error {
	return func(_ context.Context, due []*T) error {
		return e.DoBehind(e.Unattended, func(c *engine.Change) error {
			tidy(c, due)
			return nil
		})
	}
}

// checkFirings forgets those whose origin can cause no further change.
func checkFirings(c *engine.Change, due []*firing) {
	alive := map[uint64]bool{}
	for _, f := range due {
		if _, known := alive[f.Origin]; !known {
			first := engine.Get(c.Tx, f.Origin)
			alive[f.Origin] = first != nil && first.Live() || liveByOrigin.First(c.Tx, storage.Ascending(f.Origin)) != nil
		}
		if alive[f.Origin] {
			kept := *f
			kept.Check = c.Now.Add(firingCheck)
			firings.Put(c.Tx, &kept)
		} else {
			firings.Delete(c.Tx, firingKey(f.Origin, f.Launcher, f.Payload))
		}
	}
}

func forgetRestraints(c *engine.Change, due []*restraint) {
	for _, r := range due {
		if latest := restraints.Get(c.Tx, r.key()); latest != nil && !latest.expires().After(c.Now) {
			restraints.Delete(c.Tx, r.key())
		}
	}
}
