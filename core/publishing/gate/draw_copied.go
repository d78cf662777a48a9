package gate

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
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

// addLostCopies withdraws the lostCopies of the language copies among the entries. If the drawing repeats an earlier
// manifest, it keeps to those which that has listed.
func (d *drawing) addLostCopies(earlier *manifest.Manifest) {
	var byPath map[string]manifest.Entry
	shows := func(user, file string) bool {
		if byPath == nil {
			byPath = entriesByPath(d.Manifest)
		}
		entry, changes := byPath[user]
		return !changes || entry.Action == manifest.Publish && DocumentAt(d.r, file) != 0 && slices.Contains(namedFiles(d.r, user, RefOf(entry)), file)
	}
	for _, page := range d.Entries {
		if page.Unchanged || page.Live == "" {
			continue
		}
		for _, file := range lostCopies(d.r, page.Path, shows) {
			if earlier == nil || earlier.Withdraws(file) {
				d.addWithdrawal(manifest.Entry{Path: file, Reason: manifest.Unused, With: page.Path, OnTime: page.OnTime}, nil)
			}
		}
	}
}

func entriesByPath(m *manifest.Manifest) map[string]manifest.Entry {
	byPath := make(map[string]manifest.Entry, len(m.Entries))
	for _, entry := range m.Entries {
		byPath[entry.Path] = entry
	}
	return byPath
}

// lostCopies returns the pictures that went live with the language copy at a path, and that no page shows after
// some change. Having no review of their own, they would stay for good.
func lostCopies(r storage.Reader, path string, shows func(user, file string) bool) (lost []string) {
	page := live.Publications.Get(r, path)
	if page == nil || !page.InSite || !isLanguageCopy(r, page.Ref.Document) {
		return nil
	}
	for _, used := range page.Uses {
		if isLooseCopy(r, used) && !slices.ContainsFunc(live.UsersOf(r, used), func(user string) bool { return shows(user, used) }) {
			lost = append(lost, used)
		}
	}
	return lost
}

// isLooseCopy reports whether a path has a live picture that a translation has copied, and that no bundle or folder keeps.
func isLooseCopy(r storage.Reader, path string) bool {
	file := live.Publications.Get(r, path)
	return file != nil && file.IsFile && file.InSite && isLanguageCopy(r, file.Ref.Document) && (!isListedAbove(r, path) || DocumentAt(r, path) == 0)
}

// isListedAbove reports whether a file is live as a part of its bundle or folder.
func isListedAbove(r storage.Reader, path string) bool {
	above := live.Publications.Get(r, content.Parent(path))
	return above != nil && slices.Contains(above.Children, content.Name(path))
}
