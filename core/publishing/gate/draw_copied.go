package gate

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// addCopiedFiles adds the pictures that were copied for the Markdown language copies among the entries, since those have
// no review of their own. Only what the original names counts, so a copy's editors cannot have other files published.
func (d *drawing) addCopiedFiles() error {
	for _, page := range d.markdownCopies {
		files := repository.CopiedFiles(d.r, page.Path, history.ReadOutline(d.r, RefOf(page)))
		copied := languageCopies.Get(d.r, storage.Ascending(page.Document))
		if len(files) == 0 || copied == nil {
			continue
		}
		original := history.ReadOutline(d.r, copied.Original)
		document := repository.ByNumber(d.r, page.Document)
		if original == nil || document == nil {
			continue
		}
		for _, address := range prose.RelativeFiles(original) {
			switch file, isNamed := files[address]; {
			case !isNamed || d.listed[file]:
			case !d.readers.mayShowCopy(document, address, file):
				d.LeftOut = append(d.LeftOut, manifest.Omission{Path: file, Why: manifest.Withheld})
			default:
				if err := d.addPayload(manifest.Entry{Path: file, Reason: manifest.Referenced, With: page.Path, OnTime: page.OnTime}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// addLostCopies withdraws the pictures that went live with a language copy and have been deleted since, unless another
// live page shows them. Having no review of their own, they would stay for good.
func (d *drawing) addLostCopies(page manifest.Entry, earlier *live.Publication) {
	isCopy := func(document uint64) bool { return languageCopies.Get(d.r, storage.Ascending(document)) != nil }
	if !isCopy(page.Document) {
		return
	}
	staysAsItIs := func(user string) bool { return !d.listed[user] }
	for _, path := range earlier.Uses {
		file := live.Publications.Get(d.r, path)
		isLost := file != nil && file.IsFile && isCopy(file.Ref.Document) && repository.PathOf(d.r, file.Ref.Document) == ""
		if isLost && !slices.ContainsFunc(live.UsersOf(d.r, path), staysAsItIs) {
			d.addWithdrawal(manifest.Entry{Path: path, Reason: manifest.Removed, With: page.Path, OnTime: page.OnTime}, nil)
		}
	}
}
