package interchange

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Site is Markdown, and the files around it, as the documents that they become.
type Site struct {
	Path      string
	Whole     bool       // it is a folder, so what it lacks has gone
	documents []document // parents first
	originals Originals
}

type document struct {
	path string
	root *content.Node
}

// Count leaves out the pages that only stand for folders.
func (s *Site) Count() (nodes, pages, assets int) {
	for _, d := range s.documents {
		for range d.root.Walk(d.path) {
			nodes++
		}
		if d.root.IsMarkdown() {
			pages++
		}
	}
	return nodes, pages, len(s.originals)
}

// Tree is the content that an upload is imported into.
type Tree interface {
	Node(path string) *content.Node
	// Below visits the documents under a path.
	Below(path string) iter.Seq2[string, *content.Node]
}

// Plan is what an import must do. Its files are named as in the uploaded folder.
type Plan struct {
	Before               []content.Edit // go ahead of Edits, and no launcher hears of them
	Edits                []content.Edit
	Added, Changed, Gone []string
	Unchanged            int
	Overwritten          []string // pages that were edited in the workspace too
	Kept                 []string // the paths of a package's assets that stay as they are
	Pruned               []string // the paths of the pages and assets that are removed
	Present              int      // the pages and assets below the target before the import
}

const overwrittenLabel = "Before an import replaced edits"

// Plan touches only the documents whose files differ from those last imported, so that what people and
// steps have done to the others stays. With prune, it removes those whose files have gone.
func (s *Site) Plan(tree Tree, prune bool) (*Plan, error) {
	if err := checkNoAssetAbove(tree, s.Path); err != nil {
		return nil, err
	}
	p := &planner{Site: s, tree: tree, removed: map[string]bool{}}
	if s.Whole {
		p.findGone(prune)
	}
	for _, d := range s.documents {
		if err := p.place(d); err != nil {
			return nil, err
		}
	}
	return &p.plan, nil
}

type planner struct {
	*Site
	tree    Tree
	plan    Plan
	removed map[string]bool
}

func (p *planner) edit(edit content.Edit) { p.plan.Edits = append(p.plan.Edits, edit) }

// fileOf returns "" for a folder, and for what no import made.
func (p *planner) fileOf(path string, root *content.Node) string {
	file, _ := root.SiteFile(path)
	return strings.TrimPrefix(file, content.Below(p.Path))
}

func (p *planner) place(d document) error {
	present, file := p.tree.Node(d.path), p.fileOf(d.path, d.root)
	switch {
	case present == nil || p.removed[d.path]:
		if p.edit(content.Edit{Op: content.OpMerge, Path: d.path, Node: d.root}); file != "" {
			p.plan.Added = append(p.plan.Added, file)
		}
	case (present.Type == content.AssetType) != (d.root.Type == content.AssetType):
		return fault.Conflict.New("%s is a %s, which a %s cannot replace; remove it first, as --prune does if its file has gone", d.path, present.Type, d.root.Type)
	case file == "":
	case d.root.Type == content.AssetType:
		p.updateAsset(d, present, file)
	default:
		p.updatePage(d, present, file)
	}
	return nil
}

func (p *planner) updatePage(d document, present *content.Node, file string) {
	imported := present.Body().Props[content.ImportedProp]
	switch {
	case p.fileOf(d.path, present) == file && imported.Equal(d.root.Body().Props[content.ImportedProp]):
		p.plan.Unchanged++
		return
	case present.Child(content.ContentName) == nil:
		p.plan.Added = append(p.plan.Added, file)
	default:
		p.plan.Changed = append(p.plan.Changed, file)
		written, _ := Markdown(present) // a page that cannot be written has been edited
		if hash := hashOf(written); hash != imported.Text() && hash != d.root.Body().Props[content.ImportedProp].Text() {
			p.plan.Overwritten = append(p.plan.Overwritten, d.path)
			p.edit(content.Edit{Op: content.OpVersion, Path: d.path, Label: overwrittenLabel})
		}
	}
	p.edit(content.Edit{Op: content.OpMerge, Path: d.path, Node: d.root})
}

func (p *planner) updateAsset(d document, present *content.Node, file string) {
	original := p.originals[d.path]
	same := holds(present, original)
	if same && p.fileOf(d.path, present) == file {
		p.plan.Unchanged++
		return
	}
	if p.plan.Changed = append(p.plan.Changed, file); !same {
		p.edit(content.Edit{Op: content.OpVersion, Path: d.path, Label: newOriginalLabel})
	}
	p.edit(content.Edit{Op: content.OpMerge, Path: d.path, Node: withOriginal(present, d.root, original)})
	p.edit(content.Edit{Op: content.OpSet, Path: content.Join(d.path, content.ContentName), Props: d.root.Body().Props})
}

// findGone looks at children before their parents, so that a folder which still holds something stays.
func (p *planner) findGone(prune bool) {
	incoming := make(map[string]*content.Node, len(p.documents))
	for _, d := range p.documents {
		incoming[d.path] = d.root
	}
	present, holdsSomething := maps.Collect(p.tree.Below(p.Path)), map[string]bool{p.Path: true}
	if root := p.tree.Node(p.Path); root != nil {
		present[p.Path] = root
	}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(present))) {
		was, is := present[path], incoming[path]
		file, inSite := was.SiteFile(path)
		if is != nil && (is.Type == content.AssetType) != (was.Type == content.AssetType) {
			is = nil
		}
		if was.Child(content.ContentName) != nil {
			p.plan.Present++
		}
		hasGone := file != "" && (is == nil || p.fileOf(path, is) == "")
		if hasGone {
			p.plan.Gone = append(p.plan.Gone, p.fileOf(path, was))
		}
		if hasGone && prune {
			p.plan.Pruned = append(p.plan.Pruned, path)
		}
		switch {
		case prune && inSite && is == nil && !holdsSomething[path]:
			p.removed[path] = true
			p.edit(content.Edit{Op: content.OpRemove, Path: path})
			continue
		case prune && hasGone:
			p.edit(content.Edit{Op: content.OpRemove, Path: content.Join(path, content.ContentName)})
			p.edit(content.Edit{Op: content.OpSet, Path: path, Props: content.Properties{content.SiteFileProp: content.String(content.SiteFolder)}})
		}
		holdsSomething[content.Parent(path)] = true
	}
	slices.Sort(p.plan.Gone)
}
