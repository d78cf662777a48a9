package interchange

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// checkTarget refuses to put files inside an asset.
func (m *importer) checkTarget() error {
	for path := m.Path; path != "/" && (m.Format == MarkdownSite || m.Format == PlainFiles); {
		path = content.Parent(path)
		if record, _ := m.tree.Record(path); record.Type == content.AssetType && m.MayWrite(m.Path) == nil {
			return holdsNoFiles(path)
		}
	}
	return nil
}

func holdsNoFiles(asset string) error {
	return fault.Conflict.New("%s is an asset, so it cannot hold files; name a folder", asset)
}

// present returns the document that a page, folder or file goes over, or nil. An asset and anything else cannot
// take each other's place, unless the one that is there is pruned.
func (e *examination) present() (*content.Node, error) {
	if !e.exists {
		return nil, nil
	}
	present, isFile := e.tree.Node(e.path), e.part.kind == filePart
	file, inSite := present.SiteFile(e.path)
	switch {
	case isFile == (present.Type == content.AssetType):
		return present, nil
	case e.Format == PlainFiles && isFile:
		return nil, fault.Conflict.New("%s is a %s, so a file cannot replace it; move or remove it first", e.path, present.Type)
	case e.Format == PlainFiles:
		return nil, holdsNoFiles(e.path)
	case !inSite || !e.Prune:
		return nil, fault.Conflict.New("%s is a %s, which %s cannot replace; remove it first, as --prune does if its file has gone", e.path, present.Type, cmp.Or(e.part.name, "a folder"))
	}
	e.goneFile = e.inSite(file)
	return nil, nil
}

// inSite names a site's file from the top of the site.
func (m *importer) inSite(file string) string { return strings.TrimPrefix(file, content.Below(m.Path)) }

// decideFile settles a plain file. It brings nothing but bytes, so an asset that is there keeps its
// metadata and, unless the bytes differ, its renditions.
func (e *examination) decideFile() error {
	present, err := e.present()
	if err != nil {
		return err
	}
	e.status = added
	asset := content.NewAsset(nil, nil)
	if asset.Name = content.Name(e.path); present.Child(content.ContentName) != nil {
		asset = present
	}
	if present != nil {
		e.status = changed
		if _, err := e.part.files[0].findSum(); err != nil {
			return err
		}
	}
	if !holds(asset, e.part.files[0].sum) {
		if e.document, err = e.part.read(); err != nil {
			return err
		}
		e.warnings = e.document.warnings
		if bytes, _, _ := e.document.root.File(); !holds(asset, bytes.Hash) {
			asset = withOriginal(asset, e.document.root)
		}
	}
	if e.Format == MarkdownSite {
		asset = asSiteFile(asset, e.part.files[0])
	}
	e.nodeType, e.nodes = content.AssetType, nodesOfNewAsset
	if e.keep {
		e.kept = asset
	}
	e.write = &Write{Path: e.path, Root: asset}
	if asset == present {
		e.status, e.write, asset = unchanged, nil, nil
	}
	if e.Format == MarkdownSite {
		err = e.save(asset, nil)
	}
	if asset != nil {
		e.write.HasNewOriginal = hasNewOriginal(present, asset)
	}
	return err
}

// asSiteFile notes on an asset the name and the mode of its file. It returns the same node if it has them.
func asSiteFile(asset *content.Node, f *file) *content.Node {
	noted := content.Properties{content.SiteFileProp: content.String(asset.Name)}
	_, hasMode := asset.Body().Props[content.ExecutableProp]
	if f.isExecutable != nil && (*f.isExecutable || hasMode) {
		noted[content.ExecutableProp] = content.Boolean(*f.isExecutable)
	}
	if hasAll(asset.Body().Props, noted) {
		return asset
	}
	return withChild(asset, overlaid(asset.Body(), &content.Node{Props: noted}))
}

