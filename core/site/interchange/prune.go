package interchange

import (
	"cmp"
	"fmt"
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
	for _, root := range outermost(roots) {
		if err := l.sweep(root); err != nil {
			return err
		}
	}
	return nil
}

// stray is a document that the upload does not have.
type stray struct {
	path string
	Record
}

// sweep looks at children before their parents, so that a folder which still holds something stays.
func (l *ledger) sweep(root string) error {
	strays, total := l.straysWithin(root)
	holdsSomething, removed := map[string]bool{}, map[string]bool{}
	for _, s := range slices.Backward(strays) {
		name, wasImported := l.describe(s)
		if name != "" {
			l.gone(s.path, name)
		}
		// What was made from an asset, and the parts of a package's page, go along with it.
		isOwnWork := l.Format == MarkdownSite || isPageOrAsset(s.Type) || s.Source != nil
		switch {
		case !l.Prune || !wasImported:
			if isOwnWork || holdsSomething[s.path] {
				holdsSomething[content.Parent(s.path)] = true
			}
			continue
		case !holdsSomething[s.path] || s.Type == content.AssetType:
			removed[s.path] = true
			continue
		}
		holdsSomething[content.Parent(s.path)] = true
		if err := l.empty(s, name); err != nil {
			return err
		}
	}
	for _, s := range strays {
		if removed[s.path] && !isBelowAny(s.path, removed) {
			if err := l.target.Remove(s.path); err != nil {
				return err
			}
			l.report.HasChanged = true
		}
	}
	l.checkShare(root, total)
	return nil
}

func isBelowAny(path string, roots map[string]bool) bool {
	for path != "/" {
		if path = content.Parent(path); roots[path] {
			return true
		}
	}
	return false
}

func isPageOrAsset(nodeType string) bool {
	return nodeType == content.PageType || nodeType == content.AssetType
}

// straysWithin also counts the pages and assets there, without a site's folders.
func (l *ledger) straysWithin(root string) (strays []stray, total int) {
	visit := func(path string, record Record) {
		if isPageOrAsset(record.Type) && !originOf(record).IsFolder {
			total++
		}
		if !l.inUpload[path] {
			strays = append(strays, stray{path, record})
		}
	}
	if record, exists := l.tree.Record(root); exists {
		visit(root, record)
	}
	for path, record := range l.tree.Below(root) {
		visit(path, record)
	}
	slices.SortFunc(strays, func(a, b stray) int { return cmp.Compare(a.path, b.path) })
	return strays, total
}

// describe says whether a stray is this upload's to remove, and how it is named in the report. A folder is not named.
func (l *ledger) describe(s stray) (name string, wasImported bool) {
	if l.Format == MarkdownSite {
		node := l.tree.Node(s.path)
		if isMadeHere(s.Record, node) {
			return "", false
		}
		file, inSite := node.SiteFile(s.path)
		return l.inSite(file), inSite
	}
	last := originOf(s.Record)
	if last.Format != FileVault && last.Format != OwnPackage || last.Path != hashOfNames(s.path) || !l.filter.removes(s.path) || l.MayWrite(s.path) != nil {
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

// checkShare notes if more than half of a root's pages and assets are pruned.
func (l *ledger) checkShare(root string, total int) {
	pruned := 0
	for _, path := range l.report.Pruned {
		if !content.Within(path, root) {
			continue
		}
		if record, _ := l.tree.Record(path); isPageOrAsset(record.Type) {
			pruned++
		}
	}
	if 2*pruned > total && l.report.PrunesMost == "" {
		l.report.PrunesMost = fmt.Sprintf("remove %s of the %s pages and assets under %s", text.Number(pruned), text.Number(total), root)
	}
}
