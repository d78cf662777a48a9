package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/cron"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// MaxScheduledHits bounds what the query of a scheduled launcher may select.
const MaxScheduledHits = 100_000

var dueLaunchers = scheduler.Declare(Launchers, "scheduled launchers", func(l *Launcher) time.Time { return l.Next })

// checkSchedule calls check with each key that only a scheduled launcher has, or that it must not have.
func (l *Launcher) checkSchedule(check func(key string, err error)) {
	zone, err := cron.Zone(l.Timezone)
	check("timezone", err)
	_, err = cron.Parse(l.Schedule, cmp.Or(zone, time.UTC))
	check("schedule", err)
	_, err = query.Parse(query.Request{Statement: l.Query, Now: l.Saved})
	check("query", err)
	if l.Glob != "" || l.NodeType != "" || len(l.Conditions)+len(l.Exclude) > 0 {
		check("query", errors.New("a scheduled launcher selects by its query alone; remove glob, node_type, conditions and exclude"))
	}
}

// nextRun returns the first occurrence after a time, or the zero time for a launcher that reacts to changes.
func (l *Launcher) nextRun(after time.Time) time.Time {
	zone, _ := cron.Zone(l.Timezone) // nil if the name has left the zone database since it was checked
	schedule, err := cron.Parse(l.Schedule, cmp.Or(zone, time.UTC))
	if err != nil {
		return time.Time{}
	}
	return schedule.Next(after).UTC()
}

// selected returns the pages and assets that hold the query's hits, each once.
func (l *Launcher) selected(ctx context.Context, r storage.Reader, now time.Time) (payloads []string, err error) {
	parsed, err := query.Parse(query.Request{Statement: l.Query, Now: now})
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for hit, err := range repository.Select(ctx, r, parsed, query.Options{}) {
		if err != nil {
			return nil, err
		}
		if payload, _ := content.Split(hit); !seen[payload] {
			payloads, seen[payload] = append(payloads, payload), true
		}
		if len(payloads) > MaxScheduledHits {
			return nil, fault.Invalid.New("its query selects more than %d payloads; narrow it", MaxScheduledHits)
		}
	}
	return payloads, nil
}

// busyWith returns the instance that keeps the launcher from starting another on a payload, or nil: one that still
// runs, or one from the present occurrence, which is taken up again after a crash.
func (l *Launcher) busyWith(r storage.Reader, payload string) *flow.Instance {
	for _, i := range engine.OnDocument(r, payload) {
		if i.Launcher == l.ID && i.Parent == 0 && (i.Live() || !i.Started.Before(l.Next)) {
			return i
		}
	}
	return nil
}

func (l *Launcher) explainSchedule(ctx context.Context, r storage.Reader, payload string) (fires bool, reason string) {
	payloads, err := l.selected(ctx, r, l.Next)
	next := l.Next.Format(time.RFC3339)
	switch busy := l.busyWith(r, payload); {
	case err != nil:
		return false, err.Error()
	case !slices.Contains(payloads, payload):
		return false, fmt.Sprintf("at its next run, %s, its query would not select %s", next, payload)
	case busy != nil:
		return false, fmt.Sprintf("its query selects it, but its instance %d has not ended", busy.ID)
	}
	return true, fmt.Sprintf("it starts %s at its next run, %s", l.Model, next)
}

// timetable runs the scheduled launchers that are due.
type timetable struct {
	engine *engine.Engine
	site   Site
}

func (t timetable) runDue(ctx context.Context, due []*Launcher) error {
	for _, l := range due {
		run := Run{Time: t.engine.Clock.Now()}
		err := t.runOccurrence(ctx, l, &run)
		if ctx.Err() != nil || err != nil && fault.CodeOf(err) != fault.Invalid && fault.CodeOf(err) != fault.NotFound {
			return cmp.Or(err, ctx.Err()) // it stays due
		}
		if err != nil {
			run.Problem = err.Error()
			t.engine.Logger.Warn("a scheduled launcher failed", "launcher", l.ID, "error", err)
		}
		if err := t.finish(l, run); err != nil {
			return err
		}
	}
	return nil
}

func (t timetable) runOccurrence(ctx context.Context, l *Launcher, run *Run) error {
	const perCommit = 128
	if idle := t.site.Idle(l); idle != "" {
		run.Problem = idle
		return nil
	}
	var payloads []string
	var publishes bool
	err := t.engine.DB.View(func(r storage.Reader) error {
		version, err := t.engine.Launchable(r, l.Model)
		if err != nil { // or each payload would get a stale instance
			return err
		}
		publishes = version.Effects(t.engine.Models.Children(r)).Has(model.Publishes)
		payloads, err = l.selected(ctx, r, run.Time)
		payloads = slices.DeleteFunc(payloads, func(payload string) bool { return l.busyWith(r, payload) != nil })
		return err
	})
	for ; err == nil && ctx.Err() == nil && len(payloads) > 0; payloads = payloads[min(perCommit, len(payloads)):] {
		var started int
		err = t.engine.DoBehind(t.engine.Unattended, func(c *engine.Change) (err error) {
			started, err = launchAll(c, l, payloads[:min(perCommit, len(payloads))], publishes)
			return err
		})
		run.Started += started
	}
	return err
}

// launchAll leaves a page that is in review for the next time if the model publishes, or each of the two requests
// would hold the other back.
func launchAll(c *engine.Change, l *Launcher, payloads []string, publishes bool) (started int, _ error) {
	if current := Launchers.Get(c.Tx, l.ID); current == nil || !current.On() {
		return 0, nil // somebody has stopped it halfway
	}
	for _, payload := range payloads {
		root := repository.Node(c.Tx, payload)
		if root == nil {
			continue
		}
		edited := &engine.Edited{By: flow.Person{User: l.SavedBy}}
		if open := gate.OpenReviews(c.Tx, payload, gate.DocumentAt(c.Tx, payload)); publishes && len(open) > 0 {
			recordSkip(c, edited, l.ID, payload, "the page "+open[0].String())
			continue
		}
		launch := engine.Launch{Launcher: l.ID, Model: l.Model, Document: engine.EditedDocument{Path: payload, After: root}}
		if _, err := c.Launch(edited, launch); err != nil {
			return 0, err
		}
		started++
	}
	return started, nil
}

// finish moves on to the next occurrence. All that were missed count as the one that has run.
func (t timetable) finish(l *Launcher, run Run) error {
	return t.engine.DB.UpdateBehind(func(tx *storage.Tx) error {
		if current := Launchers.Get(tx, l.ID); current != nil && current.Next.Equal(l.Next) {
			ran := *current
			ran.Next, ran.Last = ran.nextRun(t.engine.Clock.Now()), run
			Launchers.Put(tx, &ran)
		}
		return nil
	})
}
