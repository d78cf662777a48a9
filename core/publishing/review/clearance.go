package review

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
)

// Clearance allows one change of what is public. The zero value allows nothing.
type Clearance struct {
	manifest *manifest.Manifest
	deferred []manifest.Entry
	grounds  Grounds
	authors  map[string]Authorship
	schedule *Schedule
}

// Entries returns what may take effect now.
func (c Clearance) Entries() []manifest.Entry {
	if c.manifest == nil {
		return nil
	}
	return slices.Clone(c.manifest.Entries)
}

// Deferred returns what is cleared, but has to wait for its onTime.
func (c Clearance) Deferred() []manifest.Entry { return c.deferred }

// LeftOut returns what was to go along, and may not.
func (c Clearance) LeftOut() []manifest.Omission { return c.manifest.LeftOut }

// Grounds returns why the change is allowed.
func (c Clearance) Grounds() Grounds { return c.grounds }

// Authors returns who wrote what goes live at a path.
func (c Clearance) Authors(path string) Authorship { return c.authors[path] }

// Schedule returns the schedule that has come due, or nil.
func (c Clearance) Schedule() *Schedule { return c.schedule }

// Clear decides a case. Besides plain faults it returns Outdated, Refusal and Lapsed, to each of
// which a workflow has an answer of its own.
func Clear(c Case) (Clearance, error) {
	if err := c.checkRefusals(); err != nil {
		return Clearance{}, err
	}
	if err := c.CheckSchedule(); err != nil {
		return Clearance{}, err
	}
	c.Manifest = Screen(c)
	grounds, err := c.checkApprovals()
	if err != nil {
		return Clearance{}, err
	}
	if err := cmp.Or(c.checkRights(), c.checkHolds(grounds.Cause == ByReview)); err != nil {
		return Clearance{}, err
	}
	now, deferred := c.honourTimes()
	return Clearance{manifest: now, deferred: deferred, grounds: grounds, authors: c.Authors, schedule: c.Schedule}, nil
}

// ClearDeferred decides on entries that were cleared on some grounds, and have waited for their
// onTime. Only a protection, and what has happened since, can stop them.
func ClearDeferred(c Case, grounds Grounds) (Clearance, error) {
	c.NeedPublish = func(string) error { return nil }
	c.Holds = c.holdsBut(func(h Hold) bool {
		if h.Kind == Protected {
			return grounds.Origin.Override != ""
		}
		return !h.Time.After(c.Schedule.Made)
	})
	c.Origin.Override = ""
	clearance, err := Clear(c)
	clearance.grounds = grounds
	return clearance, err
}

// ClearRollback decides on entries that bring back what was live before. They were cleared once, so they
// need no approval, but rights and holds count.
func ClearRollback(c Case) (Clearance, error) {
	clearance, err := Clear(c)
	clearance.grounds.Cause = ByRollback
	return clearance, err
}

// ClearExpiry allows the withdrawal of the page, first in the case's manifest, whose offTime has come. That time
// was cleared with the revision that holds it, by the case's origin. So nothing stands in its way, but a part
// with a protection of its own stays unless that origin passes it.
func ClearExpiry(c Case, offTime time.Time) Clearance {
	page := c.Manifest.Entries[0].Path
	c.Holds = c.holdsBut(func(h Hold) bool { return content.Within(page, h.Path) })
	withdrawals := c.Manifest.Without(func(entry manifest.Entry) string {
		if entry.Action != manifest.Withdraw {
			return "an offTime publishes nothing"
		}
		return c.protectionOf(entry)
	})
	return Clearance{manifest: withdrawals, grounds: Grounds{Cause: ByOffTime}, schedule: &Schedule{Due: offTime}}
}

// Screen returns a case's manifest without what may not go along. Tasks show this, so that they
// promise no more than Clear allows.
func Screen(c Case) *manifest.Manifest {
	tied, removed := c.tiedToProtected(), map[string]bool{}
	return c.Manifest.Without(func(entry manifest.Entry) string {
		if entry.Reason == manifest.Removed || entry.Reason == manifest.Unused || removed[entry.With] {
			removed[entry.Path] = true
			if event := c.correction(entry); event != nil && c.Schedule.Pinned {
				return event.String()
			}
		}
		if !entry.GoesAlong() || entry.Action == manifest.Publish && entry.Unchanged {
			return ""
		}
		if tied[entry.Path] && entry.Action == manifest.Publish && (c.Origin.Override == "" || entry.Reason != manifest.Part) {
			return "cannot give up its old address, which is protected"
		}
		return c.whyLeftOut(entry)
	})
}

// whyLeftOut says what stands in the way of an entry that only goes along, or is "".
func (c Case) whyLeftOut(entry manifest.Entry) string {
	if entry.Action == manifest.Withdraw && c.NeedPublish != nil && c.NeedPublish(entry.Path) != nil {
		return "is outside the step's rights"
	}
	if entry.Reason == manifest.Unused && !c.wasShown(entry) {
		return "was still in use when this was approved"
	}
	if event := c.overtaking(entry); event != nil {
		return event.String()
	}
	for _, hold := range c.Holds[entry.Path] {
		// An override is for the payload. It passes nothing that an author can link to, and no refused part.
		overridden := hold.Kind == Protected && c.Origin.Override != "" && (entry.Reason == manifest.Part || entry.Action == manifest.Withdraw)
		if c.binds(hold, entry) && !overridden {
			return hold.describeFor(entry.Path)
		}
	}
	return ""
}

// tiedToProtected returns the publications that would withdraw an old address, which is protected from this request.
func (c Case) tiedToProtected() (tied map[string]bool) {
	for _, entry := range c.Manifest.Entries {
		isProtected := func(hold Hold) bool { return hold.Kind == Protected && c.binds(hold, entry) }
		if entry.Reason == manifest.Moved && slices.ContainsFunc(c.Holds[entry.Path], isProtected) {
			if tied == nil {
				tied = map[string]bool{}
			}
			tied[entry.With] = true
		}
	}
	return tied
}

func (c Case) checkRights() error {
	for _, entry := range c.Manifest.Entries {
		if entry.IsIdle() {
			continue
		}
		err := c.NeedPublish(entry.Path)
		if err != nil && entry.Reason == manifest.Moved {
			return fmt.Errorf("%s is still published where it was before a move: %w", entry.With, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}
