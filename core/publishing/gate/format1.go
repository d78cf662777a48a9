package gate

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple format1Binding

// format1Binding listed the assets that a revision covered. Such a revision was the payload's own, a
// hyphen, and a hash of these.
type format1Binding struct {
	Key    string            // the payload's node id and the revision
	Assets map[string]string // each one's revision by its path
}

var format1Bindings = storage.NewTable("binding", func(b *format1Binding) string { return b.Key }).Retired(2)

// Migrate is the storage.Migration that brings the public side from format 1.
func Migrate(u *storage.Upgrade) error {
	return live.Migrate(u, func(root *content.Node) time.Time {
		_, off, _ := timesOf(root)
		return off
	})
}

// AdoptFormat1 keeps, under a revision that format 1 gave a request's payload, the manifest that it stood
// for. The request's approvals, votes and pins then go on naming it. Present is the request's manifest now.
func (g Gate) AdoptFormat1(request uint64, revision string, present *manifest.Manifest) {
	roots := requested(present)
	if len(roots) == 0 { // a withdrawal is covered whatever the content
		keepAs(g.Tx, request, revision, present)
		return
	}
	d := newDrawing(g.Tx)
	own, _, _ := strings.Cut(revision, "-")
	root := d.addFormat1(g, manifest.Entry{Path: roots[0].Path, Reason: manifest.Requested}, own)
	d.Subject = d.Revision()
	d.ThenWithdraws, d.Deletes = present.ThenWithdraws, present.Deletes
	if root == nil { // it covers no publication, and still the take-down that follows one
		d.add(manifest.Entry{Path: roots[0].Path, Action: manifest.Publish, Reason: manifest.Requested, Document: roots[0].Document})
	} else if binding := format1Bindings.Get(g.Tx, string(root.ID[:])+revision); binding != nil {
		for _, path := range slices.Sorted(maps.Keys(binding.Assets)) {
			d.addFormat1(g, manifest.Entry{Path: path, Reason: manifest.Referenced, With: roots[0].Path}, binding.Assets[path])
		}
	}
	d.compare()
	keepAs(g.Tx, request, revision, d.Manifest)
}

// addFormat1 adds a payload as format 1 kept it under a revision, and returns that tree, or nil if it is gone.
func (d *drawing) addFormat1(g Gate, first manifest.Entry, revision string) *content.Node {
	payload, err := repository.LoadPayload(d.r, first.Path)
	if err != nil {
		return nil
	}
	if payload.Revision == revision {
		_ = d.addPayload(first) // which has just been loaded
		return payload.Root
	}
	var add func(entry manifest.Entry, tree *content.Node)
	add = func(entry manifest.Entry, tree *content.Node) {
		ref := repository.AdoptFormat1(g.Tx, entry.Path, tree, g.Now, "")
		entry.Action, entry.Document, entry.Version = manifest.Publish, ref.Document, ref.Number
		entry.Revision = history.Get(d.r, ref).NameIn(d.r)
		entry.OnTime, entry.OffTime, _ = timesOf(tree)
		for _, child := range tree.Children {
			entry.Children = append(entry.Children, child.Name)
		}
		d.add(entry)
		for _, child := range tree.Children {
			if child.Name != content.ContentName {
				add(manifest.Entry{Path: content.Join(entry.Path, child.Name), Reason: manifest.Part, With: entry.Path}, child)
			}
		}
	}
	tree := repository.Kept(d.r, payload, revision)
	if tree != nil {
		add(first, tree)
	}
	return tree
}

// Format1Schedule places a schedule that was made at some time among the rows that the upgrade has written.
func (g Gate) Format1Schedule(path string, schedule review.Schedule, made time.Time) review.Schedule {
	schedule.Made = made
	for _, row := range live.RowsAt(g.Tx, path) {
		if row.Time.After(made) {
			schedule.Number = row.Number - 1
		}
	}
	return schedule
}
