package gate

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// PlanReturn works out how to put a page or an asset back as it was last published in a revision, which may
// be named by its beginning. Without one, that is the publication before the present one, or the one that was
// withdrawn. Parts go along; assets and fragments that it uses stay as they are. It returns the row too.
func PlanReturn(r storage.Reader, path, revision string, now time.Time) (*Rollback, *live.Row, error) {
	document := pageAt(r, path)
	isLive := live.Publications.Get(r, path) != nil || live.AddressOf(r, document) != ""
	replacedAt := uint64(math.MaxUint64)
	rows := rowsOfPage(r, path, document)
	for i, row := range rows {
		if row.Action == manifest.Withdraw {
			if revision == "" && isLive && row.Reason != manifest.Moved && (i == 0 || !movesBack(row, rows[i-1])) {
				return nil, nil, fault.Conflict.New("%s was not live before its present publication; withdraw it, or name an earlier revision with --to", path)
			}
			continue
		}
		if strings.HasPrefix(row.Revision, revision) {
			plan, changes, err := planChange(r, path, row, replacedAt, now)
			if err != nil || changes || revision != "" {
				return plan, row, err
			}
		}
		replacedAt = row.Number
	}
	if revision != "" {
		return nil, nil, fault.NotFound.New("the revision %.80q was never live at %s; 'wftui publications %[2]s' lists those that were", revision, path)
	}
	return nil, nil, fault.NotFound.New("%s has no earlier publication to go back to", path)
}

// movesBack reports whether a withdrawal and the row after it are one rollback's, of a move.
func movesBack(withdrawal, next *live.Row) bool {
	return withdrawal.Grounds.Cause == review.ByRollback && next.Grounds.Cause == review.ByRollback && next.Action == manifest.Publish &&
		next.Ref.Document == withdrawal.Ref.Document && next.Path != withdrawal.Path
}

// pageAt returns the document that is live at a path, or else the draft there, or 0.
func pageAt(r storage.Reader, path string) uint64 {
	if present := live.Publications.Get(r, path); present != nil {
		return present.Ref.Document
	}
	return DocumentAt(r, path)
}

// planChange is planRow, and reports whether the plan changes anything.
func planChange(r storage.Reader, path string, row *live.Row, replacedAt uint64, now time.Time) (plan *Rollback, changes bool, err error) {
	plan, err = planRow(r, path, row, replacedAt)
	if err != nil {
		return nil, false, err
	}
	m, err := plan.Manifest(r)
	if err != nil {
		return nil, false, err
	}
	for _, entry := range m.Entries {
		if entry.Path == row.Path && !entry.OffTime.IsZero() && !entry.OffTime.After(now) {
			return nil, false, fault.Conflict.New("the revision %s of %s is past its offTime, so it cannot go live again", row.Revision, path)
		}
	}
	return plan, len(m.Entries) > 0, nil
}

// rowsOfPage returns the rows of a path, and those of its document at other addresses, newest first.
func rowsOfPage(r storage.Reader, path string, document uint64) (rows []*live.Row) {
	for _, row := range live.RowsAt(r, path) {
		rows = append(rows, row)
	}
	if document != 0 {
		for _, row := range live.RowsOf(r, document) {
			if row.Path != path {
				rows = append(rows, row)
			}
		}
	}
	slices.SortFunc(rows, func(a, b *live.Row) int { return cmp.Compare(b.Number, a.Number) })
	return slices.DeleteFunc(rows, func(row *live.Row) bool { return row.Idle })
}

// planRow plans the return to one publication of a page, which a row with a later number replaced.
func planRow(r storage.Reader, path string, row *live.Row, replacedAt uint64) (*Rollback, error) {
	if other := live.Publications.Get(r, row.Path); row.Path != path && other != nil && other.Ref.Document != row.Ref.Document {
		return nil, fault.Conflict.New("%s was published at another address then, where another page is live now", path)
	}
	if meant := pageAt(r, path); meant != 0 && meant != row.Ref.Document && hasMovedOn(r, row) {
		return nil, fault.Conflict.New("another page was live at %s before, and has moved to another address since, so this one has nothing to go back to", path)
	}
	plan := &Rollback{targets: map[string]*live.Row{}, asked: row.Path}
	plan.takeDown(r, live.AddressOf(r, row.Ref.Document))
	plan.takeDown(r, row.Path)
	for waiting := []*live.Row{row}; len(waiting) > 0; waiting = waiting[1:] {
		parent := waiting[0]
		plan.targets[parent.Path] = parent
		for _, name := range parent.Children {
			switch part := partAt(r, content.Join(parent.Path, name), row, replacedAt); {
			case part == nil:
			case wasTakenDownAlone(r, part):
				plan.spare(r, part.Path, Superseded)
			default:
				waiting = append(waiting, part)
			}
		}
	}
	plan.addLooseParts(r, row)
	plan.addPictures(r)
	plan.dropPictures(r)
	plan.keepToOneAddress(r)
	return plan, nil
}

