package service

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
)

func (c *call) addGroup(request api.AddGroupRequest) (api.Group, error) {
	return amend(c, request.Name, (*view).presentGroup, func(a *amendment) {
		a.create(a.name, access.Group)
		a.setEmail(request.Email)
		a.joinGroups(request.Groups)
		a.addMembers(request.Members)
	})
}

func (c *call) changeGroup(request api.ChangeGroupRequest) (api.Group, error) {
	return amend(c, request.Name, (*view).presentGroup, func(a *amendment) {
		a.expect(true)
		if request.Email != nil {
			a.setEmail(*request.Email)
		}
		for _, member := range request.Remove {
			a.leave(member, a.name)
		}
		a.addMembers(request.Add)
	})
}

func (a *amendment) addMembers(members []string) {
	for _, member := range members {
		a.join(strings.TrimSpace(member), a.name)
	}
}

func (in *view) presentGroup(p *access.Principal) api.Group {
	return api.Group{Name: p.Name, Email: p.Email, Groups: orEmpty(slices.Clone(p.MemberOf)), Members: namesOf(access.DirectMembers(in.r, p.Name))}
}

func (in *view) listGroups(request api.SearchRequest) (api.Page[api.Group], error) {
	return searchPage(request, in.principalsOfKind(true), in.presentGroup, func(group api.Group) []string {
		return append(group.Members, group.Name, group.Email)
	})
}

func (in *view) showGroup(request api.NameRequest) (api.GroupDetail, error) {
	p, err := findPrincipal(in.r, request.Name, true)
	if err != nil {
		return api.GroupDetail{}, err
	}
	return api.GroupDetail{Group: in.presentGroup(p), People: namesOf(in.members(p.Name)), Grants: in.grantsOf(p)}, nil
}

func (c *call) removeGroup(request api.NameRequest) (api.Departure, error) {
	return c.removePrincipal(request.Name, true)
}
