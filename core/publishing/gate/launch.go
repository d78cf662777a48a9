package gate

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Launch says how far a launcher's request may reach without a review. Whoever set the launcher up meant
// certain paths, and an author must not bring others into play by moving pages in or out.
type Launch struct {
	Launcher  string
	Displaced bool // the payload has been moved since the launch, or was live elsewhere when it was removed
	Covers    func(path string, document *content.Node) bool
}

// strays says, by path, why an application that nobody has approved may not change what a move has led it to.
func (a Application) strays(r storage.Reader, authors map[string]review.Authorship) map[string]error {
	if a.Launch == nil || slices.ContainsFunc(a.Decisions, func(d review.Decision) bool { return !d.Refuses }) {
		return nil
	}
	strays := map[string]error{}
	for _, entry := range a.Manifest.Entries {
		if entry.IsIdle() || entry.Reason != manifest.Moved && (entry.Reason != manifest.Requested || !a.Launch.Displaced) {
			continue
		}
		movers, ref := authors[entry.Path].People, RefOf(entry)
		if entry.Action == manifest.Publish {
			movers = moversSince(r, entry.Document, a.Started)
		} else if publication := live.Publications.Get(r, entry.Path); publication != nil {
			ref = publication.Ref
		}
		barred := slices.IndexFunc(movers, func(mover review.Person) bool {
			identity := access.Identify(r, access.RightsHolder(mover.User, mover.Actor))
			return identity == nil || !identity.Can(access.Publish, entry.Path)
		})
		if barred < 0 {
			continue
		}
		if document := history.Read(r, ref); document == nil || !a.Launch.Covers(entry.Path, document) {
			strays[entry.Path] = fault.Denied.New("%s is outside the reach of the launcher %s, and %s may not publish there; request a review of the move",
				entry.Path, a.Launch.Launcher, movers[barred].User)
		}
	}
	return strays
}

// moversSince returns the people who have moved a document, or one above it, since some time.
func moversSince(r storage.Reader, document uint64, since time.Time) []review.Person {
	found := authors{r: r}
	for _, move := range repository.MovesAbove(r, document, since) {
		if move.Cause.Kind != history.Step {
			found.addOrigin(move.Origin)
		}
	}
	return found.People
}
