package launcher

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple firing openReview skip
//msgp:newtime
//msgp:timezone utc

// Guards keep a launcher from starting a second instance for the same thing. The commit loop reads their
// records only by key, because a scan has to merge in all that the commit has written so far.

// firing records that a launcher has started an instance on a payload. It does not start another for the
// same origin, which is the outside change that a chain of workflows and their edits goes back to.
type firing struct {
	Origin            uint64
	Launcher, Payload string
	Instance          uint64
	Check             time.Time // when to check whether an instance of that origin still runs
}

// openReview lists a launcher's instances that wait for a person on a payload.
type openReview struct {
	Launcher, Payload string
	Instances         []uint64
}

// skip records why a launcher started nothing for the latest change that it matched, for `launcher explain`.
type skip struct {
	Launcher, Payload string
	Time              time.Time
	By, Reason        string
}

const (
	firingCheckInterval = text.Day
	skipRetention       = 7 * text.Day
)

var (
	firings = storage.NewTable("launcher firing", func(f *firing) string { return firingKey(f.Origin, f.Launcher, f.Payload) })
	reviews = storage.NewTable("launcher review", func(r *openReview) string { return storage.Fields(r.Launcher, r.Payload) })
	skips   = storage.NewTable("launcher restraint", (*skip).key)

	firingChecks = scheduler.Declare(firings, "launcher firings", func(f *firing) time.Time { return f.Check })
	oldSkips     = scheduler.Declare(skips, "launcher restraints", (*skip).expires)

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

func (r *openReview) String() string {
	return fmt.Sprintf("its instance %d still waits for a person", r.Instances[0])
}

// whyWait says why a launcher starts nothing on a payload for the time being, or is "". A review by the same
// model covers later edits. One by another model leaves the launch stale, and one such instance is enough.
func whyWait(r storage.Reader, launcher, modelID, payload string) string {
	if open := reviews.Get(r, storage.Fields(launcher, payload)); open != nil {
		return open.String()
	}
	holds := gate.OpenReviews(r, payload, gate.DocumentAt(r, payload))
	for _, hold := range holds {
		if hold.Model == model.CanonicalID(modelID) {
			return "the page " + hold.String() + ", which also covers later edits"
		}
	}
	if len(holds) == 0 {
		return ""
	}
	for _, i := range engine.OnDocument(r, payload) {
		if i.Launcher == launcher && i.State == flow.Stale {
			return fmt.Sprintf("the page %s, and its instance %d is stale already", holds[0], i.ID)
		}
	}
	return ""
}

func (r *skip) key() string        { return storage.Fields(r.Launcher, r.Payload) }
func (r *skip) expires() time.Time { return r.Time.Add(skipRetention) }

func recordSkip(c *engine.Change, edited *engine.Edited, launcher, payload, reason string) {
	skips.Put(c.Tx, &skip{Launcher: launcher, Payload: payload, Time: c.Now, By: edited.By.User, Reason: reason})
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
		open.Instances = slices.DeleteFunc(slices.Clone(open.Instances), func(id uint64) bool { return id == after.ID })
		if len(open.Instances) > 0 {
			reviews.Put(c.Tx, &open)
		} else {
			reviews.Delete(c.Tx, was)
		}
	}
	if is != "" {
		open := &openReview{Launcher: after.Launcher, Payload: after.Payload, Instances: []uint64{after.ID}}
		if others := reviews.Get(c.Tx, is); others != nil {
			open.Instances = slices.Concat(others.Instances, open.Instances)
		}
		reviews.Put(c.Tx, open)
	}
	return nil
}

func cleanupWorkers(e *engine.Engine) []scheduler.Worker {
	return []scheduler.Worker{firingChecks.Run(e.Env, inChange(e, checkFirings)), oldSkips.Run(e.Env, inChange(e, deleteOldSkips))}
}

func inChange[T any](e *engine.Engine, tidy func(*engine.Change, []*T)) func(context.Context, []*T) error {
	return func(_ context.Context, due []*T) error {
		return e.DoBehind(e.Unattended, func(c *engine.Change) error {
			tidy(c, due)
			return nil
		})
	}
}

// checkFirings deletes the firings whose origin has no running instance left, and so can cause no further edit.
func checkFirings(c *engine.Change, due []*firing) {
	alive := map[uint64]bool{}
	for _, f := range due {
		if _, known := alive[f.Origin]; !known {
			first := engine.Get(c.Tx, f.Origin)
			alive[f.Origin] = first != nil && first.Live() || liveByOrigin.First(c.Tx, storage.Ascending(f.Origin)) != nil
		}
		if alive[f.Origin] {
			kept := *f
			kept.Check = c.Now.Add(firingCheckInterval)
			firings.Put(c.Tx, &kept)
		} else {
			firings.Delete(c.Tx, firingKey(f.Origin, f.Launcher, f.Payload))
		}
	}
}

func deleteOldSkips(c *engine.Change, due []*skip) {
	for _, r := range due {
		if latest := skips.Get(c.Tx, r.key()); latest != nil && !latest.expires().After(c.Now) {
			skips.Delete(c.Tx, r.key())
		}
	}
}
