// Package workdays counts business days and hours on a team's calendar.
package workdays

import (
	"time"

	"github.com/wftui/wftui/core/text"
)

// Calendar says when a team works. It never changes once made.
type Calendar struct {
	zone          *time.Location
	works         [7]bool       // by time.Weekday
	opens, closes time.Duration // after midnight, by the wall clock
	holidays      map[date]bool
}

// date is a day on the calendar. A year of 0 stands for every year.
type date struct {
	year  int
	month time.Month
	day   int
}

// Default is all of Monday to Friday, in UTC.
var Default = &Calendar{zone: time.UTC, works: [7]bool{false, true, true, true, true, true, false}, closes: text.Day}

// Zone is where the calendar's days begin and end.
func (c *Calendar) Zone() *time.Location { return c.zone }

// DayLength is the working time in one business day.
func (c *Calendar) DayLength() time.Duration { return c.closes - c.opens }

// Add returns when some working time has passed since a moment. It counts by the wall clock, so
// that two business days from 10:00 end at 10:00 even across a clock change.
func (c *Calendar) Add(from time.Time, work time.Duration) time.Time {
	local := from.In(c.zone)
	_, offset := local.Zone()
	wall := from.UTC().Add(time.Duration(offset) * time.Second)
	day := wall.Truncate(text.Day)
	for reached := wall.Sub(day); ; day, reached = day.Add(text.Day), 0 {
		begins := max(reached, c.opens)
		left := c.closes - begins
		if !c.isWorkday(day) || left <= 0 {
			continue
		}
		if work <= left {
			end := day.Add(begins + work)
			return time.Date(end.Year(), end.Month(), end.Day(), end.Hour(), end.Minute(), end.Second(), end.Nanosecond(), c.zone).UTC()
		}
		work -= left
	}
}

func (c *Calendar) isWorkday(day time.Time) bool {
	year, month, number := day.Date()
	return c.works[day.Weekday()] && !c.holidays[date{year, month, number}] && !c.holidays[date{0, month, number}]
}
