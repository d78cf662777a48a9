package gate

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Lapsed reports whether a row is of a release that has been taken back since, with no row to undo this
// one: because a later one had replaced it, or because it had changed nothing.
type Lapsed func(*live.Row) bool

// PlanRollback works out how to put back what some rows of the log replaced. The rows may come in any
// order, and several may be about one path. Pass the result to Gate.RollBack in the same transaction.
func PlanRollback(r storage.Reader, rows []*live.Row, lapsed Lapsed) *Rollback {
	byPath := map[string][]*live.Row{}
	for _, row := range rows {
		byPath[row.Path] = append(byPath[row.Path], row)
	}
	passedBy := map[string]Lapsed{} // by page. Its parts go back as far as it does, and no further
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		first, passes := slices.MinFunc(byPath[path], byNumber), lapsed
		if isOfPart(first) && passedBy[first.With] != nil {
			passes = passedBy[first.With]
		}
		passedBy[path] = addLapsed(r, byPath, path, first.Number, passes)
	}
	plan := &Rollback{targets: map[string]*live.Row{}, vacated: map[string]uint64{}}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		own := slices.DeleteFunc(byPath[path], func(row *live.Row) bool { return row.Idle })
		if byPath[path] = own; len(own) == 0 {
			continue
		}
		if first := slices.MinFunc(own, byNumber); first.Reason != manifest.Part && !first.Replaced.IsZero() {
			plan.vacated[path] = first.Replaced.Document
		}
		if target, stands := before(r, path, own, lapsed); stands {
			plan.targets[path] = target
		} else {
			plan.LeftAlone = append(plan.LeftAlone, manifest.Omission{Path: path, Why: Superseded})
		}
	}
	plan.spareTakenDown(r, byPath, func(row *live.Row) bool {
		own, origin := rows[0].Grounds.Origin, row.Grounds.Origin
		return origin.Run == own.Run && origin.Release == own.Release || lapsed(row)
	})
	plan.spareParts(r, byPath)
	plan.settle(r)
	plan.spareNeeded(r, byPath)
	plan.addPictures(r)
	return plan
}

func byNumber(a, b *live.Row) int { return cmp.Compare(a.Number, b.Number) }

// addLapsed adds the lapsed rows that lie right behind a row of a path, with those of their parts. So when two
// campaigns overlap, the end of the second does not bring back the first. It returns lapsed for just their releases.
func addLapsed(r storage.Reader, byPath map[string][]*live.Row, path string, behind uint64, lapsed Lapsed) Lapsed {
	var passed []*live.Row
	var releases, names []string
	var ended string // a release whose end has been passed; that has cancelled out all since it went live
	for _, row := range live.RowsAt(r, path) {
		if row.Number >= behind {
			continue
		}
		passed = append(passed, row)
		switch release := row.Grounds.Origin.Release; {
		case ended == "" && row.EndsRelease():
			ended = release
			continue
		case ended != "":
			if release == ended {
				ended = ""
			}
			continue
		}
		if !lapsed(row) {
			break
		}
		byPath[path], passed = append(byPath[path], passed...), nil
		releases, names = append(releases, row.Grounds.Origin.Release), append(names, row.Children...)
	}
	same := func(row *live.Row) bool { return slices.Contains(releases, row.Grounds.Origin.Release) && lapsed(row) }
	for _, name := range names {
		if part := content.Join(path, name); byPath[part] == nil && name != content.ContentName {
			addLapsed(r, byPath, part, math.MaxUint64, same)
		}
	}
	return same
}

func isOfPart(row *live.Row) bool {
	return row.Reason == manifest.Part || row.Reason == manifest.Removed || row.Reason == manifest.Unused
}

func hasSameOutcome(a, b *live.Row) bool {
	return a.Action == b.Action && (a.Action == manifest.Withdraw || a.Revision == b.Revision)
}

// before returns the publication that some rows of a path replaced, or nil if nothing was live. It reports
// false if what they did no longer stands. A rollback to what they left counts as their standing again.
func before(r storage.Reader, path string, own []*live.Row, lapsed Lapsed) (target *live.Row, stands bool) {
	var restored *live.Row // the latest row, if that is a rollback by others
	for _, row := range live.RowsAt(r, path) {
		isOwn := slices.ContainsFunc(own, func(o *live.Row) bool { return o.Number == row.Number })
		switch {
		case row.Idle, !isOwn && !stands && lapsed(row):
		case isOwn && !stands && restored != nil && !hasSameOutcome(restored, row):
			return nil, false
		case isOwn && row.Replaced.IsZero() && !slices.ContainsFunc(own, func(o *live.Row) bool { return o.Number < row.Number }):
			return nil, true
		case isOwn:
			stands = true
		case stands && row.Action == manifest.Publish:
			return row, true
		case stands:
			return nil, true
		case restored == nil && row.Grounds.Cause == review.ByRollback:
			restored = row
		case restored == nil:
			return nil, false
		}
	}
	return nil, stands
}
