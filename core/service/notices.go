package service

import (
	"cmp"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
)

func (c *call) setNotices(request api.NoticesRequest) (api.User, error) {
	name, err := c.subject(request.User)
	if err != nil {
		return api.User{}, err
	}
	choice, err := access.ParseNotices(string(request.Notices))
	if err != nil {
		return api.User{}, err
	}
	return amend(c, name, (*view).presentUser, func(a *amendment) {
		a.do("notices "+string(presentNotices(choice)), func() error { return access.SetNotices(a.tx, name, choice) })
	})
}

func presentNotices(choice access.Notices) api.Notices {
	return cmp.Or(api.Notices(choice), api.NoticesNow)
}
