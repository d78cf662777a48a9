package release

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Extent

// Extent is where the work on one submission of a release lies: at every path that a member has had during it.
// It never shrinks, since the history may speak of a member that has left. It outlasts a purge, as reports do.
type Extent struct {
	Submission uint64 // the id of the instance that it started
	Release    string
	Paths      []string // sorted, and never empty
}

var (
	extents        = storage.NewTable("release extent", func(e *Extent) string { return storage.Ascending(e.Submission) }).Remembered()
	extentsByScope = extents.Index("scope", func(e *Extent, keys *storage.Keys) { keys.Add(content.Below(scopeOf(e.Paths))) })

	// Extents is keyed by submission.
	Extents = live.Guard(extents)
)

// PathsOf returns those of a submission's Extent, or nil.
func PathsOf(r storage.Reader, submission uint64) []string {
	if e := extents.Get(r, storage.Ascending(submission)); e != nil {
		return e.Paths
	}
	return nil
}

// ExtentsWithin visits those that have a path at or below a root.
func ExtentsWithin(r storage.Reader, root string) iter.Seq[*Extent] {
	prefixes := []string{content.Below(root)}
	for above := root; above != "/"; {
		above = content.Parent(above)
		prefixes = append(prefixes, storage.Fields(content.Below(above)))
	}
	within := func(path string) bool { return content.Within(path, root) }
	return func(yield func(*Extent) bool) {
		for _, prefix := range prefixes {
			for _, e := range extentsByScope.Scan(r, storage.Range{Prefix: prefix}) {
				if slices.ContainsFunc(e.Paths, within) && !yield(e) {
					return
				}
			}
		}
	}
}

// extend adds the members to the present submission's Extent: where they were added, and where a drawing has them.
func (r *Release) extend(tx *storage.Tx, drawn []manifest.Entry) {
	if r.Origin.Request == 0 {
		return
	}
	known := PathsOf(tx, r.Origin.Request)
	var added []string
	add := func(path string) {
		if _, found := slices.BinarySearch(known, path); !found {
			added = append(added, path)
		}
	}
	for _, member := range r.Members(tx) {
		add(member.Path)
	}
	for _, entry := range drawn {
		if entry.Reason == manifest.Requested {
			add(entry.Path)
		}
	}
	if len(added) > 0 {
		added = append(added, known...)
		slices.Sort(added)
		extents.Put(tx, &Extent{Submission: r.Origin.Request, Release: r.Name, Paths: slices.Compact(added)})
	}
}

// scopeOf returns the nearest path at or above all of some, or "" for none.
func scopeOf(paths []string) (scope string) {
	for _, path := range paths {
		scope = widened(scope, path)
	}
	return scope
}

func widened(scope, path string) string {
	if scope == "" {
		return path
	}
	for !content.Within(path, scope) {
		scope = content.Parent(scope)
	}
	return scope
}
