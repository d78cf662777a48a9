// Package cron reads cron schedules and finds their occurrences in a time zone.
package cron

import (
	"strings"
	"time"

	"github.com/netresearch/go-cron"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// Schedule is a set of wall-clock times in a zone.
type Schedule struct {
	wall *cron.SpecSchedule
	zone *time.Location
}

// 29 February can be eight years away.
var parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom).WithMaxSearchYears(9)

// Zone finds a time zone by its IANA name. "" is UTC.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fault.Invalid.New("%.100q is not a time zone; write it like Europe/Berlin or UTC", name)
	}
	return zone, nil
}

// Parse reads five cron fields, or a word such as @daily. It refuses a schedule that never fires.
func Parse(spec string, zone *time.Location) (*Schedule, error) {
	const advice = `write minute, hour, day, month and weekday, like "0 8 * * MON-FRI"`
	if strings.Contains(spec, "TZ=") {
		return nil, fault.Invalid.New("a schedule cannot name a zone; give that as `timezone`")
	}
	parsed, err := parser.Parse(strings.TrimSpace(spec))
	if err != nil {
		return nil, fault.Invalid.New("%.100q is not a schedule (%.100v); %s", spec, err, advice)
	}
	wall, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return nil, fault.Invalid.New("%.100q names no time of day; %s", spec, advice)
	}
	if wall.Next(time.Unix(0, 0).UTC()).IsZero() {
		return nil, fault.Invalid.New("the schedule %.100q never fires; check its day and month", spec)
	}
	return &Schedule{wall: wall, zone: zone}, nil
}

// Next returns the first occurrence after a moment, in the schedule's zone. Each wall-clock time occurs
// once: one that a clock change repeats at its first pass, and one that it skips later by the gap's length.
//
// The library only ever sees UTC, which stands for a wall clock that never changes.
func (s *Schedule) Next(after time.Time) (next time.Time) {
	// A skipped time from earlier on the wall clock may still lie ahead.
	for wall := s.wall.Next(s.wallClock(after).Add(-text.Day)); !wall.IsZero(); wall = s.wall.Next(wall) {
		if !next.IsZero() && wall.After(s.wallClock(next)) {
			break
		}
		if at := s.moment(wall); at.After(after) && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	return next.In(s.zone)
}

func (s *Schedule) offset(at time.Time) time.Duration {
	_, seconds := at.In(s.zone).Zone()
	return time.Duration(seconds) * time.Second
}

func (s *Schedule) wallClock(at time.Time) time.Time { return at.UTC().Add(s.offset(at)) }

// moment reads a wall-clock time with the offset of the day before, unless only the next day's fits.
func (s *Schedule) moment(wall time.Time) time.Time {
	before, after := wall.Add(-s.offset(wall.Add(-text.Day))), wall.Add(-s.offset(wall.Add(text.Day)))
	if !s.wallClock(before).Equal(wall) && s.wallClock(after).Equal(wall) {
		return after
	}
	return before
}
