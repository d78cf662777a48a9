package builtin

import (
	"path"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/plugins/sdk"
)

// copySiteFiles gives the copy of a Markdown page the files that it needs, such as pictures: those of its
// bundle, and those that it names by a relative address. Those that the original has lost are removed.
func (c copier) copySiteFiles(original, copied string) error {
	page, err := c.Node(original)
	if err != nil || !page.IsMarkdown() {
		return err
	}
	if err := c.removeLostFiles(original, copied); err != nil {
		return err
	}
	if file, _ := page.SiteFile(original); content.IsIndexFile(content.Name(file)) {
		if err := c.copyBundle(original, copied); err != nil {
			return err
		}
	}
	return eachNamedFile(page, original, copied, c.copySiteFile)
}

// eachNamedFile visits where each file that a page names would lie for the original, and for its copy.
func eachNamedFile(page *content.Node, original, copied string, visit func(from, to string) error) error {
	for _, address := range prose.RelativeFiles(page) {
		from, to := path.Join(original, address), path.Join(copied, address)
		if !isInSiteOf(original, from) || !isInSiteOf(original, to) {
			continue
		}
		if err := visit(from, to); err != nil {
			return err
		}
	}
	return nil
}

// removeLostFiles looks at the files in a copy's bundle, and at those that its text names.
func (c copier) removeLostFiles(original, copied string) error {
	page, err := c.Node(copied)
	if err != nil || page == nil {
		return err
	}
	if err := eachNamedFile(page, original, copied, c.removeIfLost); err != nil {
		return err
	}
	return c.removeLostBelow(original, copied)
}

func (c copier) removeLostBelow(from, to string) error {
	names, err := c.Children(to)
	if err != nil {
		return err
	}
	for _, name := range names {
		source, copied := content.Join(from, name), content.Join(to, name)
		child, err := c.Node(copied)
		if err == nil && child != nil && child.Type == content.FolderType {
			err = c.removeLostBelow(source, copied)
		}
		if err == nil {
			err = c.removeIfLost(source, copied)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// removeIfLost removes a copied file, or an empty folder, whose source has gone. A file that the copy's editors
// have replaced or renamed is their own.
func (c copier) removeIfLost(from, to string) error {
	if source, err := c.Node(from); err != nil || source != nil {
		return err
	}
	copied, err := c.Node(to)
	switch {
	case err != nil || copied == nil:
		return err
	case copied.Type == content.FolderType && copied.IsSiteFolder():
		if left, err := c.Children(to); err != nil || len(left) > 0 {
			return err
		}
	case !hasCopiedBytes(copied) || copied.Body().Props[content.SiteFileProp].Text() != content.Name(to):
		return nil
	}
	c.Remove(to)
	return nil
}

func isInSiteOf(page, other string) bool {
	names := strings.SplitN(page, "/", 4) // "", content, the site, the rest
	_, err := content.CleanPath(other)
	return err == nil && strings.HasPrefix(other, strings.Join(names[:min(3, len(names))], "/")+"/")
}

// copyBundle copies the files that are published with a folder's page.
func (c copier) copyBundle(from, to string) error {
	names, err := c.Children(from)
	if err != nil {
		return err
	}
	for _, name := range names {
		child, err := c.Node(content.Join(from, name))
		switch {
		case err != nil || child == nil:
		case child.Type == content.FolderType:
			err = c.copyBundle(content.Join(from, name), content.Join(to, name))
		case child.Type == content.AssetType:
			err = c.copySiteFile(content.Join(from, name), content.Join(to, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copySiteFile does nothing unless from is a site's asset. A copy follows it until its editors replace that.
func (c copier) copySiteFile(from, to string) error {
	source, err := c.Node(from)
	if err != nil || source == nil || from == to {
		return err
	}
	bytes, mediaType, hasBytes := source.File()
	if _, inSite := source.SiteFile(from); !inSite || !hasBytes {
		return nil
	}
	existing, err := c.Node(to)
	if err != nil {
		return err
	}
	file, hash := content.NewFile(content.OriginalName, bytes, mediaType), content.String(bytes.Hash)
	switch {
	case existing == nil:
		if err := c.provideFolder(content.Parent(to)); err != nil {
			return err
		}
		c.AddTree(to, content.NewAsset(content.Properties{content.SiteFileProp: content.String(content.Name(to)), content.SourceProp: hash}, file))
	case hasCopiedBytes(existing) && !existing.Body().Props[content.SourceProp].Equal(hash):
		c.Remove(content.Join(to, content.OriginalPath))
		c.AddTree(content.Join(to, content.OriginalPath), file)
		c.Set(content.Join(to, content.ContentName), content.SourceProp, hash)
	default:
		return nil
	}
	c.Translate(sdk.Translation{Original: from, Copy: to}) // so that the source's writers and refusals count for the copy
	return nil
}

// hasCopiedBytes reports whether a file still has the bytes that were copied to it.
func hasCopiedBytes(copied *content.Node) bool {
	own, _, isFile := copied.File()
	return isFile && own.Hash == copied.Body().Props[content.SourceProp].Text()
}

// provideFolder makes the missing ones as a site's folders, which are published as no file of their own.
func (c copier) provideFolder(at string) error {
	if existing, err := c.Node(at); err != nil || existing != nil {
		return err
	}
	if err := c.provideFolder(content.Parent(at)); err != nil {
		return err
	}
	c.AddTree(at, &content.Node{Type: content.FolderType, Props: content.Properties{content.SiteFileProp: content.String(content.SiteFolder)}})
	return nil
}
