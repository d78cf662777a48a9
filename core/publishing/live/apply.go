package live

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Apply is the one function that changes what is public; ApplyStaged is its form for a piece of a big change.
// It carries out what a clearance allows, and in the same commit writes the log and queues the deliveries. It
// returns the paths that it has queued. After an error the transaction holds part of the change, and must be given up.
func Apply(tx *storage.Tx, clearance review.Clearance, now time.Time) (queued []string, err error) {
	return applier{tx: tx, clearance: clearance, now: now}.apply()
}

type applier struct {
	tx        *storage.Tx
	clearance review.Clearance
	now       time.Time
	stage     *Stage // that takes the change, if any
}

func (a applier) apply() (queued []string, err error) {
	entries := slices.DeleteFunc(a.clearance.Entries(), func(entry manifest.Entry) bool {
		return entry.Action == manifest.Publish && entry.Unchanged && entry.Reason == manifest.Referenced
	})
	if a.stage == nil {
		queued = makeWay(a.tx, entries, a.now)
	}
	// Withdrawals come first, so that a new file may take the name of one that goes.
	for _, entry := range entries {
		if entry.Action == manifest.Withdraw {
			a.withdraw(entry)
		}
	}
	for _, entry := range entries {
		if entry.Action != manifest.Publish {
			continue
		}
		if err := a.publish(entry); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(entries, func(x, y manifest.Entry) int { return cmp.Compare(a.turnOf(x), a.turnOf(y)) })
	for _, entry := range entries {
		queued = append(queued, entry.Path)
	}
	return queued, nil
}

func (a applier) release() string { return a.clearance.Grounds().Origin.Release }

// turnOf orders the deliveries: a release's by their ranks, and others with the withdrawals first.
func (a applier) turnOf(entry manifest.Entry) uint8 {
	switch {
	case a.release() != "":
		return rankOf(entry)
	case entry.Action == manifest.Withdraw:
		return 0
	default:
		return 1
	}
}

// set makes a publication, or with nil none, the one at an entry's path, and has that delivered.
func (a applier) set(entry manifest.Entry, publication, earlier *Publication, former Former) {
	change := &stagedPath{Path: entry.Path, Publication: publication, Former: former}
	if a.release() != "" {
		change.Rank = rankOf(entry)
	}
	if a.stage != nil {
		a.stage.add(a.tx, change, earlier)
	} else {
		change.install(a.tx, earlier, a.release(), a.now)
	}
}

func (a applier) publish(entry manifest.Entry) error {
	earlier := publications.Get(a.tx, entry.Path)
	if entry.IsIdle() {
		a.set(entry, earlier, earlier, earlier.former()) // it is only sent again, which mends a target that has lost it
		return nil
	}
	ref := history.Ref{Document: entry.Document, Number: entry.Version}
	document := history.ReadLazily(a.tx, ref)
	if document == nil {
		return fault.NotFound.New("the revision %s of %s has been erased", entry.Revision, entry.Path)
	}
	publication := &Publication{
		Path: entry.Path, Ref: ref, Revision: entry.Revision, Children: entry.Children,
		Time: a.now, By: a.clearance.Grounds().Origin.Requester.User, OffTime: entry.OffTime,
	}
	publication.describe(a.tx, document)
	if !publication.IsPage && entry.Reason != manifest.Part {
		publication.Owner = repository.PageAbove(a.tx, entry.Path)
	}
	if err := a.checkFiles(publication, earlier); err != nil {
		return err
	}
	a.set(entry, publication, earlier, earlier.former())
	row := a.newRow(entry, publication)
	if earlier != nil {
		row.Replaced = earlier.Ref
	}
	rows.Insert(a.tx, row)
	return nil
}

// describe fills in what follows from the published nodes.
func (p *Publication) describe(r storage.Reader, document content.LazyTree) {
	root := document.Outline()
	p.SiteFile, p.InSite = root.SiteFile(p.Path)
	_, _, p.IsFile = root.File()
	p.IsPage = root.Type == content.PageType
	p.Uses = UsesOf(r, document)
	for _, path := range repository.NamedFiles(p.Path, root) {
		draft, other := repository.Stat(r, path), publications.Get(r, path)
		if draft != nil && draft.Type == content.AssetType || other != nil && other.IsFile {
			p.Uses = append(p.Uses, path)
		}
	}
}

// UsesOf returns the documents that a document shows or links to. It may be given nil.
func UsesOf(r storage.Reader, document content.Tree) []string {
	if document == nil {
		return nil
	}
	// Only an asset's name can hold dots, so only there does the end of a link take looking up.
	found, guessed := reference.Targets(document, func(path string) bool { return reference.IsEmbedded(path) && repository.IsPageOrAsset(r, path) })
	uses := slices.Concat(found, guessed)
	for i, used := range uses {
		uses[i] = strings.Clone(used) // or it would keep the whole document in memory
	}
	return uses
}

func put(tx *storage.Tx, publication, earlier *Publication) {
	history.Hold(tx, publication.Ref)
	publications.Put(tx, publication)
	fileUsers.replace(tx, earlier, publication)
	if earlier == nil || earlier.Ref.Document != publication.Ref.Document {
		forgetAddress(tx, earlier)
		addresses.Put(tx, &address{Document: publication.Ref.Document, Path: publication.Path})
	}
}

// forgetAddress spares a document that the same change has published elsewhere.
func forgetAddress(tx *storage.Tx, gone *Publication) {
	if gone != nil && storedAddressOf(tx, gone.Ref.Document) == gone.Path {
		addresses.Delete(tx, storage.Ascending(gone.Ref.Document))
	}
}

func (a applier) withdraw(entry manifest.Entry) {
	earlier := publications.Get(a.tx, entry.Path)
	if earlier == nil {
		a.withdrawUnknown(entry)
		return
	}
	a.set(entry, nil, earlier, earlier.former())
	row := a.newRow(entry, earlier)
	row.Replaced = earlier.Ref
	rows.Insert(a.tx, row)
}

// withdrawUnknown tells the targets even of a path that is not published. They may have it from after
// the backup that this workspace was restored from.
func (a applier) withdrawUnknown(entry manifest.Entry) {
	former := Former{JSON: true}
	if node := repository.Node(a.tx, entry.Path); node == nil {
		former.SiteFiles = []string{entry.Path + ".md"}
	} else if file, _ := node.SiteFile(entry.Path); file != "" {
		former.SiteFiles = []string{file}
	}
	a.set(entry, nil, nil, former)
	if !entry.IsIdle() {
		row := a.newRow(entry, &Publication{Ref: history.Ref{Document: entry.Document}})
		row.Idle = true
		rows.Insert(a.tx, row)
	}
}

func (a applier) newRow(entry manifest.Entry, about *Publication) *Row {
	row := &Row{
		Number: a.nextRow(), Time: a.now, Path: entry.Path, Action: entry.Action, Reason: entry.Reason, With: entry.With,
		Revision: about.Revision, Ref: about.Ref, Children: about.Children, Grounds: a.clearance.Grounds(),
	}
	authors := a.clearance.Authors(entry.Path)
	row.Authors = authors.People
	if authors.Incomplete {
		row.Unknown = []string{"authors"}
	}
	row.Decided = row.Number
	if schedule := a.clearance.Schedule(); schedule != nil {
		row.Decided, row.Due = schedule.Number, schedule.Due
	}
	return row
}

func (a applier) nextRow() uint64 {
	if a.stage == nil {
		return Decisions.Next(a.tx)
	}
	a.stage.LastRow++
	return a.stage.LastRow
}
