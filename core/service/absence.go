package service

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

func (c *call) setAbsence(request api.AbsenceRequest) (api.User, error) {
	name, err := c.subject(request.User)
	if err != nil {
		return api.User{}, err
	}
	var absence *access.Absence
	words := "cleared"
	if !request.Clear {
		if absence, err = parseAbsence(request, c.Clock.Now()); err != nil {
			return api.User{}, err
		}
		words = fmt.Sprintf("%s stands in from %s until %s", absence.Substitute, absence.From.Format(time.RFC3339), absence.Until.Format(time.RFC3339))
	}
	return amend(c, name, (*view).presentUser, func(a *amendment) {
		if absence != nil {
			a.err = c.checkSubstitute(a.tx, absence.Substitute)
		}
		a.do(words, func() error { return access.SetAbsence(a.tx, name, absence) })
	})
}

// checkSubstitute keeps a user from showing their tasks to a stranger, as checkDelegate does.
func (c *call) checkSubstitute(r storage.Reader, name string) error {
	if c.user.Admin {
		return nil
	}
	if other := access.Identify(r, name); other != nil && !other.Service {
		shared := func(group string) bool { return group != access.Everyone && other.Is(group) }
		if other.Admin || slices.ContainsFunc(c.user.Groups, shared) {
			return nil
		}
	}
	return fault.Denied.New("your substitute must be a user in one of your groups, and %.80q is not; an administrator can name anyone", name)
}

func parseAbsence(request api.AbsenceRequest, now time.Time) (_ *access.Absence, err error) {
	absence := &access.Absence{Substitute: request.Substitute, From: now}
	if request.From != "" {
		if absence.From, err = text.ParseTime(request.From, now.Location()); err != nil {
			return nil, err
		}
	}
	if length, err := text.ParseDuration(request.Until); err == nil {
		absence.Until = absence.From.Add(length)
	} else if absence.Until, err = text.ParseTime(request.Until, now.Location()); err != nil {
		return nil, fault.Invalid.New("%v, or give a length such as 2w", err)
	} else if !strings.Contains(request.Until, ":") { // a day, all of which counts
		absence.Until = absence.Until.AddDate(0, 0, 1)
	}
	if !absence.Until.After(now) {
		return nil, fault.Invalid.New("an absence until %s is already over", request.Until)
	}
	return absence, nil
}
