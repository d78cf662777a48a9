package interchange

import (
	"errors"
	"path"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// site turns Markdown into pages, and the files beside it into assets.
type site struct {
	top   *folder
	blobs Blobs
	tree  Tree
}

func checkSiteTarget(o Options) error {
	if o.To == "" {
		return needsTarget(o.Name, "is Markdown")
	}
	if _, inner := content.Split(o.To); o.To == "/" || inner != "" {
		return fault.Invalid.New("%s is Markdown, and %s cannot be a page; name one that can, as in --to /content/site", o.Name, o.To)
	}
	return nil
}

// openSite takes a folder of Markdown as the page o.To.
func openSite(top *folder, o Options) (*Upload, error) {
	if err := checkSiteTarget(o); err != nil {
		return nil, err
	}
	first := func(tree Tree) part { return (&site{top, o.Blobs, tree}).node(o.To, top, nil, false) }
	return &Upload{Format: MarkdownSite, Path: o.To, IsWhole: true, scope: o.To, first: first, leftOut: top.trim(false)}, nil
}

// openLonePage takes one Markdown file into the folder o.To.
func openLonePage(f *file, o Options) (*Upload, error) {
	top := &folder{files: []*file{f}}
	top.path, f.name = path.Split(f.name)
	f.folder = top
	upload, err := openSite(top, o)
	if err == nil {
		upload.IsWhole = false
	}
	return upload, err
}

// node returns the part at a path, which has a folder, or a Markdown file beside where that would be, or both.
// isBundled says that the folder is inside a page's bundle, so that its files go with that page.
func (s *site) node(at string, f *folder, beside *file, isBundled bool) part {
	page := beside
	if page == nil && f != nil {
		if i := slices.IndexFunc(f.files, func(f *file) bool { return content.IsIndexFile(f.name) && s.mayBePage(at, f) }); i >= 0 {
			page = f.files[i]
		}
	}
	below := func() []part {
		if f == nil {
			return nil
		}
		return s.children(at, f, page, isBundled)
	}
	if page == nil {
		p := siteFolderPart(at, isBundled)
		p.isBranch, p.below = true, func(*document) []part { return below() }
		return p
	}
	return part{
		path: at, kind: pagePart, name: page.relative(), files: []*file{page}, isBranch: f != nil && len(f.files)+len(f.folders) > 1,
		read: func() (*document, error) { return readMarkdown(page, at) },
		below: func(read *document) (parts []part) {
			if read == nil || read.root != nil {
				return below()
			}
			if f != nil {
				parts = append(parts, siteFolderPart(at, isBundled))
			}
			parent := at
			if page == beside {
				parent = content.Parent(at)
			}
			return append(append(parts, assetPart(page, parent, page.name, s.blobs)), below()...)
		},
	}
}

// SiteFolder returns the node for a site's folder that has no index file.
func SiteFolder(at string) *content.Node {
	return &content.Node{Name: content.Name(at), Type: content.PageType, Props: content.Properties{content.SiteFileProp: content.String(content.SiteFolder)}}
}

func siteFolderPart(at string, isBundled bool) part {
	root := SiteFolder(at)
	if isBundled {
		root.Type = content.FolderType
	}
	return part{path: at, kind: folderPart, read: func() (*document, error) { return &document{root: root}, nil }}
}

// mayBePage keeps a Markdown file that travels as an asset that way, since both would be published as one file.
func (s *site) mayBePage(parent string, f *file) bool {
	if !content.IsMarkdownFile(f.name) {
		return false
	}
	record, _ := s.tree.Record(content.Join(parent, f.name))
	return record.Type != content.AssetType
}

// children lists what a folder holds, but for the file of its own page.
func (s *site) children(at string, f *folder, own *file, isBundled bool) (parts []part) {
	pages, clashes := s.pagesIn(at, f)
	bundles := isBundled || f != s.top && generatorOf(f).settings == nil && f.isBundle()
	done := map[string]bool{}
	for _, name := range f.names() {
		file, node := f.file(name), name
		if file != nil && pages[stemOf(name)] == file {
			node = stemOf(name)
		}
		if file != nil && file == own || done[node] {
			continue
		}
		done[node] = true
		path, err := documentPath(at, node)
		switch sub := f.folder(node); {
		case clashes[name] != nil:
			parts = append(parts, failedPart(at, clashes[name]))
		case err != nil:
			parts = append(parts, failedPart(at, fault.Invalid.New("%s%s: %v", f.path, name, err)))
		case pages[node] != nil || sub != nil:
			parts = append(parts, s.node(path, sub, pages[node], bundles && pages[node] == nil && !sub.holdsMarkdown()))
		default:
			parts = append(parts, s.asset(file, at))
		}
	}
	return parts
}

// asset says so if it takes a Markdown file for the first time.
func (s *site) asset(f *file, parent string) part {
	p := assetPart(f, parent, f.name, s.blobs)
	if read := p.read; s.mayBePage(parent, f) {
		p.read = func() (*document, error) {
			original, err := read()
			if err == nil {
				original.warnings.add("%s: another file has the name of its page; it is imported as it is, without properties", f.path())
			}
			return original, err
		}
	}
	return p
}

// pagesIn returns the files of a folder that are the pages below it, by their node's name. Where two files would
// become one node, as a.md and a.markdown or LICENSE.md and LICENSE, the second Markdown file stays a plain one.
// clashes says why a name cannot be imported at all.
func (s *site) pagesIn(at string, f *folder) (pages map[string]*file, clashes map[string]error) {
	pages, clashes = map[string]*file{}, map[string]error{}
	byFoldedName := map[string]string{}
	for _, name := range f.names() {
		file, folded := f.file(name), content.FoldName(name)
		if other, taken := byFoldedName[folded]; taken {
			clashes[name] = fault.Invalid.New("%s%s and %s differ only in letter case or in how accents are encoded, so one could overwrite the other; rename one", f.path, other, name)
		}
		byFoldedName[folded] = name
		switch stem := stemOf(name); {
		case file == nil:
		case f.folder(name) != nil:
			clashes[name] = file.invalid(errors.New("the zip has both a file and a folder of this name"))
		case !content.IsIndexFile(name) && pages[stem] == nil && f.file(stem) == nil && s.mayBePage(at, file) && !s.hasIndex(content.Join(at, stem), f.folder(stem)):
			pages[stem] = file
		}
	}
	return pages, clashes
}

func (s *site) hasIndex(at string, f *folder) bool {
	return f != nil && slices.ContainsFunc(f.files, func(f *file) bool { return content.IsIndexFile(f.name) && s.mayBePage(at, f) })
}
