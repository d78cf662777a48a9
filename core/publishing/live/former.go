package live

import (
	"iter"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Rows visits the whole log, newest first, from after a position. Unlike Log, it includes the idle rows.
func Rows(r storage.Reader, after string) iter.Seq2[string, *Row] {
	return shownRows(r, rows.Scan(r, storage.Range{}.After(after)))
}

// FormerOf returns what a row has replaced or withdrawn, and false for a first publication.
func FormerOf(r storage.Reader, row *Row) (Former, bool) {
	if row.Action == manifest.Publish && row.Replaced.IsZero() {
		return Former{}, false
	}
	document := history.ReadLazily(r, row.Replaced)
	if document == nil { // it has been erased, or was never known: this is all that it may have had
		return Former{JSON: true, SiteFiles: content.SiteFilesOf(row.Path)}, true
	}
	replaced := &Publication{Path: row.Path}
	replaced.SiteFile, replaced.InSite = document.Outline().SiteFile(row.Path)
	return replaced.former(), true
}
