package transfer

import (
	"cmp"
	"iter"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// region is a set of subtrees.
type region struct{ roots, above map[string]bool }

func regionOf(roots []string) region {
	g := region{map[string]bool{}, map[string]bool{}}
	for _, root := range roots {
		g.add(root)
	}
	return g
}

func (g region) add(root string) {
	g.roots[root] = true
	for path := root; path != "/"; {
		path = content.Parent(path)
		g.above[path] = true
	}
}

func (g region) holds(path string) bool {
	for ; !g.roots[path]; path = content.Parent(path) {
		if path == "/" {
			return false
		}
	}
	return true
}

func (g region) overlaps(subtree string) bool { return g.above[subtree] || g.holds(subtree) }

// Departures returns the moves that may have carried the documents of some subtrees, in any number of steps, and
// the paths outside those subtrees to which they lead. Some may be free again.
func Departures(r storage.Reader, roots []string) (moves []interchange.Move, destinations []string) {
	reached, seen, searchedAbove := regionOf(roots), map[interchange.Move]bool{}, map[string]bool{}
	follow := func(revisions iter.Seq[*history.Revision]) {
		for revision := range revisions {
			move := interchange.Move{From: revision.From, To: revision.Path}
			if !seen[move] {
				moves, seen[move] = append(moves, move), true
			}
			if !reached.holds(move.To) {
				reached.add(move.To)
				destinations = append(destinations, move.To)
			}
		}
	}
	search := func(subtree string) {
		follow(history.MovedFrom(r, subtree))
		for above := content.Parent(subtree); above != "/" && !searchedAbove[above]; above = content.Parent(above) {
			searchedAbove[above] = true
			follow(history.MovedFromExactly(r, above))
		}
	}
	for queue := roots; len(queue) > 0; {
		known := len(destinations)
		for _, subtree := range queue {
			search(subtree)
		}
		queue = destinations[known:]
	}
	return moves, destinations
}

// Deleted implements interchange.Tree.
func (t *Tree) Deleted() (deleted []interchange.Deleted) {
	t.view(func(r storage.Reader) {
		listed := regionOf(t.roots)
		var tops []*repository.Info
		for top := range repository.Removals(r) {
			if path, _ := repository.LastPath(r, top.Number()); path != "" && listed.overlaps(path) {
				tops = append(tops, top)
			}
		}
		slices.SortFunc(tops, func(a, b *repository.Info) int { return cmp.Compare(a.Edit, b.Edit) })
		for _, top := range tops {
			removal := history.Get(r, top.Revision)
			isPruned := removal != nil && removal.Cause.Kind == history.Import
			path, parent := repository.LastPath(r, top.Number())
			hasPlace := top.Source != nil && repository.PathOf(r, parent) != "" && !repository.Exists(r, path)
			for info := range repository.RemovedWith(r, top) {
				if info.Source == nil {
					continue
				}
				document := interchange.Deleted{
					Record: interchange.Record{Type: info.Type, Source: info.Source}, IsPruned: isPruned,
					Imported: func() *content.Node { return t.read(info.Imported) },
				}
				if hasPlace {
					document.Place, _ = repository.LastPath(r, info.Number())
				}
				deleted = append(deleted, document)
			}
		}
	})
	return deleted
}
