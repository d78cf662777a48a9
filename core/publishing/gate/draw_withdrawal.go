package gate

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// TakeDown names a page that is to be withdrawn with its parts. It belongs to the public address, so
// moving or deleting content cannot aim it elsewhere.
type TakeDown struct {
	Path string
	// Document is the page that was meant. It comes down wherever it is live.
	Document uint64
	// Displaced says that the page has left Path, or come there, since the take-down was asked for. What
	// else is live at Path then stays, unless Address names it.
	Displaced bool
	Address   string
	// Below also takes down all that is live below Path, as when that is deleted.
	Below bool
}

// DocumentMeantAt returns what TakeDown.Document is for a path: the page there, or the deleted one that is still
// live there, or 0. A page that has moved away is not meant, only its old address.
func DocumentMeantAt(r storage.Reader, path string) uint64 {
	if document := DocumentAt(r, path); document != 0 {
		return document
	}
	if publication := live.Publications.Get(r, path); publication != nil && repository.PathOf(r, publication.Ref.Document) == "" {
		return publication.Ref.Document
	}
	return 0
}

// DocumentsBelow returns what Manifest.Deletes is for a payload.
func DocumentsBelow(r storage.Reader, path string) (documents []uint64) {
	for _, info := range repository.Below(r, path) {
		documents = append(documents, info.Revision.Document)
	}
	slices.Sort(documents)
	return documents
}

func (d *drawing) addTakeDown(t TakeDown) {
	t.Path, _ = content.Split(t.Path)
	first := manifest.Entry{Path: t.Path, Reason: manifest.Requested, Action: manifest.Withdraw, Document: t.Document}
	address, begin := live.AddressOf(d.r, t.Document), len(d.Entries)
	idle := first
	idle.Unchanged = true // it is listed all the same, since a target may hold it
	unpublished := live.Publications.Get(d.r, t.Path) == nil && !d.listed[t.Path]
	switch {
	case unpublished && !t.Displaced:
		d.add(idle)
	case !t.Displaced || address == t.Path:
		d.addWithdrawal(first, nil)
	}
	listed := len(d.Entries)
	d.addWithdrawal(manifest.Entry{Path: t.Address, Reason: manifest.Requested}, nil)
	d.addWithdrawal(manifest.Entry{Path: address, Reason: manifest.Moved, With: t.Path}, isSuccessor)
	if unpublished && t.Displaced {
		// Whoever moved the page has chosen this path, so it only goes along with the public address.
		if len(d.Entries) > listed {
			idle.With = d.Entries[listed].Path
		}
		d.add(idle)
	}
	for _, entry := range d.Entries[begin:] {
		if entry.Reason != manifest.Part {
			d.addOtherParts(entry)
		}
	}
	if t.Below {
		for _, path := range live.PublishedWithin(d.r, t.Path) {
			d.addWithdrawal(manifest.Entry{Path: path, Reason: manifest.Below, With: t.Path}, everyPart)
		}
	}
}

// addOtherParts adds the parts of a withdrawn payload that its publication does not lead to. Which of them are
// live is for the public side alone to say, so that no edit of the draft widens or narrows a take-down.
func (d *drawing) addOtherParts(top manifest.Entry) {
	if publication := live.Publications.Get(d.r, top.Path); publication != nil {
		if hasLostIndex(d.r, publication) {
			return
		}
		d.addLooseParts(top, publication)
	}
	d.addUnpublishedParts(top)
}

func (d *drawing) addLooseParts(top manifest.Entry, publication *live.Publication) {
	for _, path := range live.LooseParts(d.r, publication) {
		// A successor at a moved page's old address may have published a part of its own.
		if part := live.PartAt(d.r, path); part != nil && (top.Reason != manifest.Moved || !isSuccessor(d.r, part)) {
			d.addWithdrawal(manifest.Entry{Path: path, Reason: manifest.Part, With: top.Path, OnTime: top.OnTime}, nil)
		}
	}
}

