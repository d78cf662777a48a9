package service

import (
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/ops/report"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// area is the work that a report or a trail is about, as far as the caller oversees it: that within some
// roots, and that on their pages before those were moved there.
type area struct {
	in     *view
	roots  []string // as overseenWithin returns them
	period report.Period
	stays  map[string][]stay // by path
}

// stay is a time that a subtree spent at a path.
type stay struct{ from, until time.Time }

func (in *view) areaOf(roots []string, p report.Period) *area {
	a := &area{in: in, roots: roots, period: p, stays: map[string][]stay{}}
	if !strings.HasPrefix(roots[0], "/") || roots[0] == "/" {
		return a
	}
	var documents []uint64
	for move := range history.MovedFrom(in.r, "/") {
		if !move.Time.Before(p.Since) {
			documents = append(documents, move.Document)
		}
	}
	for _, root := range roots {
		documents = append(documents, gate.DocumentAt(in.r, root)) // which may have moved with an ancestor
	}
	slices.Sort(documents)
	for _, document := range slices.Compact(documents) {
		a.addStaysOf(document)
	}
	return a
}

// addStaysOf notes where a document that is within the roots has been before.
func (a *area) addStaysOf(document uint64) {
	r := a.in.r
	path, _ := repository.LastPath(r, document)
	if path == "" || !a.contains(path) {
		return
	}
	info := repository.ByNumber(r, document)
	if info == nil {
		return
	}
	var created time.Time
	for revision := range history.List(r, info.Revision) {
		created = revision.Time
	}
	var later *stay
	for former, move := range repository.FormerPaths(r, document, path, created) {
		if later != nil {
			later.from = move.Time
		}
		a.stays[former] = append(a.stays[former], stay{from: created, until: move.Time})
		later = &a.stays[former][len(a.stays[former])-1]
	}
}

func (a *area) contains(path string) bool {
	return slices.ContainsFunc(a.roots, func(root string) bool { return root == "" || content.Within(path, root) })
}

// contained reports whether what is within the roots now was at a path at some moment of a span.
func (a *area) contained(path string, from, until time.Time) bool {
	overlaps := func(s stay) bool { return !until.Before(s.from.Truncate(time.Millisecond)) && !from.After(s.until) }
	for ; len(a.stays) > 0 && strings.HasPrefix(path, "/") && path != "/"; path = content.Parent(path) {
		if slices.ContainsFunc(a.stays[path], overlaps) {
			return true
		}
	}
	return false
}

// has reports whether an instance belongs to the area. Ended is zero for one that has not.
func (a *area) has(at flow.Location, started, ended time.Time) bool {
	from, until := ended, ended // an instance follows its page, and then stays at the path where it ended
	if at.Submission != 0 {
		if from = started; ended.IsZero() {
			until = a.in.now
		}
	}
	inside := func(path string) bool { return a.contains(path) || !until.IsZero() && a.contained(path, from, until) }
	return (a.roots[0] == "" || slices.ContainsFunc(engine.PathsOf(a.in.r, at), inside)) && a.in.overseesWork(at)
}

// instances visits those that the area has, each once. It may leave out those that began after the period.
func (a *area) instances() iter.Seq[*flow.Instance] {
	r := a.in.r
	if a.roots[0] == "" {
		return engine.NewestFirst(r, engine.LastBefore(r, a.period.Until, math.MaxUint64))
	}
	return func(yield func(*flow.Instance) bool) {
		listed := map[uint64]bool{} // the reviews of releases, which alone can lie in several subtrees
		for _, root := range a.subtrees() {
			for _, instance := range engine.Within(r, root, "") {
				if listed[instance.ID] || !a.has(instance.Location(), instance.Started, instance.Ended) {
					continue
				}
				if instance.IsRelease() {
					listed[instance.ID] = true
				}
				if !yield(instance) {
					return
				}
			}
		}
	}
}

// subtrees returns the roots and the paths of the stays, without those that lie inside another.
func (a *area) subtrees() []string {
	all := slices.Clone(a.roots)
	for path := range a.stays {
		all = append(all, path)
	}
	slices.SortFunc(all, func(x, y string) int { return strings.Compare(content.Below(x), content.Below(y)) })
	var outermost []string
	for _, path := range all {
		if len(outermost) == 0 || !content.Within(path, outermost[len(outermost)-1]) {
			outermost = append(outermost, path)
		}
	}
	return outermost
}
