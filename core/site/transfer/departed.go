package transfer

import (
	"cmp"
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

// Destinations returns the paths outside some subtrees to which their documents may have been moved, in any
// number of steps. Some may be free again.
func Destinations(r storage.Reader, roots []string) (paths []string) {
	moves := slices.Collect(history.MovedFrom(r, "/"))
	reached := regionOf(roots)
	for known := -1; known < len(paths); {
		known = len(paths)
		for _, move := range moves {
			if !reached.holds(move.Path) && reached.overlaps(move.From) {
				reached.add(move.Path)
				paths = append(paths, move.Path)
			}
		}
	}
	return paths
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
			for info := range repository.RemovedWith(r, top) {
				if info.Source != nil {
					deleted = append(deleted, interchange.Deleted{
						Record: interchange.Record{Type: info.Type, Source: info.Source}, IsPruned: isPruned,
						Imported: func() *content.Node { return t.read(info.Imported) },
					})
				}
			}
		}
	})
	return deleted
}
