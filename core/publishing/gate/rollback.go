package gate

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Rollback is a return of some paths to what the log says was live there. Only this package can make one,
// so nothing that was never live goes live through it.
type Rollback struct {
	// LeftAlone has the paths that do not get back what they had, and why.
	LeftAlone []manifest.Omission

	targets map[string]*live.Row // the publication that is to be live at each path; nil for none
	asked   string               // the address that one page is to return to, or ""
	vacated map[string]uint64    // by path, the page that was live there before
}

// The reasons in LeftAlone that others ask about.
const (
	Superseded = "has been published or withdrawn again since"
	Stranded   = "cannot go back to its old address"
)

func (p *Rollback) paths() []string { return slices.Sorted(maps.Keys(p.targets)) }

func (p *Rollback) covers(paths ...string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		_, listed := p.targets[path]
		return !listed
	})
}

// Manifest lists what the rollback would change in public.
func (p *Rollback) Manifest(r storage.Reader) (*manifest.Manifest, error) {
	m := new(manifest.Manifest)
	listed := map[string]manifest.Entry{}
	for _, path := range p.paths() { // a page sorts before its parts
		present, target := live.Publications.Get(r, path), p.targets[path]
		entry := manifest.Entry{Path: path, Reason: manifest.Requested}
		switch parent, found := listed[content.Parent(path)]; {
		case !found:
		case slices.Contains(parent.Children, content.Name(path)):
			entry.Reason, entry.With, entry.OffTime = manifest.Part, parent.Path, parent.OffTime
		case target != nil || !isListedAbove(r, path) || live.PartAt(r, path) == nil:
		case parent.Action == manifest.Withdraw:
			entry.Reason, entry.With = manifest.Part, parent.Path
		default:
			entry.Reason, entry.With = manifest.Removed, parent.Path
		}
		if present != nil {
			entry.Action, entry.Live, entry.Document = manifest.Withdraw, present.Revision, present.Ref.Document
		}
		switch {
		case entry.With != "" || path == p.asked:
		case target != nil && isCopiedPicture(r, target):
			entry.Reason = manifest.Referenced
		case target == nil && isLooseCopy(r, path):
			entry.Reason = manifest.Unused
		}
		if target != nil {
			if err := republish(r, &entry, target); err != nil {
				return nil, err
			}
			entry.Unchanged = present != nil && present.Ref.Document == entry.Document && present.Revision == entry.Revision &&
				slices.Equal(present.Children, entry.Children)
		}
		listed[path] = entry
		if entry.Action != "" && !entry.Unchanged {
			m.Entries = append(m.Entries, entry)
		}
	}
	return m, r.Err()
}

// republish has an entry publish what a row did.
func republish(r storage.Reader, entry *manifest.Entry, row *live.Row) error {
	root := history.Read(r, row.Ref)
	if root == nil {
		return fault.NotFound.New("the revision %s of %s, which was live before, is no longer kept, so it cannot come back", row.Revision, content.Name(row.Path))
	}
	entry.Action, entry.Document, entry.Version = manifest.Publish, row.Ref.Document, row.Ref.Number
	entry.Revision, entry.Children = row.Revision, row.Children
	if _, off, _ := timesOf(root); !off.IsZero() && (entry.OffTime.IsZero() || off.Before(entry.OffTime)) {
		entry.OffTime = off
	}
	return nil
}

// RollBack carries a rollback out, all of it or none, in the name of a user who needs the right to publish.
// A protection lets it pass only by one of the origin's Models, or by its Override. The clearance lists
// what has changed. After an error the transaction must be given up.
func (g Gate) RollBack(plan *Rollback, origin review.Origin, user *access.Identity) (review.Clearance, error) {
	m, err := plan.Manifest(g.Tx)
	if err != nil {
		return review.Clearance{}, err
	}
	facts := review.Case{
		Manifest: m, Origin: origin, Now: g.Now, Holds: holdsOnReturn(g.Tx, m.Entries, everyRefusal), Authors: map[string]review.Authorship{},
		NeedPublish: func(path string) error { return needPublishQuietly(user, path) },
	}
	for path, target := range plan.targets {
		if target != nil {
			facts.Authors[path] = target.Authorship()
		}
	}
	clearance, err := review.ClearRollback(facts)
	if err != nil {
		return review.Clearance{}, err
	}
	return clearance, g.carryOut(clearance)
}

// needPublishQuietly does not name a path that the user may not read. A rollback follows its page to other
// addresses, and a path can be a secret itself.
func needPublishQuietly(user *access.Identity, path string) error {
	err := user.Need(access.Publish, path)
	if err != nil && !user.Can(access.Read, path) {
		return fault.Denied.New("%s has no %s grant on another address that this would change", user.Name, access.Publish)
	}
	return err
}
