package cron_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/internal/cron"
)

func parse(t *testing.T, spec, zoneName string) *cron.Schedule {
	t.Helper()
	zone, err := cron.Zone(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	s, err := cron.Parse(spec, zone)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNext(t *testing.T) {
	for _, c := range []struct{ name, spec, zone, after, want string }{
		{"a skipped time shifts forward", "30 2 * * *", "Europe/Berlin", "2027-03-27T00:00:00Z", "03-27 02:30 +01, 03-28 03:30 +02, 03-29 02:30 +02"},
		{"even when asked after the change", "30 2 * * *", "Europe/Berlin", "2027-03-28T01:10:00Z", "03-28 03:30 +02, 03-29 02:30 +02"},
		{"shifted times keep their order", "0,30 2,3 * * *", "Europe/Berlin", "2027-03-28T00:00:00Z", "03-28 03:00 +02, 03-28 03:30 +02, 03-29 02:00 +02"},
		{"a repeated time occurs once", "30 2 * * *", "Europe/Berlin", "2027-10-30T12:00:00Z", "10-31 02:30 +02, 11-01 02:30 +01"},
		{"even when asked in the second pass", "30 2 * * *", "Europe/Berlin", "2027-10-31T01:10:00Z", "11-01 02:30 +01"},
		{"a gap at midnight keeps its day", "0 0 * * *", "America/Santiago", "2027-09-04T12:00:00Z", "09-05 01:00 -03, 09-06 00:00 -03"},
		{"day and weekday are alternatives", "0 8 13 * FRI", "", "2027-01-07T00:00:00Z", "01-08 08:00 +00, 01-13 08:00 +00, 01-15 08:00 +00"},
		{"a leap day", "0 0 29 2 *", "", "2096-03-01T00:00:00Z", "02-29 00:00 +00"},
		{"a word", "@daily", "Asia/Tokyo", "2027-01-01T00:00:00Z", "01-02 00:00 +09"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, want := parse(t, c.spec, c.zone), strings.Split(c.want, ", ")
			at, _ := time.Parse(time.RFC3339, c.after)
			var got []string
			for range want {
				at = s.Next(at)
				got = append(got, at.Format("01-02 15:04 -07"))
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestADailyScheduleOccursOnEveryDayOfTheYear(t *testing.T) {
	for _, zone := range []string{"Europe/Berlin", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Africa/Cairo"} {
		for _, spec := range []string{"0 0 * * *", "15 2 * * *", "30 23 * * *"} {
			s := parse(t, spec, zone)
			at := s.Next(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
			for range 365 {
				next := s.Next(at)
				if want := time.Date(at.Year(), at.Month(), at.Day()+1, 0, 0, 0, 0, time.UTC); next.YearDay() != want.YearDay() {
					t.Fatalf("%s in %s: %v follows %v", spec, zone, next, at)
				}
				at = next
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for spec, want := range map[string]string{
		"0 0 31 2 *":            "never fires",
		"0 0 8 * * ?":           "minute, hour, day, month and weekday",
		"61 8 * * *":            "not a schedule",
		"":                      "not a schedule",
		"@every 5m":             "no time of day",
		"CRON_TZ=UTC 0 8 * * *": "timezone",
	} {
		if _, err := cron.Parse(spec, time.UTC); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", spec, err, want)
		}
	}
	if _, err := cron.Zone("Europe/Berln"); err == nil {
		t.Error("an unknown zone was accepted")
	}
}