// addLooseParts brings back the files that came down with a row's page, though they were published after it.
func (p *Rollback) addLooseParts(r storage.Reader, page *live.Row) {
	withdrawals := slices.DeleteFunc(rowsSince(r, page.Path, 0, page.Number), func(row *live.Row) bool { return row.Idle })
	if len(withdrawals) != 1 || withdrawals[0].Action != manifest.Withdraw || live.AddressOf(r, page.Ref.Document) != "" {
		return
	}
	for number := withdrawals[0].Number + 1; ; number++ {
		row := live.RowNumbered(r, number)
		if row == nil || row.Reason != manifest.Part || !content.Within(row.Path, page.Path) {
			return
		}
		p.bringBack(r, row, page.Path)
	}
}

// bringBack undoes a file's withdrawal for a page, if that is the last word on the file and on the folders between them.
func (p *Rollback) bringBack(r storage.Reader, withdrawal *live.Row, page string) {
	if withdrawal.Idle || p.covers(withdrawal.Path) || len(rowsSince(r, withdrawal.Path, withdrawal.Ref.Document, withdrawal.Number)) > 0 {
		return
	}
	for above := content.Parent(withdrawal.Path); !content.Within(page, above); above = content.Parent(above) {
		var folder uint64 // which may have been moved before it was withdrawn
		if last := lastPublication(r, above); last != nil {
			folder = last.Ref.Document
		}
		isTakeDown := func(row *live.Row) bool { return row.Action == manifest.Withdraw && row.Reason == manifest.Requested }
		if !p.covers(above) && slices.ContainsFunc(rowsSince(r, above, folder, withdrawal.Number), isTakeDown) {
			return
		}
	}
	if last := lastPublication(r, withdrawal.Path); last != nil {
		p.targets[last.Path] = last
	}
}

func latestRow(newestFirst iter.Seq2[string, *live.Row]) *live.Row {
	for _, row := range newestFirst {
		return row
	}
	return nil
}

func lastPublication(r storage.Reader, path string) *live.Row {
	for _, row := range live.RowsAt(r, path) {
		if row.Action == manifest.Publish {
			return row
		}
	}
	return nil
}

// hasMovedOn reports whether the last word on a row's page was said at another address.
func hasMovedOn(r storage.Reader, row *live.Row) bool {
	latest := latestRow(live.RowsOf(r, row.Ref.Document))
	return latest != nil && latest.Path != row.Path
}

// partAt returns what was live at a part's path once a page's row had taken effect, or nil.
func partAt(r storage.Reader, path string, page *live.Row, replacedAt uint64) *live.Row {
	if present := live.Publications.Get(r, path); content.Name(path) == content.ContentName || present != nil && present.IsPage {
		return nil
	}
	// A withdrawn page gets its files back as they were when it came down.
	isDown := replacedAt == math.MaxUint64 && live.AddressOf(r, page.Ref.Document) == ""
	for _, row := range live.RowsAt(r, path) {
		wentAlong := row.Action == manifest.Publish && (row.Reason == manifest.Part || isDown) && row.Number < replacedAt
		switch {
		case row.Idle || row.Number > page.Number && !wentAlong:
		case row.Action == manifest.Publish:
			return row
		default:
			return nil
		}
	}
	return nil
}

// wasTakenDownAlone reports whether a part is down, since somebody has asked for its own withdrawal after a row.
func wasTakenDownAlone(r storage.Reader, part *live.Row) bool {
	if live.AddressOf(r, part.Ref.Document) != "" {
		return false
	}
	latest := slices.MaxFunc(append(rowsSince(r, part.Path, part.Ref.Document, part.Number), part), byNumber)
	return latest.Action == manifest.Withdraw && latest.Reason == manifest.Requested
}
