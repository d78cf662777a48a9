package text

import (
	"time"

	"github.com/wftui/wftui/core/fault"
)

// MomentExample is how a time with its zone is written.
const MomentExample = "2027-03-01 09:00 Europe/Berlin"

// ParseMoment is ParseTime for a moment that must not be mistaken. It needs a zone or an offset, and
// refuses a time that the zone's clocks skip or show twice.
func ParseMoment(s string) (time.Time, error) {
	wall, zone, err := readTime(s)
	switch {
	case err != nil && !wall.IsZero():
		return time.Time{}, err // which names the zone
	case err != nil:
		return time.Time{}, fault.Invalid.New("%q is not a time; write it like %s", s, MomentExample)
	case zone == nil || zone == time.Local:
		return wall, fault.Invalid.New("%q has no time zone; write it like %s", s, MomentExample)
	}
	t := inZone(wall, zone)
	shows := func(t time.Time) bool { return t.Format(time.DateTime) == wall.Format(time.DateTime) }
	switch {
	case !shows(t):
		return t, fault.Invalid.New("%q does not exist, because the clocks go forward then", s)
	case shows(t.Add(time.Hour)) || shows(t.Add(-time.Hour)):
		return t, fault.Invalid.New("%q comes twice, because the clocks go back then; give an offset, like %s", s, t.Format("2006-01-02 15:04Z07:00"))
	}
	return t, nil
}
