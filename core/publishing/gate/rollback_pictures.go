package gate

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

// addPictures has the pictures of the language copies in a rollback, which are no parts of those, come and go with them.
func (p *Rollback) addPictures(r storage.Reader) {
	shows := func(user, file string) bool {
		target := p.targets[user]
		return !p.covers(user) || target != nil && slices.Contains(namedFiles(r, user, target.Ref), file)
	}
	var needed, lost []string
	for _, path := range p.paths() {
		if target := p.targets[path]; target != nil && isLanguageCopy(r, target.Ref.Document) {
			needed = append(needed, namedFiles(r, path, target.Ref)...)
		}
		lost = append(lost, lostCopies(r, path, shows)...)
	}
	slices.Sort(needed)
	for _, file := range lost {
		if _, isNeeded := slices.BinarySearch(needed, file); !isNeeded && !p.covers(file) {
			p.takeDown(r, file)
		}
	}
	for _, file := range needed {
		if !p.covers(file) && cameDownUnused(r, file) {
			p.targets[file] = lastPublication(r, file)
		}
	}
}

// cameDownUnused reports whether a copied picture is down only because no live page showed it.
func cameDownUnused(r storage.Reader, path string) bool {
	latest := latestRow(live.RowsAt(r, path))
	return latest != nil && latest.Action == manifest.Withdraw && !latest.Idle && isLanguageCopy(r, latest.Ref.Document) &&
		(isOfPart(latest) || latest.Grounds.Cause == review.ByRollback)
}
