package repository

import (
	"iter"
	"maps"
	"path"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/storage"
)

// IsPageOrAsset reports whether a link can lead to the document at a path.
func IsPageOrAsset(r storage.Reader, path string) bool {
	info := Stat(r, path)
	return info != nil && (info.Type == content.PageType || info.Type == content.AssetType)
}

// NamedFiles returns the paths of the files that a Markdown page at a path names, by their prose.RelativeFiles.
// They need not exist, and the page may be nil.
func NamedFiles(at string, page *content.Node) map[string]string {
	if page == nil || !page.IsMarkdown() {
		return nil
	}
	files := map[string]string{}
	for _, address := range prose.RelativeFiles(page) {
		if file, err := content.CleanPath(path.Join(at, address)); err == nil {
			files[address] = file
		}
	}
	return files
}

// CopiedFiles returns those of a page's NamedFiles that a translation has copied.
func CopiedFiles(r storage.Reader, at string, page *content.Node) map[string]string {
	files := NamedFiles(at, page)
	maps.DeleteFunc(files, func(_, file string) bool {
		info := Stat(r, file)
		if info == nil || info.Type != content.AssetType {
			return true
		}
		asset := info.Outline(r)
		return asset == nil || !asset.IsCopiedFile()
	})
	return files
}

// PageAbove returns the nearest page above a path, or "".
func PageAbove(r storage.Reader, at string) string {
	for at != "/" {
		at = content.Parent(at)
		if info := Stat(r, at); info != nil && info.IsPage() {
			return at
		}
	}
	return ""
}

// MayLinkTo returns the paths of the documents that may have a link to a path or below it. It misses none.
func MayLinkTo(r storage.Reader, path string) []string {
	documents, err := index.LinkingTo(Source(r), path)
	storage.Fail(r, err)
	paths, err := Source(r).PathsOf(documents)
	storage.Fail(r, err)
	return paths
}

// CountMayLinkTo is about how many MayLinkTo returns, and much quicker.
func CountMayLinkTo(r storage.Reader, path string) int {
	documents, err := index.LinkingTo(Source(r), path)
	storage.Fail(r, err)
	return documents.Len()
}

// Each visits the documents that exist at some paths.
func Each(r storage.Reader, paths []string) iter.Seq2[string, *content.Node] {
	const atOnce = 64
	return func(yield func(string, *content.Node) bool) {
		for some := range slices.Chunk(paths, atOnce) {
			var places []place
			for _, path := range some {
				if p := lookUp(r, path); p.info != nil {
					places = append(places, p)
				}
			}
			if storage.IsDistant(r) {
				prefetchNodes(r, places)
			}
			for _, p := range places {
				if root := p.info.Read(r); root != nil && !yield(p.path, root) {
					return
				}
			}
		}
	}
}
