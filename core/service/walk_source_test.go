package service_test

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

// Sources. Package source tests who may sync one that exists.
func init() {
	absent := outcomes{outsider: fault.NotFound, reviewer: fault.NotFound, admin: fault.NotFound}
	adminOnly(api.AddSource.Spec, api.RemoveSource.Spec, api.HookSource.Spec)
	probe(api.ListSources, forAll, api.None{})
	probe(api.SyncSource, absent, api.SyncSourceRequest{Name: "blog"})
	probe(api.NotifySource, absent, api.SourceNotice{Token: "mistyped"})
}
