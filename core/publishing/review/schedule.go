package review

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
)

// Lapsed says that a schedule has been overtaken by a newer decision.
type Lapsed struct {
	Path string
	By   Event
}

func (l *Lapsed) Error() string { return "the schedule has lapsed: " + l.Path + " " + l.By.String() }

// String says what happened, to follow the name of a page.
func (e Event) String() string {
	verb := "published"
	if e.Action == manifest.Withdraw {
		verb = "withdrawn"
	}
	return "was " + verb + " by a newer decision at " + e.Time.UTC().Format(time.RFC3339)
}

func (c Case) checkSchedule() error {
	for _, entry := range c.Manifest.Entries {
		if event := c.overtaking(entry); event != nil && entry.Reason == manifest.Requested {
			return &Lapsed{Path: entry.Path, By: *event}
		}
	}
	return nil
}

// overtaking returns the event that a scheduled entry would undo, or nil. Schedules that are overdue
// together may fire in any order, and this gives the outcome of the order of their times.
func (c Case) overtaking(entry manifest.Entry) *Event {
	if c.Schedule == nil {
		return nil
	}
	for _, event := range c.Since[entry.Path] {
		var overtakes bool
		switch {
		case entry.Action == manifest.Withdraw:
			overtakes = event.Action == manifest.Publish && event.Due.After(c.Schedule.Due)
		case event.Action == manifest.Withdraw:
			overtakes = event.Due.IsZero() || !event.Due.Before(c.Schedule.Due)
		default:
			// Without a pin the present content is published, which is never the older.
			overtakes = c.Schedule.Pinned && !entry.Unchanged && event.Decided > c.Schedule.Number
		}
		if overtakes {
			return &event
		}
	}
	return nil
}

// honourTimes sets aside the entries whose onTime lies ahead, and turns those whose offTime has
// passed into withdrawals, with their parts.
func (c Case) honourTimes() (now *manifest.Manifest, deferred []manifest.Entry) {
	now = &manifest.Manifest{LeftOut: slices.Clip(c.Manifest.LeftOut)}
	expired := map[string]bool{}
	for _, entry := range c.Manifest.Entries {
		over := !entry.OffTime.IsZero() && !entry.OffTime.After(c.Now)
		switch {
		case entry.OnTime.After(c.Now):
			deferred = append(deferred, entry)
		case entry.Action == manifest.Publish && (over || entry.Reason == manifest.Part && expired[entry.With]):
			expired[entry.Path] = true
			now.LeftOut = append(now.LeftOut, manifest.Omission{Path: entry.Path, Why: "is past its offTime"})
			now.Entries = append(now.Entries, manifest.Entry{
				Path: entry.Path, Action: manifest.Withdraw, Reason: entry.Reason, With: entry.With, Document: entry.Document,
				Live: entry.Live, Unchanged: entry.Live == "",
			})
		default:
			now.Entries = append(now.Entries, entry)
		}
	}
	return now, deferred
}
