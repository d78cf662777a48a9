package workdays

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

// Settings is the section `calendar` of wftui.yaml. Each key is optional.
type Settings struct {
	Timezone string   `yaml:"timezone"`
	Workdays []string `yaml:"workdays"` // names of days, or ranges such as mon-fri
	Hours    string   `yaml:"hours"`    // 09:00-17:00
	Holidays []string `yaml:"holidays"` // 2027-03-26, or 12-25 for every year
}

// maxYearlyHolidays leaves each weekday some dates in the year, so that counting always ends.
const maxYearlyHolidays = 200

// Calendar returns the calendar that the settings describe, or their first mistake.
func (s Settings) Calendar() (*Calendar, error) {
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil {
		return nil, fmt.Errorf("%.100q is not a time zone; write it like Europe/Berlin", s.Timezone)
	}
	c := *Default
	c.zone = zone
	if err := cmp.Or(c.readWorkdays(s.Workdays), c.readHours(s.Hours), c.readHolidays(s.Holidays)); err != nil {
		return nil, err
	}
	return &c, nil
}

var rangeSign = regexp.MustCompile(`\s*(?:-|–|\bto\b)\s*`)

func (c *Calendar) readWorkdays(written []string) error {
	if written == nil {
		return nil
	}
	if len(written) == 0 {
		return errors.New("workdays names no day")
	}
	c.works = [7]bool{}
	for _, item := range written {
		ends := rangeSign.Split(item, 2)
		first, firstIsDay := weekday(ends[0])
		last, lastIsDay := weekday(ends[len(ends)-1])
		if !firstIsDay || !lastIsDay {
			return fmt.Errorf("%.40q is not a day of the week; write it like mon, Monday or mon-fri", item)
		}
		for day := first; day != last; day = (day + 1) % 7 {
			c.works[day] = true
		}
		c.works[last] = true
	}
	return nil
}

func weekday(name string) (day time.Weekday, found bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(name) >= 2 && strings.HasPrefix(strings.ToLower(day.String()), name) {
			return day, true
		}
	}
	return 0, false
}

func (c *Calendar) readHours(written string) error {
	if written == "" {
		return nil
	}
	ends := rangeSign.Split(written, 2)
	opens, opensIsTime := timeOfDay(ends[0])
	closes, closesIsTime := timeOfDay(ends[len(ends)-1])
	if !opensIsTime || !closesIsTime || closes-opens < time.Hour {
		return fmt.Errorf("the hours cannot be %.40q; write an hour or more of one day, like 09:00-17:00", written)
	}
	c.opens, c.closes = opens, closes
	return nil
}

var clockTime = regexp.MustCompile(`^\s*(\d\d?)(?:[:.]([0-5]\d))?\s*$`)

func timeOfDay(written string) (sinceMidnight time.Duration, ok bool) {
	parts := clockTime.FindStringSubmatch(written)
	if parts == nil {
		return 0, false
	}
	hours, _ := strconv.Atoi(parts[1])   // the pattern allows only digits
	minutes, _ := strconv.Atoi(parts[2]) // 0 if they are left out
	sinceMidnight = time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute
	return sinceMidnight, sinceMidnight <= text.Day
}

func (c *Calendar) readHolidays(written []string) error {
	c.holidays = map[date]bool{}
	yearly := 0
	for _, item := range written {
		day, err := time.Parse("1-2", item) // in the year 0
		if err == nil {
			yearly++
		} else if day, err = text.ParseTime(item, time.UTC); err != nil {
			return fmt.Errorf("the holiday %.40q is not a date; write it like 2027-03-26, or 12-25 for every year", item)
		}
		c.holidays[date{day.Year(), day.Month(), day.Day()}] = true
	}
	if yearly > maxYearlyHolidays {
		return fmt.Errorf("more than %d holidays come every year", maxYearlyHolidays)
	}
	return nil
}
