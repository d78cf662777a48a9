package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// RushRelease has what is due of a release's job done as a part of this change's work.
func (c *Change) RushRelease(name string) {
	if storage.IsDraft(c.Tx) {
		return
	}
	e, group := c.engine, c.WorkGroup
	e.releaseGroups.Store(name, group) // before the commit, at which the schedule may take the job up by itself
	c.Tx.After(func() {
		group.Hold()
		e.releases.Rush(name, c.priority, func() {
			e.releaseGroups.CompareAndDelete(name, group)
			group.Release()
		})
	})
}

// advanceReleases takes each release as far as it can go now.
func (e *Engine) advanceReleases(ctx context.Context, due []*release.Release) error {
	for _, r := range slices.SortedStableFunc(slices.Values(due), release.InTurn) {
		group := e.Unattended
		waiting, rushed := e.releaseGroups.Load(r.Name)
		if rushed {
			group = waiting.(*WorkGroup)
		}
		for next := release.MoreSteps; next != release.Nothing && ctx.Err() == nil; {
			var err error
			if next, err = e.stepRelease(group, r.Name, next); err != nil {
				if rushed {
					group.Interrupt(err)
				}
				return err
			}
		}
	}
	return nil
}

// stepRelease makes one commit of a release's job. It returns an error only if the store has failed.
func (e *Engine) stepRelease(group *WorkGroup, name string, needed release.Next) (next release.Next, err error) {
	var undo *release.Undo
	if needed == release.APlan {
		err = e.DB.View(func(r storage.Reader) (err error) {
			due := release.Get(r, name)
			undo, err = due.PlanUndo(r, due.Job.Kind)
			return err
		})
	}
	if err == nil {
		err = e.DoBehind(group, func(c *Change) (err error) {
			if undo != nil {
				undo.Keep(c.Tx)
			}
			next, err = c.advanceRelease(name)
			return err
		})
	}
	if code := fault.CodeOf(err); err == nil || code == fault.Internal || code == fault.Unavailable {
		return next, err
	}
	why := err
	return release.MoreSteps, e.DoBehind(group, func(c *Change) error {
		notices := release.Fail(c.Gate(), name, why)
		if len(notices) > 0 && group != e.Unattended {
			c.Tx.After(func() { group.Interrupt(fmt.Errorf("%s: %w", notices[0].Subject, why)) })
		}
		c.TellOwners(notices)
		return nil
	})
}

// advanceRelease is release.Advance, and tells the hooks if that has shown a staged release.
func (c *Change) advanceRelease(name string) (release.Next, error) {
	before := release.Get(c.Tx, name)
	next, err := release.Advance(c.Gate(), name)
	if err != nil || before == nil || before.State == release.Live || c.hooks.StagedLive == nil {
		return next, err
	}
	if after := release.Get(c.Tx, name); after.State == release.Live && after.Untidy && !before.Untidy {
		c.hooks.StagedLive(c, name, *after.Grounds)
	}
	return next, nil
}

// TellOwners mails the owners of releases, as far as they can be mailed.
func (c *Change) TellOwners(notices []release.Notice) {
	for _, notice := range notices {
		c.Tx.After(func() { c.engine.Logger.Warn(notice.Subject, "why", notice.Detail) })
		for _, name := range notice.To {
			owner := access.Identify(c.Tx, name)
			if owner == nil || c.hooks.Mail == nil {
				continue
			}
			paragraphs := []string{notice.Text}
			if release.Get(c.Tx, notice.Release).Need(c.Tx, owner, access.Read) == nil {
				paragraphs = append(paragraphs, notice.Detail+".")
			}
			paragraphs = append(paragraphs, fmt.Sprintf("`wftui release show %q` has the present state.\n", notice.Release))
			mail := step.Mail{To: []string{name}, Subject: notice.Subject, Text: strings.Join(paragraphs, "\n\n")}
			about := &flow.Instance{Initiator: flow.Person{User: name}, Payload: model.ReleasePayload(notice.Release)}
			_ = c.Tx.Try(func() error { return c.hooks.Mail(c, about, mail) }) // they may have no address
		}
	}
}

// warnReleases tells the owners of the releases that hold a path of a conflict there, if there now is one.
func (c *Change) warnReleases(path string, changedInPublic bool) {
	if !storage.IsDraft(c.Tx) {
		c.TellOwners(release.Hear(c.Gate(), path, changedInPublic))
	}
}

// RefreshRelease draws a release up again beside the commit loop, and stores that if it differs.
func (e *Engine) RefreshRelease(ctx context.Context, name string) error {
	var drawing *release.Drawing
	err := e.DB.View(func(from storage.Reader) error {
		r := release.Get(from, name)
		if r == nil || r.IsFixed() {
			return nil
		}
		drawn, err := r.Draw(from)
		if err == nil && !drawn.Same(r.Drawing(from)) {
			drawing = drawn
		}
		return err
	})
	if err != nil || drawing == nil {
		return err
	}
	const holdsAtOnce = 1000
	for entries := drawing.Manifest.Entries; len(entries) > holdsAtOnce && err == nil; entries = entries[holdsAtOnce:] {
		err = e.DB.Update(ctx, func(tx *storage.Tx) error {
			release.Hold(tx, entries[:holdsAtOnce])
			return nil
		})
	}
	if err != nil {
		return err
	}
	return e.DB.Update(ctx, func(tx *storage.Tx) error {
		release.Get(tx, name).Store(tx, drawing)
		return nil
	})
}

// Reschedule moves the time that a request waits for.
func (c *Change) Reschedule(id uint64, by flow.Person, due time.Time) error {
	for _, instance := range Lineage(c.Tx, id) {
		if err := c.control(instance.ID, flow.Reschedule{By: by, Due: due}); err != nil {
			return err
		}
	}
	return nil
}

// Terminate ends an instance, unless it has ended or been purged.
func (c *Change) Terminate(id uint64, by flow.Person, reason string) error {
	return c.control(id, flow.Terminate{By: by, Reason: reason})
}
