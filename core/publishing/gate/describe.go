package gate

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Change is an entry with all that a person needs in order to judge it.
type Change struct {
	manifest.Entry
	Authors []review.Person
	// The public form of what is live and of what goes live. Either may be nil. Both are if the entry
	// is unchanged, or a withdrawal.
	Before, After *content.Node
	liveOrder     []string // of the parts that stay, if they change places
	UsedBy        []string // the live pages that use what is withdrawn, and stay
	// OldAddress is where the document is live, if it has been moved since, and AtOldAddress its public form there.
	OldAddress   string
	AtOldAddress *content.Node
}

// Describe returns the changes that a manifest makes. It leaves out the parts of a withdrawn page that are not live.
func Describe(r storage.Reader, m *manifest.Manifest, now time.Time) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		replaced := map[string]bool{}
		for _, entry := range m.Entries {
			replaced[entry.Path] = entry.Action == manifest.Withdraw || !entry.Unchanged
		}
		for _, entry := range m.Entries {
			change := Change{Entry: entry, Authors: Authors(r, entry)}
			comesDown := entry.Action == manifest.Withdraw && !entry.Unchanged || entry.Live != "" && entry.ExpiresFirst(now)
			if comesDown {
				change.UsedBy = slices.DeleteFunc(live.UsersOf(r, entry.Path), func(user string) bool { return replaced[user] })
			}
			switch {
			case entry.Unchanged && entry.Action == manifest.Withdraw && entry.Reason == manifest.Part:
				continue
			case !entry.Unchanged && entry.Action == manifest.Publish:
				change.compare(r)
			}
			if !yield(change) {
				return
			}
		}
	}
}

// Differences lists every public value that is new, changed or removed.
func (c Change) Differences() []content.Difference {
	differences := content.Diff(c.Before, c.After)
	if c.liveOrder != nil {
		differences = append(differences, reordering(c.liveOrder, c.Children))
	}
	return differences
}

func (c *Change) compare(r storage.Reader) {
	c.After = publicForm(r, c.Path, RefOf(c.Entry))
	if address := live.AddressOf(r, c.Document); address != "" && address != c.Path {
		if old := live.Publications.Get(r, address); old != nil {
			c.OldAddress, c.AtOldAddress = address, publicForm(r, address, old.Ref)
		}
	}
	if earlier := live.Publications.Get(r, c.Path); earlier != nil {
		c.Before = publicForm(r, c.Path, earlier.Ref)
		if was := among(earlier.Children, c.Children); !slices.Equal(was, among(c.Children, earlier.Children)) {
			c.liveOrder = was
		}
	}
}

func among(names, others []string) []string {
	sorted := slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return !found
	})
}

func publicForm(r storage.Reader, path string, ref history.Ref) *content.Node {
	if content.IsPrivatePath(path) {
		return nil
	}
	root := history.Read(r, ref)
	if root == nil || root.IsMarkdown() { // all of that goes into its file
		return root
	}
	return public.Node(root)
}

// Rehearsed returns the changes that have passed the gate in a draft: as its log has them, and then those that wait
// for an onTime.
func Rehearsed(draft *storage.Tx, now time.Time) (changes []Change) {
	for _, row := range live.RowsAdded(draft) {
		change := Change{
			Entry:   manifest.Entry{Path: row.Path, Action: row.Action, Reason: row.Reason, With: row.With, Unchanged: row.Idle},
			Authors: row.Authors,
		}
		if replaced := history.Get(draft, row.Replaced); replaced != nil {
			change.Live = replaced.NameIn(draft)
		}
		if row.Action == manifest.Publish {
			change.Revision, change.Unchanged = row.Revision, row.Revision == change.Live
			change.Before, change.After = publicForm(draft, row.Path, row.Replaced), publicForm(draft, row.Path, row.Ref)
		} else if !row.Idle {
			change.UsedBy = live.UsersOf(draft, row.Path)
		}
		changes = append(changes, change)
	}
	for _, path := range slices.Sorted(maps.Keys(maps.Collect(deferrals.Originals(draft)))) {
		if waiting := deferrals.Get(draft, path); waiting != nil {
			changes = slices.AppendSeq(changes, Describe(draft, &waiting.Manifest, now))
		}
	}
	return changes
}

// Concern is something outside a request that bears on one of its paths. Exactly one of its pointers is set.
type Concern struct {
	Path      string
	Hold      *review.Hold // a refusal or an open review
	Request   *Request     // that is scheduled
	Deferral  *Deferral
	Expiring  *live.Publication
	Claim     *Claim    // of a release that is scheduled
	TakenBack *live.Row // that the request would undo

	OfOriginal bool // the Hold is on the page that Path translates
}

// Concerns returns the refusals, the other requests' reviews and schedules, and the recent rollbacks on a manifest's paths.
func Concerns(r storage.Reader, m *manifest.Manifest, request uint64) (concerns []Concern) {
	around := holdsAround{r: r, known: map[string][]review.Hold{}}
	for _, entry := range m.Entries {
		if entry.TakenBack != 0 {
			concerns = append(concerns, Concern{Path: entry.Path, TakenBack: live.RowNumbered(r, entry.TakenBack)})
		}
		holds := ownHolds(r, entry.Path, entry.Document)
		if entry.Reason == manifest.Requested {
			holds = append(holds, around.of(entry.Path)...)
		}
		for _, hold := range holds {
			if hold.Kind == review.Refused || hold.Request != request {
				concerns = append(concerns, Concern{Path: hold.Path, Hold: &hold})
			}
		}
		concerns = append(concerns, originalConcerns(r, entry)...)
		for _, other := range RequestsAt(r, entry.Path) {
			if other.Stage != Reviewing && other.ID != request {
				concerns = append(concerns, Concern{Path: entry.Path, Request: &other})
			}
		}
		for _, claim := range ClaimsOn(r, entry.Path, entry.Document) {
			if !claim.Due.IsZero() && claim.Request != request {
				concerns = append(concerns, Concern{Path: entry.Path, Claim: &claim})
			}
		}
		for _, deferral := range deferralsWith(r, entry.Path) {
			concerns = append(concerns, Concern{Path: entry.Path, Deferral: deferral})
		}
		if publication := live.Publications.Get(r, entry.Path); publication != nil && !publication.OffTime.IsZero() {
			concerns = append(concerns, Concern{Path: entry.Path, Expiring: publication})
		}
	}
	return concerns
}
