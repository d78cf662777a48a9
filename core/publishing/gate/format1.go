package gate

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple format1Binding format1Edits format1Edit
//msgp:newtime
//msgp:timezone utc

// format1Binding listed the assets that a revision covered. Such a revision was the payload's own, a
// hyphen, and a hash of these.
type format1Binding struct {
	Key    string            // the payload's node id and the revision
	Assets map[string]string // each one's revision by its path
}

var format1Bindings = storage.NewTable("binding", func(b *format1Binding) string { return b.Key }).Retired(2)

// format1Edits is what launchers have recorded of a document's edits in format 1, which itself knew only the last.
type format1Edits struct {
	Document uint64
	Edits    []format1Edit // each person's latest
}

type format1Edit struct {
	By   review.Person
	Time time.Time
}

var format1Editors = storage.NewTable("early editors", func(e *format1Edits) string { return storage.Ascending(e.Document) })

// NoteFormat1Edit is for the upgrade alone. It records that somebody has edited a document at some time.
func NoteFormat1Edit(tx *storage.Tx, document uint64, by review.Person, at time.Time) {
	noted := &format1Edits{Document: document}
	if earlier := format1Editors.Get(tx, storage.Ascending(document)); earlier != nil {
		noted.Edits = slices.Clone(earlier.Edits)
	}
	if i := slices.IndexFunc(noted.Edits, func(e format1Edit) bool { return e.By == by }); i < 0 {
		noted.Edits = append(noted.Edits, format1Edit{By: by, Time: at})
	} else if at.After(noted.Edits[i].Time) {
		noted.Edits[i].Time = at
	}
	format1Editors.Put(tx, noted)
}

// addFormat1Writers adds all who are known to have written a revision from format 1 since a publication, which
// may be nil: by their launches, by its stamp, and as its last editor.
func (a *authors) addFormat1Writers(revision *history.Revision, publication *live.Publication) {
	a.Incomplete = true
	var published time.Time
	if publication != nil {
		published = publication.Time
	}
	if noted := format1Editors.Get(a.r, storage.Ascending(revision.Document)); noted != nil {
		for _, edit := range noted.Edits {
			if edit.Time.After(published) && !edit.Time.After(revision.Time) {
				a.add(edit.By)
			}
		}
	}
	if root := revision.Outline(a.r); root != nil {
		props := root.Body().Props
		if stamped, err := text.ParseTime(props[content.ModifiedProp].Text(), time.UTC); err == nil && stamped.After(published) {
			a.add(review.Person{User: props[content.ModifiedByProp].Text()})
		}
	}
	// A step is nobody, but its name is better than none, which would pass the change as no person's.
	editor := repository.Format1Editor(a.r, revision)
	if user := access.Get(a.r, editor); user == nil || user.Kind != access.Service || len(a.People) == 0 {
		a.add(review.Person{User: editor})
	}
}

// Migrate is the storage.Migration that brings the public side from format 1.
func Migrate(u *storage.Upgrade) error {
	return live.Migrate(u, func(root *content.Node) time.Time {
		_, off, _ := timesOf(root)
		return off
	})
}

// AdoptFormat1 keeps, under a revision that format 1 gave a request's payload, the manifest that it stood
// for. The request's approvals, votes and pins then go on naming it. Path is where the payload's document was when
// it was decided on, and present is the request's manifest now.
func (g Gate) AdoptFormat1(request uint64, revision, path string, present *manifest.Manifest) {
	roots := requested(present)
	if len(roots) == 0 { // a withdrawal is covered whatever the content
		keepAs(g.Tx, request, revision, present)
		return
	}
	d := newDrawing(g.Tx)
	own, _, _ := strings.Cut(revision, "-")
	root := d.addFormat1(g, manifest.Entry{Path: roots[0].Path, Reason: manifest.Requested}, own)
	if path != roots[0].Path {
		moved := d.Moved(roots[0].Path, path)
		d = newDrawing(g.Tx)
		for _, entry := range moved.Entries {
			d.add(entry)
		}
	}
	d.Subject = d.Revision()
	d.ThenWithdraws, d.Deletes = present.ThenWithdraws, present.Deletes
	if root == nil { // it covers no publication, and still the take-down that follows one
		d.add(manifest.Entry{Path: path, Action: manifest.Publish, Reason: manifest.Requested, Document: roots[0].Document})
	} else if binding := format1Bindings.Get(g.Tx, string(root.ID[:])+revision); binding != nil {
		for _, asset := range slices.Sorted(maps.Keys(binding.Assets)) {
			d.addFormat1(g, manifest.Entry{Path: asset, Reason: manifest.Referenced, With: path}, binding.Assets[asset])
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
