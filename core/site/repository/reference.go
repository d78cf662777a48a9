package repository

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/storage"
)

// referrers notes who wrote each of a document's links to assets and fragments, so that nobody can have
// something published by linking to it. It goes by a link's text, since what that leads to can change.
func (w Writer) referrers(earlier *Info, root *content.Node) map[string]string {
	var authors map[string]string
	if earlier != nil {
		authors = earlier.Referrers
	}
	if !w.Limited && len(authors) == 0 {
		return nil
	}
	before := map[string]bool{}
	if was := earlier.Read(w.Tx); was != nil {
		for _, link := range reference.Links(was) {
			before[link.Text] = true
		}
	}
	referrers := map[string]string{}
	for _, link := range reference.Links(root) {
		author := ReferrerOf(authors, link)
		if w.Limited && !before[link.Text] {
			author = w.By
		}
		if author != "" && reference.IsEmbedded(link.Text) {
			referrers[link.Text] = author
		}
	}
	return referrers
}

// ReferrerOf returns who wrote a link, by a document's Referrers. It is "" if that was nobody whose grants
// limit what they read.
func ReferrerOf(referrers map[string]string, link reference.Link) string {
	if author := referrers[link.Text]; author != "" {
		return author
	}
	path, _ := link.Resolve(func(path string) bool { return referrers[path] != "" }) // format 1 noted assets' paths
	return referrers[path]
}

// IsPageOrAsset reports whether a link can lead to the document at a path.
func IsPageOrAsset(r storage.Reader, path string) bool {
	info := Stat(r, path)
	return info != nil && (info.Type == content.PageType || info.Type == content.AssetType)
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
