package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// PathsOf returns where an instance's work lies: at its payload, which may be a URL, or for a release at the
// paths of its release.Extent.
func PathsOf(r storage.Reader, at flow.Location) []string {
	if at.Submission != 0 {
		return release.PathsOf(r, at.Submission)
	}
	return []string{at.Payload}
}

// Within is OnPayload, followed by ReleasesWithin.
func Within(r storage.Reader, root, after string) Listing {
	return Concat(OnPayload(r, root, after), ReleasesWithin(r, root, after))
}

// Concat visits one listing and then another, whose positions must come later.
func Concat(first, second Listing) Listing {
	return func(yield func(string, *flow.Instance) bool) {
		for _, listing := range []Listing{first, second} {
			for position, instance := range listing {
				if !yield(position, instance) {
					return
				}
			}
		}
	}
}

// ReleasesWithin visits the instances of releases that have one of their PathsOf at or below a root.
// Its positions come after those that OnPayload has for any path.
func ReleasesWithin(r storage.Reader, root, after string) Listing {
	return func(yield func(string, *flow.Instance) bool) {
		if !strings.HasPrefix(root, "/") {
			return
		}
		prefixes, submissions := map[string]bool{}, map[uint64]bool{}
		for extent := range release.ExtentsWithin(r, root) {
			prefixes[content.Below(model.ReleasePayload(extent.Release))], submissions[extent.Submission] = true, true
		}
		for _, prefix := range slices.Sorted(maps.Keys(prefixes)) {
			for position, instance := range byPayload.Scan(r, storage.Range{Prefix: prefix}.After(after)) {
				if submissions[instance.Submission] && !yield(position, instance) {
					return
				}
			}
		}
	}
}
