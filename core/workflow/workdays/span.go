package workdays

import (
	"regexp"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// Span is a length of time, by the clock or in working time. At most one field is set.
type Span struct {
	Clock         time.Duration
	BusinessDays  int
	BusinessHours int
}

// maxBusinessUnits bounds the days that Calendar.Add walks through.
const maxBusinessUnits = 1000

var businessSpan = regexp.MustCompile(`(?i)^\s*(\d+)\s*(?:business|working|work)[ _-]*(?:(days?)|hours?)\s*$`)

// ParseSpan reads a duration such as 3d, or working time such as "2 business days" or "4 business hours".
func ParseSpan(written string) (Span, error) {
	parts := businessSpan.FindStringSubmatch(written)
	if parts == nil {
		clock, err := text.ParseDuration(written)
		return Span{Clock: clock}, err
	}
	count, err := strconv.Atoi(parts[1])
	switch {
	case err != nil || count > maxBusinessUnits:
		return Span{}, fault.Invalid.New("%.40q is more than %d business days or hours", written, maxBusinessUnits)
	case parts[2] != "":
		return Span{BusinessDays: count}, nil
	default:
		return Span{BusinessHours: count}, nil
	}
}

// IsZero reports whether the span has no length.
func (s Span) IsZero() bool { return s == Span{} }

// From returns when the span ends if it begins at a moment.
func (s Span) From(start time.Time, calendar *Calendar) time.Time {
	if s.BusinessDays == 0 && s.BusinessHours == 0 {
		return start.Add(s.Clock)
	}
	return calendar.Add(start, time.Duration(s.BusinessDays)*calendar.DayLength()+time.Duration(s.BusinessHours)*time.Hour)
}

// AtLeast is the span's length without weekends and holidays, for putting spans in order.
func (s Span) AtLeast() time.Duration {
	return s.Clock + time.Duration(s.BusinessDays)*text.Day + time.Duration(s.BusinessHours)*time.Hour
}

// String writes the span as ParseSpan reads it.
func (s Span) String() string {
	switch {
	case s.BusinessDays > 0:
		return text.Count(s.BusinessDays, "business day")
	case s.BusinessHours > 0:
		return text.Count(s.BusinessHours, "business hour")
	default:
		return text.FormatDuration(s.Clock)
	}
}
