package service

import (
	"fmt"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) addGrant(request api.Grant) (api.Grant, error) {
	grant, err := access.ParseGrant(string(request.Right), request.Path)
	if err != nil {
		return api.Grant{}, err
	}
	return write(c, func(change *engine.Change) (api.Grant, error) {
		c.audit(change, request.Principal, grant.String())
		return presentGrant(access.Holding{Holder: request.Principal, Grant: grant}), access.Allow(change.Tx, request.Principal, grant)
	})
}

func (c *call) revokeGrant(request api.Grant) (api.Revoked, error) {
	grant, err := access.ParseGrant(string(request.Right), request.Path)
	if err != nil {
		return api.Revoked{}, err
	}
	return write(c, func(change *engine.Change) (api.Revoked, error) {
		name, result := request.Principal, api.Revoked{Warnings: []string{}}
		revoked, err := access.Revoke(change.Tx, name, grant)
		if err != nil {
			return result, err
		}
		for _, g := range revoked {
			result.Grants = append(result.Grants, presentGrant(access.Holding{Holder: name, Grant: g}))
			c.audit(change, name, g.String())
		}
		if source := access.Source(change.Tx, access.Get(change.Tx, name), grant); source != "" {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s still has %s, from %s", name, grant, source))
		}
		return result, nil
	})
}

func presentGrant(held access.Holding) api.Grant {
	return api.Grant{Principal: held.Holder, Right: api.Right(held.Right.String()), Path: held.Path}
}

// grantsOf returns a principal's own grants, and then those of its groups.
func (in *view) grantsOf(p *access.Principal) []api.Grant {
	grants := []api.Grant{}
	for _, held := range access.HoldingsOf(in.r, p) {
		grants = append(grants, presentGrant(held))
	}
	return grants
}

func (in *view) listGrants(request api.SearchRequest) (api.Page[api.Grant], error) {
	return searchPage(request, listingOf(in.r, access.Holdings), presentGrant, func(grant api.Grant) []string {
		return []string{grant.Principal, string(grant.Right), grant.Path}
	})
}
