package gate

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// addMovers adds those who have brought a document from one path to another since one of its revisions, which
// may be nil. A move writes only the top of a subtree, so that takes the histories of the ancestors.
func (a *authors) addMovers(since *history.Revision, from, to string) {
	if since == nil {
		return
	}
	var made []*history.Revision
	for _, move := range movesAbove(a.r, since.Document, since.Time) {
		if to != from && content.Within(to, move.Path) {
			made, to = append(made, move), move.From+to[len(move.Path):]
		}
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

// movesAbove returns the moves since some time of a document and of its ancestors, also those that it has left, newest first.
func movesAbove(r storage.Reader, document uint64, since time.Time) (moves []*history.Revision) {
	for queue, i := []uint64{document}, 0; i < len(queue); i++ {
		info := repository.ByNumber(r, queue[i])
		if info == nil {
			continue
		}
		follow := func(parent uint64) {
			if !slices.Contains(queue, parent) {
				queue = append(queue, parent)
			}
		}
		if head := history.Get(r, info.Revision); head != nil && !head.Time.Before(since) { // which spares most a scan
			for revision := range history.List(r, info.Revision) {
				if revision.Time.Before(since) {
					break
				}
				if revision.From != "" {
					moves = append(moves, revision)
				}
				if revision.Left != nil {
					follow(revision.Left.Parent)
				}
			}
		}
		_, parent := repository.LastPath(r, info.Number())
		follow(parent)
	}
	slices.SortStableFunc(moves, func(x, y *history.Revision) int { return y.Time.Compare(x.Time) })
	return moves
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
