package builtin

import (
	"path"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/plugins/sdk"
)

// copySiteFiles gives the copy of a Markdown page the files that it needs, such as pictures: those of its
// bundle, and those that it names by a relative address.
func (c copier) copySiteFiles(original, copied string) error {
	page, err := c.Node(original)
	if err != nil || !page.IsMarkdown() {
		return err
	}
	if file, _ := page.SiteFile(original); content.IsIndexFile(content.Name(file)) {
		if err := c.copyBundle(original, copied); err != nil {
			return err
		}
	}
	for _, address := range prose.RelativeFiles(page) {
		from, to := path.Join(original, address), path.Join(copied, address)
		if !isInSiteOf(original, from) || !isInSiteOf(original, to) {
			continue
		}
		if err := c.copySiteFile(from, to); err != nil {
			return err
		}
	}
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
	case isOutdated(existing, bytes.Hash):
		c.Remove(content.Join(to, content.OriginalPath))
		c.AddTree(content.Join(to, content.OriginalPath), file)
		c.Set(content.Join(to, content.ContentName), content.SourceProp, hash)
	default:
		return nil
	}
	c.Translate(sdk.Translation{Original: from, Copy: to}) // so that the source's writers and refusals count for the copy
	return nil
}

// isOutdated reports whether a file still has the bytes that were copied to it, while its source has others.
func isOutdated(copied *content.Node, sourceHash string) bool {
	own, _, isFile := copied.File()
	return isFile && own.Hash != sourceHash && own.Hash == copied.Body().Props[content.SourceProp].Text()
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
