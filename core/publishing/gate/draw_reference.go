package gate

import (
	"maps"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/repository"
)

// addReferences adds the assets and fragments that the entries use, and those that they use in turn.
func (d *drawing) addReferences(requester string, limit int) error {
	exists := func(path string) bool { return repository.IsPageOrAsset(d.r, path) }
	withheld := map[string]bool{}
	for i := 0; i < len(d.Entries); i++ { //nolint:intrange // the loop adds entries
		user := d.Entries[i]
		document, tree := repository.Stat(d.r, user.Path), history.ReadLazily(d.r, RefOf(user))
		if tree == nil { // the root before anything is stored, or the reader has failed
			continue
		}
		for _, link := range reference.Links(tree) {
			if !reference.IsEmbedded(link.Text) {
				continue
			}
			path, found := link.Resolve(exists)
			if d.listed[path] || !reference.IsEmbedded(path) {
				continue
			}
			if !found || !d.readers.mayRead(requester, path) || !d.readers.mayFollow(document, link, path) {
				withheld[path] = true
				continue
			}
			if limit == 0 {
				return fault.Invalid.New("%s refers to more than %d assets, too many to take along", d.Entries[0].Path, MaxReferences)
			}
			limit--
			if err := d.addPayload(manifest.Entry{Path: path, Reason: manifest.Referenced, With: user.Path, OnTime: user.OnTime}); err != nil {
				return err
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(withheld)) {
		if !d.listed[path] {
			d.LeftOut = append(d.LeftOut, manifest.Omission{Path: path, Why: manifest.Withheld})
		}
	}
	return nil
}

// leaveOutWithdrawn drops the references whose revision has been taken down since some time. Reviewers may
// have been told that it is live already, and their approval would then undo the take-down unseen.
func (d *drawing) leaveOutWithdrawn(since time.Time) {
	d.Manifest = d.Without(func(entry manifest.Entry) string {
		if entry.Reason != manifest.Referenced || entry.Live != "" {
			return ""
		}
		for _, row := range live.RowsAt(d.r, entry.Path) {
			if row.Time.Before(since) {
				break
			}
			if row.Action == manifest.Withdraw && row.Reason != manifest.Unused && row.Revision == entry.Revision {
				return "was withdrawn after this was requested"
			}
		}
		return ""
	})
}
