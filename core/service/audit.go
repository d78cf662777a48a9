package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/audit"
)

func (in *view) listAudit(request api.SearchRequest) (api.Page[api.AuditEntry], error) {
	list, present := listingOf(in.r, audit.Newest), func(e *audit.Entry) api.AuditEntry { return api.AuditEntry(*e) }
	if request.Search == "" {
		return pageOf(request.Paging, list, func() int { return audit.Count(in.r) }, present)
	}
	return searchPage(request, list, present, func(e api.AuditEntry) []string {
		return []string{e.User, e.Actor, e.Action, e.Target, e.Detail}
	})
}
