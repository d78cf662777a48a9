package engine

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// Viewer is someone who sees only some instances: at most those within Roots, those of releases, and those
// Involving Principals.
type Viewer struct {
	Roots, Principals []string
	Sees              func(*flow.Instance) bool
}

// ListSeen is List for what a viewer sees. If that is much, it is quickest to pass over the rest; if little, to
// gather its keys from the indexes. So each instance that is passed over pays for gathering a few keys, and
// once all are gathered the listing goes on from those.
func ListSeen(r storage.Reader, wanted func(Tally) bool, viewer Viewer, after string) Listing {
	return func(yield func(string, *flow.Instance) bool) {
		nextKeys, stop := iter.Pull(viewer.keys(r))
		defer stop()
		var gathered []string
		for position, instance := range List(r, wanted, after) {
			if viewer.Sees(instance) {
				if !yield(position, instance) {
					return
				}
				continue
			}
			keys, more := nextKeys()
			if !more {
				viewer.listAmong(r, wanted, gathered, position)(yield)
				return
			}
			gathered = append(gathered, keys...)
		}
	}
}

// keys gives the keys of all that the viewer may see, as many at a time as cost about one instance to read.
// The slice is used again for the next.
func (v Viewer) keys(r storage.Reader) iter.Seq[[]string] {
	const atOnce = 16
	lists := []iter.Seq2[string, string]{byPerson.Merge(r, prefixesOf(v.Principals), ""), byPayload.Entries(r, storage.Range{Prefix: step.ReleasePrefix})}
	for _, root := range v.Roots {
		lists = append(lists, byPayload.Entries(r, storage.Range{Prefix: content.Below(root)}))
	}
	return func(yield func([]string) bool) {
		var keys []string
		for _, list := range lists {
			for _, key := range list {
				keys = append(keys, key)
				if len(keys) < atOnce {
					continue
				}
				if !yield(keys) {
					return
				}
				keys = keys[:0]
			}
		}
		yield(keys)
	}
}

func (v Viewer) listAmong(r storage.Reader, wanted func(Tally) bool, keys []string, after string) Listing {
	slices.Sort(keys)
	keys = slices.Compact(keys)
	return func(yield func(string, *flow.Instance) bool) {
		for _, key := range keys {
			if key <= after {
				continue
			}
			instance := Instances.Get(r, key)
			if instance != nil && wanted(tallyOf(instance)) && v.Sees(instance) && !yield(key, instance) {
				return
			}
		}
	}
}
