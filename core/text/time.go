package text

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/xhit/go-str2duration/v2"

	"github.com/wftui/wftui/core/fault"
)

// Day is 24 hours, whatever the calendar does.
const Day = 24 * time.Hour

// ErrCapitalM is why a duration such as 3M is refused.
var ErrCapitalM = fault.Invalid.New("a capital M could mean minutes or months; write minutes like 3m, and months in days, like 90d")

// ParseDuration reads a length of time such as 90s, 2h, 3d or 1w2d. It refuses negative ones.
func ParseDuration(s string) (time.Duration, error) {
	d, err := str2duration.ParseDuration(strings.ToLower(strings.ReplaceAll(s, " ", "")))
	if err != nil || d < 0 {
		return 0, fault.Invalid.New("%q is not a duration; write it like 30s, 15m, 2h, 3d or 1w", s)
	}
	if strings.Count(s, "M") > strings.Count(s, "MS")+strings.Count(s, "Ms") {
		return 0, fmt.Errorf("%q is ambiguous: %w", s, ErrCapitalM)
	}
	return d, nil
}

// ParseAge is ParseDuration for the age at which something is deleted, where even 0 needs a unit.
func ParseAge(s string) (time.Duration, error) {
	d, err := ParseDuration(s)
	if err == nil && !strings.ContainsFunc(s, unicode.IsLetter) {
		return 0, fault.Invalid.New("the age %q needs a unit, as in 0s or 30d", s)
	}
	return d, err
}

// SpellDuration writes d in words, so that no unit can be misread: "1 day 12 hours".
func SpellDuration(d time.Duration) string {
	var words []string
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"day", Day}, {"hour", time.Hour}, {"minute", time.Minute}, {"second", time.Second}, {"millisecond", time.Millisecond}} {
		if d >= unit.length {
			words, d = append(words, Count(int(d/unit.length), unit.name)), d%unit.length
		}
	}
	return cmp.Or(strings.Join(words, " "), "0 seconds")
}

// FormatDuration writes d so that ParseDuration reads it back.
func FormatDuration(d time.Duration) string { return str2duration.String(d) }

// Age writes d in its largest unit, for narrow columns.
func Age(d time.Duration) string {
	switch d = d.Abs(); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < Day:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/Day)
	}
}

// Latency writes how long a call took, to three digits: 41.2µs, 1.25ms, 3.5s.
func Latency(d time.Duration) string {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}
