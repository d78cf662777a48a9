package revert

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// undeletion plans for what was last deleted from a path to come back. If the path is in use, and tree is set,
// that goes for each free path below it.
func undeletion(r storage.Reader, path string, tree bool) ([]*Reversal, error) {
	known := repository.KnownAt(r, path)
	switch {
	case len(known) == 0:
		return nil, fault.NotFound.New("nothing has been deleted from %s; 'wftui content deleted' lists what was", path)
	case known[0].Removed:
		return comeback(r, known[0]), nil
	case !tree:
		return nil, fault.Conflict.New("%s is not deleted; name a --revision or a time with --at, or bring back what was deleted below it with --tree", path)
	}
	latest := map[string]repository.Known{}
	for _, top := range known {
		for k := range top.WithDescendants(r) {
			vacant := k.Removed && repository.Stat(r, k.Path) == nil && repository.Stat(r, content.Parent(k.Path)) != nil
			if other, found := latest[k.Path]; vacant && (!found || k.Edit > other.Edit) {
				latest[k.Path] = k
			}
		}
	}
	var plan []*Reversal
	for _, k := range latest {
		plan = append(plan, comeback(r, k)...)
	}
	slices.SortFunc(plan, func(a, b *Reversal) int { return cmp.Compare(a.Path, b.Path) })
	return plan, nil
}

// comeback plans for a deleted document to return with all that went with it.
func comeback(r storage.Reader, top repository.Known) []*Reversal {
	plan := []*Reversal{{Document: top.Number(), Path: top.Path, Presence: ReturnsAnyway}}
	return append(plan, removedAhead(r, top, history.Get(r, top.Revision))...)
}

// removedAhead plans the return of what a restore or an undo removed below a document. Unlike a person, those
// take a subtree away from the bottom up, so it does not come back with its top.
func removedAhead(r storage.Reader, top repository.Known, removal *history.Revision) (plan []*Reversal) {
	if removal == nil || removal.Action != history.Removed || removal.Cause.Kind != history.Restore && removal.Cause.Kind != history.Undo {
		return nil
	}
	present := map[uint64]bool{top.Number(): true} // once the plan is carried out
	for k := range top.WithDescendants(r) {
		head := history.Get(r, k.Revision)
		_, parent := repository.LastPath(r, k.Number())
		switch {
		case head == nil || !present[parent]:
		case head.Action != history.Removed:
			present[k.Number()] = true
		case head.By == removal.By && head.Cause.Kind == removal.Cause.Kind && head.Cause.Run == removal.Cause.Run:
			present[k.Number()] = true
			plan = append(plan, &Reversal{Document: k.Number(), Path: k.Path, Presence: Returns})
		}
	}
	return plan
}
