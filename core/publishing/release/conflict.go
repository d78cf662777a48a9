package release

import (
	"fmt"
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

// Conflict is something outside a release that bears on one of its paths.
type Conflict struct {
	Path   string
	Text   string // a sentence that begins with the path
	Blocks bool   // as things stand, the release cannot go live
}

// Conflicts returns those of a release that has yet to go live.
func (r *Release) Conflicts(from storage.Reader, drawing *Drawing, now time.Time) (conflicts []Conflict) {
	if !r.IsOpen() {
		return nil
	}
	for _, found := range drawing.Faults {
		conflicts = append(conflicts, Conflict{Path: found.Path, Text: found.Why, Blocks: true})
	}
	for _, obstacle := range slices.Concat(r.obstacles(from, drawing.Manifest.Entries, now), r.missing(from, drawing, drawing.Needs, now)) {
		conflicts = append(conflicts, Conflict{Path: obstacle.Path, Text: obstacle.Err.Error(), Blocks: true})
	}
	return append(conflicts, r.Overlaps(from)...)
}

// Overlaps returns the conflicts with other releases that hold the same pages.
func (r *Release) Overlaps(from storage.Reader) (conflicts []Conflict) {
	if !r.IsOpen() {
		return nil
	}
	for _, claim := range gate.Claims(from) {
		for _, member := range r.shared(from, claim) {
			conflicts = append(conflicts, Conflict{Path: member.Path, Text: member.Path + " is also in the release " + claim.Release})
		}
	}
	return conflicts
}

func (r *Release) obstacles(from storage.Reader, entries []manifest.Entry, now time.Time) []review.Obstacle {
	// A draft has no model yet, and a review that is still to come answers a refusal.
	return r.piece(entries).Obstacles(from, r.timeFrom(now), func(h review.Hold) bool {
		return h.Kind == review.Refused && !r.IsFixed() || r.State == Draft && (h.Kind == review.Protected || h.Release != "")
	})
}

// missing returns an obstacle for each of some of a drawing's Needs that the release would go live without.
func (r *Release) missing(from storage.Reader, drawing *Drawing, needs []string, now time.Time) []review.Obstacle {
	return r.piece(drawing.Manifest.Entries).Missing(from, r.timeFrom(now), needs)
}

// shared returns the members that another release holds too.
func (r *Release) shared(from storage.Reader, other gate.Claim) (members []Member) {
	if other.Release == r.Name {
		return nil
	}
	for _, member := range r.Members(from) {
		if other.Has(member.Path, member.Document) {
			members = append(members, member)
		}
	}
	return members
}

// Notice is a mail to a release's owners. Detail names paths, so it is for those who may read all its members.
type Notice struct {
	Release       string
	To            []string
	Subject, Text string
	Detail        string
}

func (r *Release) failureNotice(verb string) Notice {
	return Notice{
		Release: r.Name, To: r.Owners(), Subject: fmt.Sprintf("The release %s could not %s", r.Name, verb),
		Text: fmt.Sprintf("The release %s could not %s, and nothing has changed in public.", r.Name, verb), Detail: r.Problem,
	}
}

// mostNotices bounds the mails about one release's conflicts, of which a bulk run could cause thousands.
const mostNotices = 10

func (r *Release) hasBeenTold(about string) bool {
	return len(r.Told) >= mostNotices || slices.Contains(r.Told, about)
}

// tell returns a notice of a conflict, unless the owners have had one about the same path or release.
func (r *Release) tell(tx *storage.Tx, about, consequence, detail string) []Notice {
	if r.hasBeenTold(about) {
		return nil
	}
	r.Told = append(slices.Clip(r.Told), about)
	r.save(tx)
	return []Notice{{Release: r.Name, To: r.Owners(), Subject: "Conflict in the release " + r.Name, Text: consequence, Detail: detail}}
}

// noteOverlaps tells the owners on both sides of each release that shares a page with this one.
func (r *Release) noteOverlaps(tx *storage.Tx) (notices []Notice) {
	for _, claim := range gate.Claims(tx) {
		shared := r.shared(tx, claim)
		if len(shared) == 0 {
			continue
		}
		consequence := fmt.Sprintf("The releases %s and %s hold the same page. Once the one that was approved later is live, the other cannot replace it.", claim.Release, r.Name)
		detail := shared[0].Path + " is in both"
		if len(shared) > 1 {
			detail += ", with " + text.Count(len(shared)-1, "other path")
		}
		notices = append(notices, r.tell(tx, claim.Release, consequence, detail)...)
		notices = append(notices, Get(tx, claim.Release).tell(tx, r.Name, consequence, detail)...)
	}
	return notices
}

func (r *Release) tellBlocked(tx *storage.Tx, obstacle review.Obstacle) []Notice {
	consequence := fmt.Sprintf("As things stand, the release %s cannot go live whole, and so will not go live.", r.Name)
	return r.tell(tx, obstacle.Path, consequence, obstacle.Err.Error())
}

// noteMissing tells the owners of the releases that need a path, if that is no longer live.
func noteMissing(g gate.Gate, path string) (notices []Notice) {
	for _, claim := range gate.Claims(g.Tx) {
		if !claim.ReliesOn(path) {
			continue
		}
		r := Get(g.Tx, claim.Release)
		for _, obstacle := range r.missing(g.Tx, r.Drawing(g.Tx), []string{path}, g.Now) {
			notices = append(notices, r.tellBlocked(g.Tx, obstacle)...)
		}
	}
	return notices
}

// Hear looks at the submitted releases that hold or need a path, after that has changed in public, come into review
// or been refused. It returns what their owners are to be told.
func Hear(g gate.Gate, path string, changedInPublic bool) (notices []Notice) {
	if len(gate.Claims(g.Tx)) == 0 {
		return nil
	}
	if changedInPublic {
		notices = noteMissing(g, path)
	}
	for _, claim := range gate.ClaimsOn(g.Tx, path, gate.DocumentAt(g.Tx, path)) {
		r := Get(g.Tx, claim.Release)
		if r.State == Draft || r.hasBeenTold(path) {
			continue
		}
		entry := r.Drawing(g.Tx).Entry(path)
		if entry == nil {
			continue
		}
		switch obstacles := r.obstacles(g.Tx, []manifest.Entry{*entry}, g.Now); {
		case len(obstacles) > 0:
			notices = append(notices, r.tellBlocked(g.Tx, obstacles[0])...)
		case changedInPublic && (!r.IsFixed() || entry.Action == manifest.Withdraw):
			consequence := fmt.Sprintf("A page of the release %s has changed in public. The release will still %s it.", r.Name, entry.Action)
			notices = append(notices, r.tell(g.Tx, path, consequence, path+" was published or withdrawn by another request")...)
		}
	}
	return notices
}
