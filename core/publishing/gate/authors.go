package gate

import (
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Authors returns who has had a hand in what an entry changes, oldest first. What a workflow's steps
// have written is nobody's, unless the step has credited its starter. A translation
// is also by whoever wrote the part of its original that is not live, a new address by whoever chose it, and
// a deleted page's withdrawal by whoever deleted it.
func Authors(r storage.Reader, entry manifest.Entry) []review.Person {
	return authorshipOf(r, entry, nil).People
}

// AuthorsBeside is Authors without those who have only filled in a form of one request's reviews.
func AuthorsBeside(r storage.Reader, entry manifest.Entry, request uint64) []review.Person {
	return authorshipOf(r, entry, func(of uint64, _ string) bool { return of == request }).People
}

// ownForm reports whether a form's values are a part of a decision on the change, and so make nobody its author.
type ownForm func(request uint64, reviewer string) bool

// formsOf returns the ownForm of a request's approvers.
func formsOf(request uint64, approvers []review.Person) ownForm {
	return func(of uint64, reviewer string) bool {
		return of == request && slices.Contains(review.Names(approvers), reviewer)
	}
}

// authorshipOf takes nil for isOwn if every form counts.
func authorshipOf(r storage.Reader, entry manifest.Entry, isOwn ownForm) review.Authorship {
	switch {
	case entry.Unchanged || entry.Action == manifest.Withdraw && entry.Reason == manifest.Part:
		return review.Authorship{}
	case entry.Action == manifest.Withdraw:
		return displacersOf(r, entry)
	}
	found := authors{r: r, isOwn: isOwn}
	for _, original := range slices.Backward(originalsOf(r, entry)) {
		found.addWriters(RefOf(original), publicationOf(r, original))
	}
	publication := publicationOf(r, entry)
	first := found.addWriters(RefOf(entry), publication)
	switch {
	case publication != nil && publication.Path != entry.Path:
		found.addMovers(history.Get(r, publication.Ref), publication.Path, entry.Path)
	case publication == nil && first != nil && first.Path != entry.Path:
		found.addMovers(first, first.Path, entry.Path)
	}
	return found.Authorship
}

// UnpublishedWriters returns who wrote the part of a revision that had not been live when it was written. Whoever
// restores that revision brings their words back, and so credits them.
func UnpublishedWriters(r storage.Reader, ref history.Ref) []string {
	var last *live.Publication
	for _, row := range live.RowsOf(r, ref.Document) {
		if row.Action == manifest.Publish && row.Ref.Number <= ref.Number && (last == nil || row.Ref.Number > last.Ref.Number) {
			last = &live.Publication{Ref: row.Ref, Revision: row.Revision, Time: row.Time}
		}
	}
	found := authors{r: r}
	found.addWriters(ref, last)
	return review.Names(found.People)
}

// publicationOf returns what is live of an entry's document, at whatever address, or nil.
func publicationOf(r storage.Reader, entry manifest.Entry) *live.Publication {
	if publication := live.Publications.Get(r, entry.Path); publication != nil && publication.Ref.Document == entry.Document {
		return publication
	}
	return live.Publications.Get(r, live.AddressOf(r, entry.Document))
}

// authors is an Authorship in the making.
type authors struct {
	review.Authorship
	r     storage.Reader
	isOwn ownForm
}

func (a *authors) add(person review.Person) {
	if person.User != "" && !slices.Contains(a.People, person) {
		a.People = append(a.People, person)
	}
}

// addWriters adds those who have written a revision since a publication, which may be nil. It returns the first
// revision since then, or nil.
func (a *authors) addWriters(ref history.Ref, publication *live.Publication) (first *history.Revision) {
	var since history.Ref
	if publication != nil {
		since = publication.Ref
	}
	for _, revision := range slices.Backward(history.Since(a.r, ref, since)) {
		if first == nil {
			first = revision
		}
		if revision.Cause.Kind != history.Upgrade {
			a.addOrigin(revision.Origin)
		} else if publication == nil || revision.NameIn(a.r) != publication.Revision {
			a.addFormat1Writers(revision, publication)
		}
	}
	return first
}

func (a *authors) addOrigin(origin history.Origin) {
	if origin.Cause.Kind != history.Step && !access.IsSource(origin.By) {
		a.add(review.Person{User: origin.By, Actor: origin.Actor})
	}
	a.add(review.Person{User: origin.Credited})
	for _, name := range origin.CoAuthors {
		a.add(review.Person{User: name})
	}
	for _, name := range origin.Forms.Reviewers {
		if a.isOwn == nil || !a.isOwn(origin.Forms.Request, name) {
			a.add(review.Person{User: name})
		}
	}
}
