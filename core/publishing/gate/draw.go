package gate

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// MaxReferences bounds the assets and fragments that go along with one payload.
const MaxReferences = 1000

// Spec says what a manifest is to be drawn up for.
type Spec struct {
	Publish  []string // payloads, each with its parts
	Withdraw []TakeDown
	// References takes along the assets and fragments that are used, if both Requester and whoever
	// wrote the reference may read them.
	References bool
	Requester  string
	// Requested, if set, is when the request began. A reference that has been withdrawn since stays down.
	Requested time.Time
	// ThenWithdraws: see manifest.Manifest.
	ThenWithdraws bool
}

// Draw lists all that a spec would change in public, as the content and the public side are now.
func Draw(r storage.Reader, spec Spec) (*manifest.Manifest, error) {
	d := newDrawing(r)
	for _, path := range spec.Publish {
		document, inner := content.Split(path)
		if inner != "" && repository.Node(r, path) == nil {
			return nil, repository.NotFound(path)
		}
		if err := d.addPayload(manifest.Entry{Path: document, Reason: manifest.Requested}); err != nil {
			return nil, err
		}
	}
	d.Subject = d.Revision()
	d.ThenWithdraws = spec.ThenWithdraws
	if err := d.addCopiedFiles(); err != nil {
		return nil, err
	}
	if spec.References {
		if err := d.addReferences(spec.Requester, MaxReferences*len(spec.Publish)); err != nil {
			return nil, err
		}
	}
	d.compare()
	if !spec.Requested.IsZero() {
		d.leaveOutWithdrawn(spec.Requested)
	}
	for _, takeDown := range spec.Withdraw {
		d.addTakeDown(takeDown)
	}
	d.addLostCopies(nil)
	if len(spec.Publish) == 0 && len(spec.Withdraw) == 1 {
		d.Subject = Subject(r, spec.Withdraw[0].Path)
	}
	return d.Manifest, r.Err()
}

// Subject returns what Manifest.Subject is for one payload, or "" if there is none.
func Subject(r storage.Reader, path string) string {
	d := newDrawing(r)
	document, _ := content.Split(path)
	if err := d.addPayload(manifest.Entry{Path: document, Reason: manifest.Requested}); err != nil {
		return ""
	}
	return d.Revision()
}

// Redraw compares the revisions that an earlier manifest publishes with the public side as it is now.
func Redraw(r storage.Reader, earlier *manifest.Manifest) *manifest.Manifest {
	d := newDrawing(r)
	d.Subject, d.ThenWithdraws, d.LeftOut = earlier.Subject, earlier.ThenWithdraws, slices.Clip(earlier.LeftOut)
	for _, entry := range earlier.Entries {
		if entry.Action == manifest.Publish {
			d.add(entry)
		}
	}
	d.compare()
	d.addLostCopies(earlier)
	return d.Manifest
}

// drawing is a manifest in the making. Each path gets one entry, and the first one wins.
type drawing struct {
	*manifest.Manifest
	r       storage.Reader
	listed  map[string]bool
	readers readers

	markdownCopies []manifest.Entry // the entries that are language copies of Markdown pages
}

func newDrawing(r storage.Reader) *drawing {
	return &drawing{Manifest: new(manifest.Manifest), r: r, listed: map[string]bool{}, readers: readers{r: r}}
}

func (d *drawing) add(entry manifest.Entry) {
	d.listed[entry.Path] = true
	d.Entries = append(d.Entries, entry)
}

// addPayload adds a document and its parts. The first entry has its path, and what brings it along.
func (d *drawing) addPayload(first manifest.Entry) error {
	queue := []manifest.Entry{first}
	for i := 0; i < len(queue); i++ {
		entry := queue[i]
		if d.listed[entry.Path] {
			continue
		}
		document := repository.Stat(d.r, entry.Path)
		if document == nil {
			return repository.NotFound(entry.Path)
		}
		d.fill(&entry, document)
		d.add(entry)
		for _, name := range entry.Children {
			if name != content.ContentName {
				queue = append(queue, manifest.Entry{
					Path: content.Join(entry.Path, name), Reason: manifest.Part, With: entry.Path, OnTime: entry.OnTime,
				})
			}
		}
		if len(queue) > repository.MaxPayloadDocuments {
			return repository.TooLarge(first.Path)
		}
	}
	return nil
}

// fill has an entry publish a document as it is now. It waits for the onTime of what brings it along, too.
func (d *drawing) fill(entry *manifest.Entry, document *repository.Info) {
	entry.Action, entry.Document, entry.Version = manifest.Publish, document.Revision.Document, document.Revision.Number
	if revision := history.Get(d.r, document.Revision); revision != nil {
		entry.Revision = revision.NameIn(d.r)
	}
	root := document.Outline(d.r)
	if root == nil {
		return // the reader has failed
	}
	if document.HasParts {
		entry.Children = partNames(d.r, entry.Path)
	} else if len(root.Children) > 0 {
		entry.Children = []string{content.ContentName}
	}
	// Pass reports a time that cannot be read. A task opens all the same, and shows it.
	on, off, _ := timesOf(root)
	if on.After(entry.OnTime) {
		entry.OnTime = on
	}
	entry.OffTime = off
	if root.IsMarkdownCopy() {
		d.markdownCopies = append(d.markdownCopies, *entry)
	}
}

// compare notes what is live at each path that is published, and adds the withdrawals that follow:
// of parts that have gone, and of old addresses.
func (d *drawing) compare() {
	for i := range len(d.Entries) {
		entry := d.Entries[i]
		earlier := live.Publications.Get(d.r, entry.Path)
		entry.Live, entry.Unchanged = "", false
		if earlier != nil {
			entry.Live = earlier.Revision
			entry.Unchanged = earlier.Revision == entry.Revision && earlier.Ref.Document == entry.Document && slices.Equal(earlier.Children, entry.Children)
			for _, name := range earlier.Children {
				part := content.Join(entry.Path, name)
				if !d.listed[part] && name != content.ContentName && live.PartAt(d.r, part) != nil {
					d.addWithdrawal(manifest.Entry{Path: part, Reason: manifest.Removed, With: entry.Path, OnTime: entry.OnTime}, nil)
				}
			}
		}
		d.Entries[i] = entry
		if earlier == nil || earlier.Ref.Document != entry.Document {
			d.addOldAddress(entry)
		}
	}
}
