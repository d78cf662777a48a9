package admin

import (
	"strconv"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

type users struct {
	*widget.Browser[api.User, api.UserDetail]
	session *ui.Session
}

func newUsers(s *ui.Session) *users {
	return &users{session: s, Browser: widget.NewBrowser(s, widget.Rows[api.User]{
		Title: "Users", Noun: "user", Search: "name, address, group or key",
		Fetch: searching(api.ListUsers),
		ID:    func(u api.User) string { return u.Name },
		Columns: []widget.Column[api.User]{
			{Title: "Name", Width: 16, Grow: 1, Cell: func(u api.User) draw.Line { return draw.Plain(u.Name) }},
			{Title: "State", Width: 8, Cell: func(u api.User) draw.Line { return userState(s, u) }},
			{Title: "Groups", Width: 16, Grow: 2, Drop: 1, Cell: func(u api.User) draw.Line { return listed(u.Groups) }},
			{Title: "Email", Width: 20, Grow: 1, Drop: 3, Cell: func(u api.User) draw.Line { return draw.Faint(u.Email) }},
			{Title: "Keys", Width: 4, Right: true, Drop: 2, Cell: func(u api.User) draw.Line { return draw.Faint(strconv.Itoa(len(u.Keys))) }},
		},
	}, widget.Details[api.User, api.UserDetail]{
		Load: func(u api.User) ui.Job[api.UserDetail] { return ui.Call(api.ShowUser, api.NameRequest{Name: u.Name}) },
		Tabs: []widget.Tab[api.UserDetail]{{Title: "User", Draw: func(u api.UserDetail, width int) draw.Block { return describeUser(s, u, width) }}},
	})}
}

func (u *users) Actions() []ui.Action {
	s := u.session
	return append([]ui.Action{
		{Keys: "n", Name: "new user", Help: "Add a user", Footer: true, Run: u.add},
		importAction(s, false),
		u.OnRow(ui.Action{Keys: "e", Name: "edit", Help: "Change the user's address and groups", Footer: true}, nil, u.edit),
		u.OnRow(ui.Action{Keys: "s", Name: "add key", Help: "Paste SSH public keys for the user", Footer: true}, nil, u.addKeys),
		u.OnRow(ui.Action{Keys: "S", Name: "remove key", Help: "Remove one of the user's keys"}, keyless, u.removeKey),
		u.OnRow(ui.Action{Keys: "p", Name: "grant", Help: "Give the user a right on a subtree", Footer: true}, nil, func(user api.User) { askGrant(s, user.Name) }),
		u.OnRow(ui.Action{Keys: "t", Name: "new token", Help: "Make a token for the user"}, nil, func(user api.User) { askToken(s, user.Name) }),
		u.OnRow(ui.Action{Keys: "a", Name: "away", Help: "Name the user's substitute for a period"}, nil, func(user api.User) { askAbsence(s, user) }),
		u.OnRow(ui.Action{Keys: "A", Name: "end absence", Help: "End or cancel the user's absence"}, present, func(user api.User) { endAbsence(s, user) }),
		u.OnRow(ui.Action{Keys: "R", Name: "reassign tasks", Help: "Give all the user's tasks to someone else"}, nil, u.reassign),
		u.OnRow(ui.Action{Keys: "d", Name: "disable or enable", Help: "Shut the user out, or let them back in"}, nil, u.toggle),
		u.OnRow(ui.Action{Keys: "X", Name: "remove", Help: "Remove the user with their keys, tokens and grants"}, nil, u.remove),
	}, u.Browser.Actions()...)
}

func userState(s *ui.Session, u api.User) draw.Line {
	switch {
	case u.Disabled:
		return draw.Bad("disabled")
	case u.Service:
		return draw.Faint("service")
	case u.Absence != nil && !u.Absence.From.After(s.Now()):
		return draw.Warn("away")
	default:
		return draw.Good("active")
	}
}

func describeUser(s *ui.Session, u api.UserDetail, width int) draw.Block {
	var keys draw.Block
	for _, key := range u.Keys {
		keys = append(keys, draw.Dotted(draw.Plain(key.Comment), draw.Faint(key.Type), draw.Faint(key.Fingerprint)).Wrap(width)...)
	}
	return draw.Paragraphs(
		draw.Facts(width,
			draw.Fact{Label: "Name", Value: draw.Dotted(draw.Strong(u.Name), userState(s, u.User))},
			draw.Fact{Label: "Email", Value: draw.Plain(u.Email)},
			draw.Fact{Label: "Notices", Value: draw.Plain(noticeWords[u.Notices])},
			draw.Fact{Label: "Groups", Value: listed(u.AllGroups)},
			draw.Fact{Label: "Away", Value: describeAbsence(u.Absence)},
			draw.Fact{Label: "Stands in for", Value: listed(u.StandsInFor)}),
		describeGrants(u.Grants, width),
		draw.Section("SSH keys", keys, width))
}
