package service

import (
	"errors"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/report"
	"github.com/wftui/wftui/core/text"
)

func (in *view) readPeriod(written api.Period) (p report.Period, err error) {
	p.Until = in.now.UTC().Truncate(time.Millisecond).Add(time.Millisecond) // so that it has the present
	if written.Since != "" {
		p.Since, err = in.readMoment(written.Since)
	}
	if written.Until != "" && err == nil {
		p.Until, err = in.readMoment(written.Until)
	}
	if err == nil && !p.Since.Before(p.Until) {
		err = fault.Invalid.New("the period is empty: it would run from %s until %s", p.Since.Format(time.RFC3339), p.Until.Format(time.RFC3339))
	}
	return p, err
}

func (in *view) readMoment(written string) (time.Time, error) {
	if ago, err := text.ParseDuration(written); err == nil || strings.EqualFold(written, "now") {
		return in.now.Add(-ago).UTC(), nil
	}
	moment, err := text.ParseTime(written, time.UTC)
	if errors.Is(err, text.ErrCapitalM) {
		return moment, err
	} else if err != nil {
		return moment, fault.Invalid.New("%.80q is neither a date, such as 2027-03-01, nor a time ago, such as 7d", written)
	}
	return moment.UTC(), nil
}
