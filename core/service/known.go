package service

import (
	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
)

// known is what a view has looked up, so that the rows of a list share the cost.
type known struct {
	principals    []string
	versions      map[versionID]*catalog.Version
	assets        *taskAssets
	turningPoints map[uint64][]turningPoint // by request
	measuresTasks bool                      // the request asks for the size of each task's change
	members       map[string][]*access.Principal
	releases      map[string]map[string]bool // the paths that each shows the caller through a task
	overseen      map[uint64]bool            // by a release's submission
	managed       map[uint64]bool            // likewise
}

type versionID struct {
	model  string
	number int
}

func remember[K comparable, V any](memo *map[K]V, key K, find func() V) V {
	value, found := (*memo)[key]
	if !found {
		if *memo == nil {
			*memo = map[K]V{}
		}
		value = find()
		(*memo)[key] = value
	}
	return value
}

// versionOf returns an instance's model, or nil if that version was deleted.
func (in *view) versionOf(instance *flow.Instance) *catalog.Version {
	return remember(&in.known.versions, versionID{instance.Model, instance.Version}, func() *catalog.Version {
		version, _ := in.engine.Models.Version(in.r, instance.Model, instance.Version)
		return version
	})
}

func (in *view) members(principal string) []*access.Principal {
	return remember(&in.known.members, principal, func() []*access.Principal { return access.Members(in.r, principal) })
}
