package text_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/text"
)

func TestEveryUsualSpellingOfAMomentGivesTheSameOne(t *testing.T) {
	want := time.Date(2027, 7, 1, 7, 0, 0, 0, time.UTC)
	for _, clock := range []string{
		"T09:00:00+02:00", "T09:00:00.000+0200", " 09:00+02:00", " 09:00 +02:00", " 09:00 +0200", " 9:00 +02", " 09:00 UTC+2", " 09:00 gmt +02:00",
		" 09:00 (UTC+02:00)", " 09:00:00 +0200 CEST", " 09:00 GMT+0200 (Central European Summer Time)", "T09:00+02:00[Europe/Berlin]",
		"  09:00\u00a0Europe/Berlin ", " 09:00 (Europe/Berlin)", " 03:00 america/new york", " 09:00 CEST", " 09:00 cet", " 12:30 +5:30",
		" 03:30 UTC\u22123:30", " 12:00 AM PDT", " 4:00pm JST", "t07:00z", " 07:00 Z", " 07:00UTC", " 07:00 utc", ", 07:00 GMT", " -07:00",
	} {
		if got, err := text.ParseMoment("2027-07-01" + clock); err != nil || !got.Equal(want) {
			t.Errorf("%q is %v: %v", clock, got, err)
		}
	}
}

func TestADoubtfulMomentIsRefusedWithItsCause(t *testing.T) {
	for written, want := range map[string]string{
		"2027-07-01 09:00":               "has no time zone",
		"2027-07-01 09:00 Local":         "has no time zone",
		"2027-07-01 09:00 IST":           `"IST" is no time zone, or stands for several`,
		"2027-07-01 09:00 +25":           "is no time zone",
		"2027-07-01 09:00 ()":            "is no time zone",
		"2027-07-01 13:00 PM UTC":        "is not a time",
		"2027-02-30 09:00 UTC":           "is not a time",
		"2027-07-01-02":                  "is not a time",
		"01/07/2027 09:00 UTC":           "is not a time",
		"2027-03-28 02:30 Europe/Berlin": "does not exist",
		"2027-10-31 02:30 Europe/Berlin": "comes twice",
	} {
		if _, err := text.ParseMoment(written); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", written, err, want)
		}
	}
}
