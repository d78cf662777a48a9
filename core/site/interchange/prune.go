package interchange

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// isShared reports whether a folder holds the content of many sites.
func isShared(path string) bool {
	return depthOf(path) < 2 || slices.Contains([]string{content.AssetRoot, "/content/experience-fragments", "/content/cq:tags"}, path)
}

// notePruneRoot makes a package without a filter answer for each folder in which it has a document.
func (l *ledger) notePruneRoot(path string) {
	if last := len(l.pruneRoots) - 1; last >= 0 && content.Within(path, l.pruneRoots[last]) {
		return
	}
	if parent := content.Parent(path); content.Within(parent, l.Path) && !isShared(parent) {
		path = parent
	}
	l.pruneRoots = append(l.pruneRoots, path)
}

func (l *ledger) gone(path, name string) {
	l.report.Gone = append(l.report.Gone, name)
	if l.Prune {
		l.report.Pruned = append(l.report.Pruned, path)
		l.report.HasChanged = true
	}
}

// findGone finds what earlier imports made and the upload lacks. With Prune, it removes that.
func (l *ledger) findGone() error {
	roots := l.pruneRoots
	switch {
	case !l.IsWhole:
		return nil
	case l.filter != nil:
		roots = l.filter.roots()
	case l.Format == MarkdownSite || !isShared(l.Path):
		roots = []string{l.Path}
	}
	p := pruner{ledger: l, roots: setOf(roots), homes: l.findHomes()}
	if err := p.sweep(); err != nil {
		return err
	}
	p.checkShare(outermost(roots))
	return nil
}

// pruner judges each document by its home: the path that it had in the upload that brought it.
type pruner struct {
	*ledger
	roots map[string]bool   // the upload answers for the homes within them
	homes map[string]string // of the documents that have been moved, by their places
}

func (p pruner) homeOf(path string) string { return cmp.Or(p.homes[path], path) }

// lacks reports whether a document from this home has gone from the upload.
func (p pruner) lacks(home string) bool {
	return !p.inUpload[home] && isWithinAny(home, p.roots) && p.filter.removes(home) && p.MayWrite(home) == nil
}

// stray is a document whose place the upload does not claim.
type stray struct {
	path string
	Record
}

// sweep looks at children before their parents, so that a folder which still holds something stays.
func (p pruner) sweep() error {
	strays := p.strays()
	if len(strays) == 0 {
		return nil
	}
	holdsSomething, removed := map[string]bool{}, map[string]bool{}
	for path := range p.claimed {
		holdsSomething[content.Parent(path)] = true
	}
	for _, s := range slices.Backward(strays) {
		name, wasImported := p.describe(s)
		if name != "" {
			p.gone(s.path, name)
		}
		// What was made from an asset, and the parts of a package's page, go along with it.
		isOwnWork := p.Format == MarkdownSite || isPageOrAsset(s.Type) || s.Source != nil
		switch {
		case !p.Prune || !wasImported:
			if isOwnWork || holdsSomething[s.path] {
				holdsSomething[content.Parent(s.path)] = true
			}
			continue
		case !holdsSomething[s.path] || s.Type == content.AssetType:
			removed[s.path] = true
			continue
		}
		holdsSomething[content.Parent(s.path)] = true
		if err := p.empty(s, name); err != nil {
			return err
		}
	}
	for _, s := range strays {
		if removed[s.path] && !isWithinAny(content.Parent(s.path), removed) {
			if err := p.target.Remove(s.path); err != nil {
				return err
			}
			p.report.HasChanged = true
		}
	}
	return nil
}

func isWithinAny(path string, roots map[string]bool) bool {
	for ; !roots[path]; path = content.Parent(path) {
		if path == "/" {
			return false
		}
	}
	return true
}

func isPageOrAsset(nodeType string) bool {
	return nodeType == content.PageType || nodeType == content.AssetType
}

// strays looks within the roots, and wherever a document that has gone from them has been moved.
func (p pruner) strays() (strays []stray) {
	searched := maps.Clone(p.roots)
	for path, home := range p.homes {
		searched[path] = searched[path] || p.lacks(home)
	}
	for path, record := range p.tree.Below("/") {
		if !p.claimed[path] && isWithinAny(path, searched) {
			strays = append(strays, stray{path, record})
		}
	}
	slices.SortFunc(strays, func(a, b stray) int { return cmp.Compare(a.path, b.path) })
	return strays
}

// describe says whether a stray is this upload's to remove, and how it is named in the report. A folder is not named.
func (p pruner) describe(s stray) (name string, wasImported bool) {
	if p.Format == MarkdownSite {
		node := p.tree.Node(s.path)
		if isMadeHere(s.Record, node) {
			return "", false
		}
		file, inSite := node.SiteFile(s.path)
		return p.inSite(file), inSite
	}
	last, home := originOf(s.Record), p.homeOf(s.path)
	if last.Format != FileVault && last.Format != OwnPackage || last.Path != hashOfNames(home) || !p.lacks(home) {
		return "", false
	}
	if p.MayWrite(s.path) != nil {
		p.warnings.add("%s has gone from the package, but stays, since it has been moved to where you may not write", home)
		return "", false
	}
	return s.path, true
}

// isMadeHere reports whether a site never had the file of a document, as with a language copy and its pictures. The
// imports of format 1 left no Source, so without one, what the document holds must tell.
func isMadeHere(record Record, node *content.Node) bool {
	props := node.Body().Props
	switch {
	case len(record.Source) > 0:
		return originOf(record).IsFolder && node.IsMarkdownCopy() // an import made only the folder
	case node.IsMarkdown():
		return node.IsMarkdownCopy() || props[content.ImportedProp].Text() == ""
	default:
		return node.IsCopiedFile() || props[content.OriginalProp].Text() != ""
	}
}

// empty takes the content of a page that must stay for what is below it.
func (l *ledger) empty(s stray, name string) error {
	if name == "" {
		return nil
	}
	present := l.tree.Node(s.path)
	emptied := &content.Node{Name: present.Name, Type: present.Type, Props: present.Props}
	if l.Format == MarkdownSite {
		emptied = asSiteFolder(present)
	}
	return l.target.Put(Write{Path: s.path, Root: emptied, Source: origin{originHeader: originHeader{IsFolder: true}}.encode()})
}

// checkShare notes if more than half of a root's pages and assets are pruned, wherever they are now.
func (p pruner) checkShare(roots []string) {
	if len(p.report.Pruned) == 0 {
		return
	}
	isPruned := setOf(p.report.Pruned)
	for _, root := range roots {
		pruned, total := 0, 0
		for path, record := range p.tree.Below("/") {
			if !content.Within(p.homeOf(path), root) || !isPageOrAsset(record.Type) || p.MayWrite(path) != nil {
				continue
			}
			if !originOf(record).IsFolder {
				total++
			}
			if isPruned[path] {
				pruned++
			}
		}
		if 2*pruned > total {
			p.report.PrunesMost = fmt.Sprintf("remove %s of the %s pages and assets under %s", text.Number(pruned), text.Number(total), root)
			return
		}
	}
}
