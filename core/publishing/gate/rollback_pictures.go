package gate

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/storage"
)

// A language copy's pictures are no parts of it, and still come and go with it.

// addPictures brings back those that the returning copies show, and that came down only for being unused.
func (p *Rollback) addPictures(r storage.Reader) {
	for _, path := range p.paths() {
		page := p.targets[path]
		if page == nil || !isLanguageCopy(r, page.Ref.Document) || liveRevision(r, path) == page.Revision {
			continue
		}
		for _, file := range namedFiles(r, path, page.Ref) {
			if latest := latestRow(live.RowsAt(r, file)); latest != nil && latest.Reason == manifest.Unused {
				p.bringBack(r, latest, path)
			}
		}
	}
}

// dropPictures takes down those that no page shows afterwards. A rollback of some rows has these among them.
func (p *Rollback) dropPictures(r storage.Reader) {
	if page := p.targets[p.asked]; page == nil || liveRevision(r, p.asked) == page.Revision {
		return
	}
	shows := func(user, file string) bool {
		return !p.covers(user) || slices.Contains(namedFiles(r, p.asked, p.targets[p.asked].Ref), file)
	}
	for _, path := range p.paths() {
		for _, file := range lostCopies(r, path, shows) {
			if last := lastPublication(r, file); last != nil && isCopiedPicture(r, last) && !p.covers(file) {
				p.targets[file] = nil
			}
		}
	}
}

// isCopiedPicture reports whether a publication is of a picture that went along with a language copy.
func isCopiedPicture(r storage.Reader, row *live.Row) bool {
	return row.Reason == manifest.Referenced && isLanguageCopy(r, row.Ref.Document)
}
