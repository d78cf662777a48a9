package review

import (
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
	} else if e.Pending {
		verb = "given another time"
	}
	return "was " + verb + " by a newer decision at " + e.Time.UTC().Format(time.RFC3339)
}

// CheckSchedule returns Lapsed if the case's schedule would undo a newer decision on what it was asked for.
func (c Case) CheckSchedule() error {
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
			// A payload may be meant to come down first and return. Nobody has meant that for what only goes along.
			isNewer := entry.GoesAlong() && (entry.Reason != manifest.Part || event.Alone) && event.Decided > c.Schedule.Number
			overtakes = isNewer || event.Due.IsZero() || !event.Due.Before(c.Schedule.Due)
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

// correction returns the publication that a withdrawal would take down, if that was decided after the
// schedule, whose reviewers so never saw it.
func (c Case) correction(entry manifest.Entry) *Event {
	if c.Schedule == nil || entry.Action != manifest.Withdraw || entry.Unchanged {
		return nil
	}
	for _, event := range c.Since[entry.Path] {
		if event.Action == manifest.Publish && event.Decided > c.Schedule.Number {
			return &event
		}
	}
	return nil
}
