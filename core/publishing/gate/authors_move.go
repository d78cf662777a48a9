package gate

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// addMovers adds those who have brought a document from one path to another since one of its revisions, which
// may be nil.
func (a *authors) addMovers(since *history.Revision, from, to string) {
	if since == nil {
		return
	}
	var made []*history.Revision
	for former, move := range repository.FormerPaths(a.r, since.Document, to, since.Time) {
		if to == from {
			break
		}
		made, to = append(made, move), former
	}
	// In format 1 a move wrote every document that it took along.
	if upgraded := repository.Format1State(a.r, since.Document); to != from && upgraded != nil && upgraded.Path != from {
		a.add(review.Person{User: upgraded.By})
		a.Incomplete = true
	}
	for _, move := range slices.Backward(made) {
		a.addOrigin(move.Origin)
	}
}

// displacersOf returns the authors of a withdrawal: whoever has deleted its page, or moved it from its address.
func displacersOf(r storage.Reader, entry manifest.Entry) review.Authorship {
	publication := live.Publications.Get(r, entry.Path)
	if publication == nil || DocumentAt(r, entry.Path) == entry.Document {
		return review.Authorship{}
	}
	found := authors{r: r}
	present, _ := repository.LastPath(r, entry.Document)
	found.addMovers(history.Get(r, publication.Ref), entry.Path, present)
	if removal := repository.RemovalOf(r, repository.ByNumber(r, entry.Document)); removal != nil {
		found.addOrigin(removal.Origin)
	}
	return found.Authorship
}
