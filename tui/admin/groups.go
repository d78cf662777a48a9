package admin

import (
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

type groups struct {
	*widget.Browser[api.Group, api.GroupDetail]
	session *ui.Session
}

func newGroups(s *ui.Session) *groups {
	return &groups{session: s, Browser: widget.NewBrowser(s, widget.Rows[api.Group]{
		Title: "Groups", Noun: "group", Search: "name, address or member",
		Fetch: searching(api.ListGroups),
		ID:    func(g api.Group) string { return g.Name },
		Columns: []widget.Column[api.Group]{
			{Title: "Name", Width: 16, Grow: 1, Cell: func(g api.Group) draw.Line { return draw.Plain(g.Name) }},
			{Title: "Members", Width: 7, Right: true, Cell: func(g api.Group) draw.Line { return draw.Plain(strconv.Itoa(len(g.Members))) }},
			{Title: "In", Width: 14, Grow: 1, Drop: 1, Cell: func(g api.Group) draw.Line { return listed(g.Groups) }},
			{Title: "Email", Width: 20, Grow: 1, Drop: 2, Cell: func(g api.Group) draw.Line { return draw.Faint(g.Email) }},
		},
	}, widget.Details[api.Group, api.GroupDetail]{
		Load: func(g api.Group) ui.Job[api.GroupDetail] {
			return ui.Call(api.ShowGroup, api.NameRequest{Name: g.Name})
		},
		Tabs: []widget.Tab[api.GroupDetail]{{Title: "Group", Draw: describeGroup}},
	})}
}

func describeGroup(g api.GroupDetail, width int) draw.Block {
	people := listed(g.People)
	if len(g.People) == 0 {
		people = draw.Warn("nobody, so no one can act on its tasks")
	}
	return draw.Paragraphs(
		draw.Facts(width,
			draw.Fact{Label: "Name", Value: draw.Strong(g.Name)},
			draw.Fact{Label: "Email", Value: draw.Plain(g.Email)},
			draw.Fact{Label: "In", Value: listed(g.Groups)},
			draw.Fact{Label: "Members", Value: listed(g.Members)},
			draw.Fact{Label: "People", Value: people}),
		describeGrants(g.Grants, width))
}

func (g *groups) Actions() []ui.Action {
	return append([]ui.Action{
		{Keys: "n", Name: "new group", Help: "Add a group", Footer: true, Run: g.add},
		importAction(g.session, true),
		g.OnRow(ui.Action{Keys: "e", Name: "edit", Help: "Change the group's address and members", Footer: true}, nil, g.edit),
		g.OnRow(ui.Action{Keys: "p", Name: "grant", Help: "Give the group a right on a subtree", Footer: true}, nil,
			func(group api.Group) { askGrant(g.session, group.Name) }),
		g.OnRow(ui.Action{Keys: "X", Name: "remove", Help: "Remove the group with its grants"}, nil, g.remove),
	}, g.Browser.Actions()...)
}

func groupFields(group api.Group) []widget.Field {
	return []widget.Field{
		{Name: "email", Value: group.Email, Hint: "of its mailing list, if it has one"},
		{Name: "members", Type: widget.CommentField, Rows: 4, Value: commas(group.Members), Hint: "users and groups, separated by commas"},
	}
}

func (g *groups) add() {
	fields := append([]widget.Field{{Name: "name", Required: true}}, groupFields(api.Group{})...)
	widget.Ask(g.session, widget.Form{Title: "New group", Verb: "add", Fields: fields}, func(v widget.Values) ui.Job[api.Group] {
		return ui.Call(api.AddGroup, api.AddGroupRequest{
			Name: strings.TrimSpace(v["name"]), Email: strings.TrimSpace(v["email"]), Members: names(v["members"]),
		})
	}, func(group api.Group) {
		g.session.Success("Added %s", group.Name)
		g.Open(group.Name)
	})
}

func (g *groups) edit(group api.Group) {
	form := widget.Form{Title: "Edit the group " + group.Name, Verb: "save", Fields: groupFields(group)}
	widget.Ask(g.session, form, func(v widget.Values) ui.Job[api.Group] {
		members := names(v["members"])
		return ui.Call(api.ChangeGroup, api.ChangeGroupRequest{
			Name: group.Name, Email: changed(v["email"], group.Email),
			Add: missing(members, group.Members), Remove: missing(group.Members, members),
		})
	}, func(api.Group) { g.session.Success("Saved %s", group.Name) })
}

func (g *groups) remove(group api.Group) {
	remove(g.session, api.RemoveGroup, group.Name, widget.Question{
		Verb: "remove", Target: "the group " + group.Name,
		Detail: "Its " + text.Count(len(group.Members), "member") + " will lose its grants and its tasks.",
	}, g.Remove)
}
