package workdays_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/workflow/workdays"
)

func TestSpansSkipWhatIsNotWorked(t *testing.T) {
	berlin := workdays.Settings{Timezone: "Europe/Berlin", Hours: "9:00 - 17:00", Holidays: []string{"2027-03-26", "2027-03-29", "12-24"}}
	for _, c := range []struct {
		name             string
		settings         workdays.Settings
		from, span, want string
	}{
		{"a duration", berlin, "2027-03-05T10:00:00Z", "3d", "2027-03-08T10:00:00Z"},
		{"a weekend", workdays.Settings{}, "2027-03-05T10:00:00Z", "2 business days", "2027-03-09T10:00:00Z"},
		{"from a Saturday", workdays.Settings{}, "2027-03-06T10:00:00Z", "1 Business Day", "2027-03-09T00:00:00Z"},
		{"Easter and a clock change", berlin, "2027-03-25T10:00:00+01:00", "1 working day", "2027-03-30T10:00:00+02:00"},
		{"after hours", berlin, "2027-03-01T20:00:00+01:00", "1 business day", "2027-03-02T17:00:00+01:00"},
		{"hours", berlin, "2027-03-05T15:30:00+01:00", "4 business hours", "2027-03-08T11:30:00+01:00"},
		{"a yearly holiday", berlin, "2030-12-23T12:00:00+01:00", "1 business day", "2030-12-25T12:00:00+01:00"},
		{"another week", workdays.Settings{Workdays: []string{"Sunday to thu"}}, "2027-03-04T10:00:00Z", "1 business day", "2027-03-07T10:00:00Z"},
		{"the zone's own day", workdays.Settings{Timezone: "Asia/Tokyo"}, "2027-03-04T16:00:00Z", "1 business day", "2027-03-08T01:00:00+09:00"},
	} {
		calendar, err := c.settings.Calendar()
		span, spanErr := workdays.ParseSpan(c.span)
		if err != nil || spanErr != nil {
			t.Fatal(c.name, err, spanErr)
		}
		from, _ := time.Parse(time.RFC3339, c.from)
		want, _ := time.Parse(time.RFC3339, c.want)
		if got := span.From(from, calendar); !got.Equal(want) {
			t.Errorf("%s: got %v, want %v", c.name, got, want)
		}
	}
}

func TestAMistakeInACalendarIsNamed(t *testing.T) {
	for want, settings := range map[string]workdays.Settings{
		"not a time zone": {Timezone: "Berlin"},
		"names no day":    {Workdays: []string{}},
		`"t" is not a`:    {Workdays: []string{"t"}},
		`be "17:00-9:00"`: {Hours: "17:00-9:00"},
		`be "9-25"`:       {Hours: "9-25"},
		"is not a date":   {Holidays: []string{"Christmas"}},
	} {
		if _, err := settings.Calendar(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v gives %v", settings, err)
		}
	}
}
