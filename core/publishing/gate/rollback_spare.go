package gate

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// spareTakenDown keeps down what somebody else has withdrawn since: while it was down already, or at the address
// that it has moved to.
func (p *Rollback) spareTakenDown(r storage.Reader, byPath map[string][]*live.Row, ignored func(*live.Row) bool) {
	for _, path := range p.paths() {
		target, isVacant := p.targets[path], live.Publications.Get(r, path) == nil
		if target == nil || !isVacant && live.AddressOf(r, target.Ref.Document) != "" {
			continue
		}
		last := slices.MaxFunc(byPath[path], byNumber)
		takesDown := func(row *live.Row) bool {
			isMove := row.Reason == manifest.Moved || row.Reason == manifest.Part // a part shares the fate of its page
			elsewhere := row.Path != path && row.Action == manifest.Withdraw && !isMove && row.Grounds.Cause != review.ByRollback
			return (row.Idle || elsewhere) && !ignored(row)
		}
		if slices.ContainsFunc(rowsSince(r, path, target.Ref.Document, last.Number), takesDown) || isVacant && p.hasLostItsPage(r, target, last, ignored) {
			p.keepDown(r, path, Superseded)
		}
	}
}

// hasLostItsPage reports whether a publication is of a file or of a deleted page, and somebody else has withdrawn
// the page above it since a row. That would have taken it down too.
func (p *Rollback) hasLostItsPage(r storage.Reader, target, since *live.Row, ignored func(*live.Row) bool) bool {
	if revision := history.Get(r, target.Ref); revision == nil || revision.IsPage && repository.PathOf(r, target.Ref.Document) != "" {
		return false
	}
	withdraws := func(row *live.Row) bool { return row.Action == manifest.Withdraw && !ignored(row) }
	for above := content.Parent(target.Path); above != "/"; above = content.Parent(above) {
		if p.targets[above] != nil || live.Publications.Get(r, above) != nil {
			return false
		}
		if slices.ContainsFunc(rowsSince(r, above, 0, since.Number), withdraws) {
			return true
		}
		if draft := repository.Stat(r, above); draft != nil && draft.IsPage() {
			return false
		}
	}
	return false
}

// wasDeletedWhileDown reports whether a document is not live, and has been deleted since its withdrawal.
// Nobody asks for the withdrawal of such a page, so it would stay for good if it came back.
func wasDeletedWhileDown(r storage.Reader, document uint64) bool {
	if repository.PathOf(r, document) != "" || live.AddressOf(r, document) != "" {
		return false
	}
	removal := repository.RemovalOf(r, repository.ByNumber(r, document))
	for _, withdrawal := range live.RowsOf(r, document) {
		if !withdrawal.Idle {
			return removal != nil && removal.Time.After(withdrawal.Time)
		}
	}
	return false
}

// rowsSince returns the rows after one, of a path and of a document.
func rowsSince(r storage.Reader, path string, document, number uint64) (rows []*live.Row) {
	for _, newestFirst := range []iter.Seq2[string, *live.Row]{live.RowsAt(r, path), live.RowsOf(r, document)} {
		for _, row := range newestFirst {
			if row.Number <= number {
				break
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// spareParts leaves the files of a superseded page alone, since the later decision was about them too.
func (p *Rollback) spareParts(r storage.Reader, byPath map[string][]*live.Row) {
	superseded := map[string]bool{}
	for _, omission := range p.LeftAlone {
		superseded[omission.Path] = !p.covers(omission.Path)
	}
	for _, path := range p.paths() { // a page sorts before its parts
		if len(byPath[path]) == 0 || !p.covers(path) {
			continue
		}
		row := slices.MaxFunc(byPath[path], byNumber)
		if isOfPart(row) && superseded[row.With] {
			p.spare(r, path, Superseded)
			superseded[path] = true
		}
	}
}

// spareNeeded keeps live what only went along, if pages that stay live have come to need it.
func (p *Rollback) spareNeeded(r storage.Reader, byPath map[string][]*live.Row) {
	cameAs := func(path string, reason manifest.Reason) bool {
		rows := byPath[path]
		return p.covers(path) && p.targets[path] == nil && len(rows) > 0 && !slices.ContainsFunc(rows, func(row *live.Row) bool { return row.Reason != reason })
	}
	for _, path := range p.paths() {
		if cameAs(path, manifest.Parent) && p.hasNewcomerBelow(r, byPath[path][0]) {
			p.spare(r, path, "is needed by pages that have gone live below it")
		}
	}
	for spared := true; spared; { // what stays may use more
		spared = false
		for _, path := range p.paths() {
			if cameAs(path, manifest.Referenced) && !p.covers(live.UsersOf(r, path)...) {
				p.spare(r, path, "is used by other live pages")
				spared = true
			}
		}
	}
}

// hasNewcomerBelow reports whether something that stays live has been published below a row's page since.
func (p *Rollback) hasNewcomerBelow(r storage.Reader, parent *live.Row) bool {
	for _, path := range live.PublishedWithin(r, parent.Path) {
		if p.covers(path) {
			continue
		}
		if latest := latestRow(live.RowsAt(r, path)); latest != nil && latest.Number > parent.Number {
			return true
		}
	}
	return false
}
