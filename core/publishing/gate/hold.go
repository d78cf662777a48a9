package gate

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// holdsOn returns what stands in the way of each entry that would change anything, by its path. Of a part
// that stays live it returns the protection, since the offTime of its page could take it down.
func holdsOn(r storage.Reader, entries []manifest.Entry) map[string][]review.Hold {
	holds, protections := map[string][]review.Hold{}, Protections(r)
	around := holdsAround{r: r, known: map[string][]review.Hold{}}
	for _, entry := range entries {
		if entry.IsIdle() && (entry.Action != manifest.Publish || entry.Reason != manifest.Part) {
			continue
		}
		var found []review.Hold
		if protection, protected := nearest(protections, entry.Path); protected {
			found = append(found, review.Hold{Kind: review.Protected, Path: protection.Path, Models: protection.Models})
		}
		if entry.Action == manifest.Publish && !entry.IsIdle() {
			found = append(found, ownHolds(r, entry.Path, entry.Document)...)
			found = append(found, around.ofEntry(entry, entry.Path)...)
			found = append(found, around.whereMoved(entry)...)
		}
		if len(found) > 0 {
			holds[entry.Path] = found
		}
	}
	return holds
}

// refusalScope says which of a live page's refusals stop its return to an earlier revision.
type refusalScope int

const (
	everyRefusal refusalScope = iota
	// refusalsOfRevision is for a release, which was approved as a whole that can be taken back.
	refusalsOfRevision
)

// holdsOnReturn is holdsOn for entries that bring back what was live before.
// A page that is down is held as any other is. One that is live is only being mended, so no open review counts.
func holdsOnReturn(r storage.Reader, entries []manifest.Entry, scope refusalScope) map[string][]review.Hold {
	holds := holdsOn(r, entries)
	for _, entry := range entries {
		if entry.Action != manifest.Publish {
			continue
		}
		holds[entry.Path] = append(holds[entry.Path], refusedSinceLive(r, entry)...)
		isDown := live.AddressOf(r, entry.Document) == ""
		isDisplaced := entry.Live != "" && DocumentAt(r, entry.Path) != entry.Document // what is said at its path is about another page
		if isDown && !isDisplaced {
			continue
		}
		found := slices.DeleteFunc(holds[entry.Path], func(h review.Hold) bool {
			return h.Kind == review.InReview || h.Kind == review.Refused && scope == refusalsOfRevision && h.Revision != entry.Revision
		})
		if isDown {
			found = append(found, refusalHolds(entry.Path, refusalsOf(r, entry.Document))...)
			found = append(found, holdsAround{r: r, known: map[string][]review.Hold{}}.whereMoved(entry)...)
		}
		holds[entry.Path] = found
	}
	return holds
}

// ownHolds returns the refusals and the open reviews of one document.
func ownHolds(r storage.Reader, path string, document uint64) []review.Hold {
	return append(refusalHolds(path, refusalsAt(r, path, document)), OpenReviews(r, path, document)...)
}

func refusalHolds(path string, refusals []Refusal) (holds []review.Hold) {
	for _, refusal := range refusals {
		holds = append(holds, review.Hold{
			Kind: review.Refused, Path: path, Request: refusal.Request, Model: refusal.Model, By: refusal.By,
			Comment: refusal.Comment, Time: refusal.Time, Revision: refusal.Revision, AnsweredIn: refusal.AnsweredIn,
		})
	}
	return holds
}

// OpenReviews returns the requests and releases that have a document in review.
func OpenReviews(r storage.Reader, path string, document uint64) []review.Hold {
	holds := claimHolds(r, path, document)
	for _, request := range RequestsAt(r, path) {
		if request.Stage == Reviewing {
			holds = append(holds, review.Hold{
				Kind: review.InReview, Path: path, Request: request.ID, Model: request.Model, By: request.By,
				Time: request.Started, Revision: presentRevision(r, path),
			})
		}
	}
	return holds
}

func presentRevision(r storage.Reader, path string) string {
	if info := repository.Stat(r, path); info != nil {
		if revision := history.Get(r, info.Revision); revision != nil {
			return revision.NameIn(r)
		}
	}
	return ""
}

// holdsAround finds the holds on the payloads that a document is a part of: the folders above it, up
// to the first page.
type holdsAround struct {
	r     storage.Reader
	known map[string][]review.Hold // by the path of a folder or a page, with those around that
}

func (a holdsAround) of(path string) []review.Hold {
	if info := repository.Stat(a.r, path); path == "/" || info == nil || info.Type == content.PageType {
		return nil
	}
	return a.above(path)
}

// above is of for a document that is known to be no page.
func (a holdsAround) above(path string) []review.Hold {
	parent := content.Parent(path)
	holds, found := a.known[parent]
	if !found {
		holds = append(ownHolds(a.r, parent, DocumentAt(a.r, parent)), a.of(parent)...)
		a.known[parent] = holds
	}
	return holds
}

// ofEntry returns the holds around an entry's document, if that lies at a path. A part comes with what is around it.
func (a holdsAround) ofEntry(entry manifest.Entry, path string) (holds []review.Hold) {
	if entry.Reason == manifest.Part || entry.Unchanged {
		return nil
	}
	around := a.of(path)
	if repository.Stat(a.r, path) == nil { // its draft has gone, so its revision tells what it is
		if revision := history.Get(a.r, RefOf(entry)); revision != nil && !revision.IsPage {
			around = a.above(path)
		}
	}
	for _, hold := range around {
		if hold.Kind == review.InReview { // that review shows this document as it is now
			hold.Revision = presentRevision(a.r, path)
		}
		holds = append(holds, hold)
	}
	return holds
}

// whereMoved returns the holds that an entry's document is under at a newer path. They name only the entry's
// address, since the newer one may be a secret.
func (a holdsAround) whereMoved(entry manifest.Entry) (holds []review.Hold) {
	if DocumentAt(a.r, entry.Path) == entry.Document {
		return nil
	}
	present := repository.PathOf(a.r, entry.Document)
	if present == "" {
		return nil
	}
	for _, hold := range OpenReviews(a.r, present, entry.Document) {
		hold.Path = entry.Path
		holds = append(holds, hold)
	}
	for _, hold := range a.ofEntry(entry, present) {
		hold.Path = content.Parent(entry.Path)
		holds = append(holds, hold)
	}
	return holds
}
