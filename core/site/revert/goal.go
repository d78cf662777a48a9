package revert

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Goal
//msgp:newtime
//msgp:timezone utc

// Goal is the state that a restore leads to. With neither At nor Revision, that is what was deleted.
type Goal struct {
	Path     string
	Tree     bool // with all below it
	At       time.Time
	Revision history.Ref
}

// Plan works out the way there.
func (g Goal) Plan(r storage.Reader) ([]*Reversal, error) {
	switch {
	case !g.At.IsZero():
		return toTime(r, g.Path, g.At, g.Tree)
	case !g.Revision.IsZero():
		return toRevision(r, g.Path, g.Revision), nil
	default:
		return undeletion(r, g.Path, g.Tree)
	}
}

// PlanRest is Plan for a restore that began at some time, and was cut short. Days may have passed, so it leaves
// alone whatever has been changed since by other means.
func (g Goal) PlanRest(r storage.Reader, began time.Time) ([]*Reversal, error) {
	if known := repository.KnownAt(r, g.Path); g.At.IsZero() && g.Revision.IsZero() && len(known) > 0 {
		isUndeletion := func(v *history.Revision) bool { return v.Action == history.Undeleted }
		if undeleted := findSince(r, known[0].Number(), began, isUndeletion); undeleted != nil {
			return removedAhead(r, known[0], previous(r, undeleted)), nil
		}
	}
	plan, err := g.Plan(r)
	isOthers := func(v *history.Revision) bool { return v.Cause.Kind != history.Restore && v.Time.After(began) }
	return slices.DeleteFunc(plan, func(v *Reversal) bool { return findSince(r, v.Document, began, isOthers) != nil }), err
}

// findSince returns the newest wanted revision that a document has got since some time, or nil.
func findSince(r storage.Reader, document uint64, since time.Time, wanted func(*history.Revision) bool) *history.Revision {
	for v := history.Latest(r, document); v != nil && !v.Time.Before(since); v = previous(r, v) {
		if wanted(v) {
			return v
		}
	}
	return nil
}