var nodesOfNewAsset = countDefined(content.NewAsset(nil, content.NewFile(content.OriginalName, content.Binary{}, "")))

var sourceRenditions = []string{content.OriginalName, content.UploadedName}

// holds reports whether an asset has these bytes as its original, or had before XMP writeback.
func holds(asset *content.Node, hash string) bool {
	return slices.ContainsFunc(sourceRenditions, func(name string) bool {
		rendition := asset.Rendition(name)
		if rendition == nil {
			return false
		}
		bytes, _, _ := rendition.File()
		return bytes.Hash == hash
	})
}

// withOriginal replaces an asset's original, and drops the renditions that were made from the one before.
func withOriginal(asset, original *content.Node) *content.Node {
	renditions := &content.Node{Name: content.Name(content.RenditionsPath), Type: "nt:folder", Children: []*content.Node{original}}
	if earlier := asset.Find(content.RenditionsPath); earlier != nil {
		for _, rendition := range earlier.Children {
			if !slices.Contains(sourceRenditions, rendition.Name) && !strings.HasPrefix(rendition.Name, content.DerivedPrefix) {
				renditions.Children = append(renditions.Children, rendition)
			}
		}
	}
	return withChild(asset, withChild(asset.Body(), renditions))
}

// decidePage settles a Markdown file. What people and steps have done to its page stays until the file changes.
func (e *examination) decidePage() error {
	present, err := e.present()
	if err != nil {
		return err
	}
	hasText, incoming := present != nil && present.Child(content.ContentName) != nil, e.document.root
	if e.document.unreadable != nil && hasText && present.Body().Props[content.UnreadableProp].Text() == "" {
		return e.document.unreadable // a mistake must not take a page's properties away, such as draft
	}
	if e.document.unreadable != nil {
		e.warnings.add("%v; it is imported as it is, without properties", e.document.unreadable)
	}
	if incoming == nil {
		e.isNoPart = true
		return nil
	}
	e.count(incoming)
	if e.keep {
		e.kept = incoming
	}
	if !hasText {
		e.status = added
		return e.save(incoming, nil)
	}
	was, is := present.Body().Props, incoming.Body().Props
	written, _ := Markdown(present) // a page that cannot be written has been edited
	sum := sumOf([]byte(written))
	file, _ := present.SiteFile(e.path)
	isSameFile := e.inSite(file) == e.part.name && was[content.ImportedProp].Equal(is[content.ImportedProp])
	switch {
	case isSameFile && isSameContent(present, incoming):
		e.status = unchanged
		return e.save(nil, nil)
	case isSameFile && !e.Overwrite:
		e.status, e.keepsEdits = unchanged, true
		return e.save(nil, incoming)
	}
	e.status = changed
	e.overwrites = sum != was[content.ImportedProp].Text() && sum != is[content.ImportedProp].Text()
	return e.save(incoming, nil)
}

// decideFolder settles a folder of files, or one of a site that has no page of its own.
func (e *examination) decideFolder() error {
	present, err := e.present()
	if err != nil {
		return err
	}
	if e.Format == PlainFiles {
		return e.decidePlaceholder()
	}
	incoming := e.document.root
	e.status, e.nodes = unchanged, 1
	if present == nil {
		e.status = added
		return e.save(incoming, nil)
	}
	file, inSite := present.SiteFile(e.path)
	switch {
	case !inSite || !e.IsWhole || isMadeHere(e.record, present):
		return nil
	case file == "":
		return e.save(nil, nil)
	}
	if e.goneFile = e.inSite(file); !e.Prune {
		return nil
	}
	return e.save(asSiteFolder(present), nil)
}

// asSiteFolder returns a page without the text of its file.
func asSiteFolder(page *content.Node) *content.Node {
	folder := &content.Node{Name: page.Name, Type: page.Type, Props: content.Properties{}}
	maps.Copy(folder.Props, page.Props)
	folder.Props[content.SiteFileProp] = content.String(content.SiteFolder)
	return folder
}