// addOldAddress adds the withdrawal of a moved document, with its parts, from where it was published.
func (d *drawing) addOldAddress(moved manifest.Entry) {
	address := live.AddressOf(d.r, moved.Document)
	if address == "" || d.listed[address] {
		return
	}
	old := manifest.Entry{Path: address, Reason: manifest.Moved, With: moved.Path, OnTime: moved.OnTime}
	d.addWithdrawal(old, isSuccessor)
	if publication := live.Publications.Get(d.r, address); publication != nil {
		d.addLooseParts(old, publication)
	}
}

// addUnpublishedParts adds the parts of a live payload that wait for their time. Of a payload that is not live
// it lists all that are not either, since a target may hold them all the same.
func (d *drawing) addUnpublishedParts(top manifest.Entry) {
	source, info, isLive := top.Path, repository.Stat(d.r, top.Path), top.Live != ""
	if isLive && (info == nil || info.Number() != top.Document) {
		source = cmp.Or(repository.PathOf(d.r, top.Document), source)
		info = repository.Stat(d.r, source)
	}
	if info == nil || !info.HasParts {
		return
	}
	present := newDrawing(d.r)
	if err := present.addPayload(manifest.Entry{Path: source}); err != nil {
		return // it is too large to have been published whole
	}
	for _, part := range present.Moved(source, top.Path).Entries[1:] {
		entry := manifest.Entry{Path: part.Path, Action: manifest.Withdraw, Reason: manifest.Part, With: part.With}
		if !d.listed[part.With] {
			entry.With = top.Path
		}
		switch {
		case d.listed[part.Path] || live.Publications.Get(d.r, part.Path) != nil:
		case !isLive:
			entry.Unchanged = true
			d.add(entry)
		case isAwaited(d.r, part.Path):
			entry.Document = part.Document
			d.add(entry)
		}
	}
}

// spares picks the parts that stay when the page above them is withdrawn.
type spares func(r storage.Reader, part *live.Publication) bool

// isSuccessor spares what has been published at an old address since its page moved away.
func isSuccessor(r storage.Reader, part *live.Publication) bool {
	present := repository.Stat(r, part.Path)
	return present != nil && present.Revision.Document == part.Ref.Document
}

// everyPart spares them all, for a caller that lists them itself.
func everyPart(storage.Reader, *live.Publication) bool { return true }

// addWithdrawal adds an entry for a path and for the parts that were published with it, if it is live
// and has no entry yet. Child pages stay.
func (d *drawing) addWithdrawal(entry manifest.Entry, spared spares) {
	if entry.Path == "" || d.listed[entry.Path] {
		return
	}
	publication := live.Publications.Get(d.r, entry.Path)
	if publication == nil {
		return
	}
	entry.Action, entry.Live, entry.Document = manifest.Withdraw, publication.Revision, publication.Ref.Document
	d.add(entry)
	if spared == nil && hasLostIndex(d.r, publication) {
		spared = func(r storage.Reader, part *live.Publication) bool { return repository.Stat(r, part.Path) != nil }
	}
	for _, name := range publication.Children {
		if name == content.ContentName {
			continue
		}
		part := live.PartAt(d.r, content.Join(entry.Path, name))
		if part != nil && (spared == nil || !spared(d.r, part)) {
			d.addWithdrawal(manifest.Entry{Path: part.Path, Reason: manifest.Part, With: entry.Path, OnTime: entry.OnTime}, spared)
		}
	}
}

// hasLostIndex reports whether a Markdown site's folder has only lost its index file. It still has its
// other files then, which other pages may need.
func hasLostIndex(r storage.Reader, publication *live.Publication) bool {
	if publication.SiteFile == "" || publication.IsFile {
		return false
	}
	node := repository.Node(r, publication.Path)
	return node != nil && !node.IsMarkdown()
}
