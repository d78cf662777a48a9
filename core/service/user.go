package service

import (
	"cmp"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

func (c *call) addUser(request api.AddUserRequest) (api.User, error) {
	keys, err := parseKeyFiles(request.Keys)
	if err != nil {
		return api.User{}, err
	}
	kind := access.User
	if request.Service {
		kind = access.Service
	}
	return amend(c, request.Name, (*view).presentUser, func(a *amendment) {
		if request.Inherit && access.FreeName(a.tx, a.name) {
			a.done = append(a.done, "inherits from a removed user")
		}
		a.create(a.name, kind)
		a.setEmail(request.Email)
		a.joinGroups(request.Groups)
		a.addKeys(keys)
	})
}

func (c *call) changeUser(request api.ChangeUserRequest) (api.User, error) {
	return amend(c, request.Name, (*view).presentUser, func(a *amendment) {
		a.expect(false)
		if request.Email != nil {
			a.setEmail(*request.Email)
		}
		if disabled := request.Disabled; disabled != nil {
			words := "enabled"
			if *disabled {
				words = "disabled"
			}
			a.do(words, func() error { return access.SetDisabled(a.tx, a.name, *disabled) })
		}
		for _, group := range request.Leave {
			a.leave(a.name, group)
		}
		a.joinGroups(request.Join)
	})
}

func parseKeyFiles(files []api.KeyFile) (keys []access.Key, err error) {
	for _, file := range files {
		parsed, err := access.ParseKeys(file.Text)
		if err != nil {
			return nil, fault.Invalid.New("%.300s: %v", cmp.Or(file.Name, "the key file"), err)
		}
		keys = append(keys, parsed...)
	}
	return keys, nil
}

func (a *amendment) addKeys(keys []access.Key) {
	for _, key := range keys {
		a.do("key "+key.Fingerprint, func() error { return access.AddKey(a.tx, a.name, key) })
	}
}

func (c *call) addKeys(request api.AddKeysRequest) (api.User, error) {
	if len(request.Keys) == 0 {
		return api.User{}, fault.Invalid.New("no key was given")
	}
	keys, err := parseKeyFiles(request.Keys)
	if err != nil {
		return api.User{}, err
	}
	return amend(c, request.User, (*view).presentUser, func(a *amendment) { a.addKeys(keys) })
}

func (c *call) removeKey(request api.RemoveKeyRequest) (api.User, error) {
	return amend(c, request.User, (*view).presentUser, func(a *amendment) {
		var removed access.Key
		removed, a.err = access.RemoveKey(a.tx, a.name, request.Key)
		a.done = append(a.done, "key "+removed.Fingerprint)
	})
}

func (in *view) presentUser(p *access.Principal) api.User {
	user := api.User{
		Name: p.Name, Email: p.Email, Service: p.Kind == access.Service, Disabled: p.Disabled,
		Groups: append([]string{}, p.MemberOf...), Keys: make([]api.Key, len(p.Keys)), Notices: presentNotices(p.Notices),
	}
	for i, key := range p.Keys {
		user.Keys[i] = api.Key(key)
	}
	if p.Absence != nil && in.now.Before(p.Absence.Until) {
		user.Absence = new(api.Absence(*p.Absence))
	}
	return user
}

func (in *view) listUsers(request api.SearchRequest) (api.Page[api.User], error) {
	return searchPage(request, in.principalsOfKind(false), in.presentUser, func(user api.User) []string {
		texts := append([]string{user.Name, user.Email}, user.Groups...)
		for _, key := range user.Keys {
			texts = append(texts, key.Fingerprint, key.Comment)
		}
		return texts
	})
}

// subject returns the user whom a request is about: by default the caller, and only for an
// administrator anyone else. Whether that someone exists is not for others to learn.
func (c *call) subject(name string) (string, error) {
	if name = cmp.Or(name, c.user.Name); name != c.user.Name && !c.user.Admin {
		return "", fault.Denied.New("only administrators may do this for another user, and %s is not one", c.user.Name)
	}
	return name, nil
}

func (in *view) showUser(request api.NameRequest) (api.UserDetail, error) {
	name, err := in.subject(request.Name)
	if err != nil {
		return api.UserDetail{}, err
	}
	p, err := findPrincipal(in.r, name, false)
	if err != nil {
		return api.UserDetail{}, err
	}
	return api.UserDetail{
		User: in.presentUser(p), AllGroups: namesOf(access.Above(in.r, p)), Grants: in.grantsOf(p),
		StandsInFor: orEmpty(access.StandsInFor(in.r, name, in.now)),
	}, nil
}

func (c *call) removeUser(request api.NameRequest) (api.Departure, error) {
	return c.removePrincipal(request.Name, false)
}
