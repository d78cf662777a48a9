package text

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // zone names must work on a machine without a zone database

	"github.com/wftui/wftui/core/fault"
)

// writtenTime is an ISO 8601 date, perhaps a time of day, and whatever follows as its zone.
var writtenTime = regexp.MustCompile(`(?i)^(\d{4}-\d\d-\d\d)(?:(?:T|,? )(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?)(?: ?([AP]M)\b)?| |$) ?(.*)$`)

// writtenOffset may be followed by the zone's name, as in "+0200 CEST", "GMT+0200 (Central European
// Summer Time)" and "+02:00[Europe/Berlin]".
var writtenOffset = regexp.MustCompile(`(?i)^(?:UTC|GMT)? ?([-+])(\d\d?)(?::?([0-5]\d))?(?: [A-Z]{3,5}| ?\(.*\)| ?\[.*\])?$`)

// abbreviations are in hours east of UTC. The zone database itself knows CET, EET, WET, EST, MST and HST.
var abbreviations = map[string]float64{
	"Z": 0, "WEST": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "SAST": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9,
	"ACST": 9.5, "AEST": 10, "ACDT": 10.5, "AEDT": 11, "NZST": 12, "NZDT": 13,
	"EDT": -4, "CDT": -5, "MDT": -6, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9,
}

// typedSigns are what word processors and phones put in place of a space or a minus.
var typedSigns = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2212", "-", "\u2013", "-")

// ParseTime reads an ISO 8601 date or time, which may end in an offset or a zone: "2027-03-01 09:00 +01:00",
// "… UTC+1", "… Europe/Berlin". Without either it is taken to be in zone. Spellings such as 01/02/2027
// are refused, since they mean different days to different people.
func ParseTime(s string, zone *time.Location) (time.Time, error) {
	if t, err := time.ParseInLocation(time.RFC3339, s, zone); err == nil { // as programs write it
		return t, nil
	}
	wall, stated, err := readTime(s)
	if err != nil {
		return time.Time{}, err
	}
	if stated != nil {
		zone = stated
	}
	return inZone(wall, zone), nil
}

// inZone returns the moment at which a zone's clocks show what wall shows.
func inZone(wall time.Time, zone *time.Location) time.Time {
	return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
}

// readTime returns what the clock shows, and the zone if s states one.
func readTime(s string) (wall time.Time, zone *time.Location, err error) {
	parts := writtenTime.FindStringSubmatch(strings.Join(strings.Fields(typedSigns.Replace(s)), " "))
	if parts == nil {
		return wall, nil, notADate(s)
	}
	date, clock, halfDay, zoneName := parts[1], parts[2], strings.ToUpper(parts[3]), parts[4]
	layout := [...]string{"", "15:04", "15:04:05"}[strings.Count(clock, ":")]
	if halfDay != "" {
		layout = "3" + strings.TrimPrefix(layout, "15") + "PM"
	}
	if wall, err = time.Parse(time.DateOnly+"T"+layout, date+"T"+clock+halfDay); err != nil {
		return wall, nil, notADate(s)
	}
	if zoneName == "" {
		return wall, nil, nil
	}
	if zone = readZone(zoneName); zone == nil {
		return wall, nil, fault.Invalid.New("%.80q is not a date: %.40q is no time zone, or stands for several; write it like %s, or with an offset like +01:00", s, zoneName, MomentExample)
	}
	return wall, zone, nil
}

func notADate(s string) error {
	if _, err := ParseDuration(s); errors.Is(err, ErrCapitalM) { // some callers take a date or a duration
		return fmt.Errorf("%q is not a date, and as a duration it is ambiguous: %w", s, ErrCapitalM)
	}
	return fault.Invalid.New("%q is not a date; write it like 2027-03-01 or %s", s, MomentExample)
}

// readZone returns nil for what it does not know. UTC+2 is east of Greenwich, as people mean it.
func readZone(written string) *time.Location {
	if written[0] == '(' || written[0] == '[' {
		written = strings.Trim(written, "()[]")
	}
	if offset := writtenOffset.FindStringSubmatch(written); offset != nil {
		hours, _ := strconv.Atoi(offset[1] + offset[2])
		minutes, _ := strconv.Atoi(offset[1] + "0" + offset[3])
		if hours < -14 || hours > 14 {
			return nil
		}
		return time.FixedZone("", 3600*hours+60*minutes)
	}
	if hours, known := abbreviations[strings.ToUpper(written)]; known {
		return time.FixedZone("", int(hours*3600))
	}
	for _, name := range []string{written, strings.ToUpper(written), asInZoneDatabase(written)} {
		if zone, err := time.LoadLocation(name); err == nil && name != "" {
			return zone
		}
	}
	return nil
}

var word = regexp.MustCompile(`[a-z]+`)

// asInZoneDatabase turns "america/new york" into "America/New_York".
func asInZoneDatabase(name string) string {
	return word.ReplaceAllStringFunc(strings.ReplaceAll(strings.ToLower(name), " ", "_"), func(word string) string {
		return strings.ToUpper(word[:1]) + word[1:]
	})
}
