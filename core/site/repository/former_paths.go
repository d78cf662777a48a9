package repository

import (
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// A move writes only the top of a subtree, so where a document has been takes the histories of its ancestors.

// FormerPaths visits the paths that a document has left since some time on its way to a path, newest first,
// each with the move that took it away.
func FormerPaths(r storage.Reader, document uint64, path string, since time.Time) iter.Seq2[string, *history.Revision] {
	return func(yield func(string, *history.Revision) bool) {
		at := path
		for _, move := range MovesAbove(r, document, since) {
			if !content.Within(at, move.Path) {
				continue
			}
			if at = move.From + at[len(move.Path):]; !yield(at, move) {
				return
			}
		}
	}
}

// MovesAbove returns the moves since some time of a document and of its ancestors, also those that it has left, newest first.
func MovesAbove(r storage.Reader, document uint64, since time.Time) (moves []*history.Revision) {
	for queue, i := []uint64{document}, 0; i < len(queue); i++ {
		info := ByNumber(r, queue[i])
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
		_, parent := LastPath(r, info.Number())
		follow(parent)
	}
	slices.SortStableFunc(moves, func(x, y *history.Revision) int { return y.Time.Compare(x.Time) })
	return moves
}
