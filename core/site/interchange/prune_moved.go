package interchange

import "github.com/wftui/wftui/core/site/content"

// maxFormerPaths ends the search for one document's home, since moves can form a cycle that makes ever longer paths.
const maxFormerPaths = 10_000

// findHomes returns the paths in AEM of the documents that have been moved from within the package's roots, by
// their places. A document whose home is not found is never pruned.
func (m *importer) findHomes() map[string]string {
	if m.Format != FileVault || len(m.Moves) == 0 {
		return nil
	}
	cameFrom := map[string][]string{}
	for _, move := range m.Moves {
		cameFrom[move.To] = append(cameFrom[move.To], move.From)
	}
	homes, roots := map[string]string{}, setOf(m.Roots())
	for path, record := range m.tree.Below("/") {
		if last := originOf(record); last.isMovedTo(path) {
			if home, found := last.traceBack(path, cameFrom); found && isWithinAny(home, roots) {
				homes[path] = home
			}
		}
	}
	return homes
}

// traceBack undoes the moves that may have led to a place, until it has the path of which the origin keeps the hash.
func (o origin) traceBack(place string, cameFrom map[string][]string) (home string, found bool) {
	paths, seen := []string{place}, map[string]bool{place: true}
	for i := 0; i < len(paths) && len(paths) < maxFormerPaths; i++ {
		for top := paths[i]; top != "/"; top = content.Parent(top) {
			for _, from := range cameFrom[top] {
				former := from + paths[i][len(top):]
				if o.isOf(former) {
					return former, true
				}
				if !seen[former] && depthOf(former) <= content.MaxDepth {
					paths, seen[former] = append(paths, former), true
				}
			}
		}
	}
	return "", false
}
