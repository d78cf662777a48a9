package repository

import (
	"iter"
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

// NamedFiles returns, sorted, where the files may lie that a Markdown page at a path names. Only a generator knows
// where an absolute address starts, so that may be at any folder above the page, or in its static or public
// folder. The page may be nil.
func NamedFiles(at string, page *content.Node) (files []string) {
	if page == nil || !page.IsMarkdown() {
		return nil
	}
	for _, address := range prose.Files(page) {
		if !path.IsAbs(address) {
			files = append(files, path.Join(at, address))
			continue
		}
		for above := content.Parent(at); above != "/"; above = content.Parent(above) {
			files = append(files, above+address, above+"/static"+address, above+"/public"+address)
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool {
		clean, err := content.CleanPath(file)
		return err != nil || clean != file
	})
}

// CopiedFiles returns the paths of the files that a Markdown page names and a translation has copied, by their
// prose.RelativeFiles. The page may be nil.
func CopiedFiles(r storage.Reader, at string, page *content.Node) map[string]string {
	if page == nil {
		return nil
	}
	files := map[string]string{}
	for _, address := range prose.RelativeFiles(page) {
		file, err := content.CleanPath(path.Join(at, address))
		if err != nil {
			continue
		}
		if info := Stat(r, file); info != nil && info.Type == content.AssetType {
			if asset := info.Outline(r); asset != nil && asset.IsCopiedFile() {
				files[address] = file
			}
		}
	}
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
