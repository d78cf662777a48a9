package model

import (
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

// Leeway is how far in the past a scheduled time may be: it may have been typed to the minute, or by another clock.
const Leeway = 5 * time.Minute

// WaitsUntil returns the variable that a wait takes its time from as it is, and that time. The time is
// zero for any other step, and if the variable holds none.
func (s *Step) WaitsUntil(variables data.Map) (variable string, at time.Time) {
	if s.Until == nil || len(s.Until.vars.keys) != 1 {
		return "", time.Time{}
	}
	variable = s.Until.vars.keys[0]
	if strings.TrimSpace(s.Until.Source) != "vars."+variable || variables[variable].IsNull() {
		return "", time.Time{}
	}
	at, _ = toTime(variables[variable].Native()) // the wait reports what is no time
	return variable, at
}

// CheckTimes refuses a time in the past among the variables that a person gives, if it says when to publish
// or withdraw: a mistyped year would do so at once. It looks at some models and at all that those contain.
func CheckTimes(given data.Map, now time.Time, models []*Model, children Children) error {
	changesPublic := func(m *Model) bool { return m.Effects(children).Has(Publishes | Withdraws) }
	if len(given) == 0 || !slices.ContainsFunc(models, changesPublic) {
		return nil
	}
	for _, m := range withContained(models, children) {
		for _, s := range m.all {
			if variable, at := s.WaitsUntil(given); !at.IsZero() && now.Sub(at) > Leeway {
				return fault.Invalid.New("%q is %s, which has passed; give a later time, or the present one to go ahead at once",
					variable, at.Format(time.RFC3339))
			}
		}
	}
	return nil
}
