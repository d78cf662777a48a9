package admin

import (
	"cmp"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

type grants struct {
	*widget.List[api.Grant]
	session *ui.Session
}

func grantColumns() []widget.Column[api.Grant] {
	return []widget.Column[api.Grant]{
		{Title: "Granted to", Width: 16, Grow: 1, Cell: func(g api.Grant) draw.Line { return draw.Plain(g.Principal) }},
		{Title: "Right", Width: 7, Cell: func(g api.Grant) draw.Line { return draw.Plain(string(g.Right)) }},
		{Title: "Path", Width: 20, Grow: 4, Path: true, Cell: func(g api.Grant) draw.Line { return draw.Plain(g.Path) }},
	}
}

func describeGrants(held []api.Grant, width int) draw.Block {
	return draw.Section("Grants", widget.Table(grantColumns(), held, width), width)
}

func newGrants(s *ui.Session) *grants {
	return &grants{session: s, List: widget.NewList(s, widget.Rows[api.Grant]{
		Title: "Grants", Noun: "grant", Search: "name, right or path", Empty: "Nothing has been granted. n grants a right.",
		Fetch:   searching(api.ListGrants),
		ID:      grantName,
		Copy:    func(g api.Grant) string { return g.Path },
		Columns: grantColumns(),
	})}
}

func grantName(g api.Grant) string { return string(g.Right) + " on " + g.Path + " from " + g.Principal }

func (g *grants) Actions() []ui.Action {
	return append([]ui.Action{
		{Keys: "n", Name: "new grant", Help: "Give a user or group a right on a subtree", Footer: true, Run: func() { askGrant(g.session, "") }},
		g.OnRow(ui.Action{Keys: "X", Name: "revoke", Help: "Take the grant back", Footer: true}, nil, g.revoke),
	}, g.List.Actions()...)
}

func askGrant(s *ui.Session, principal string) {
	form := widget.Form{Title: "Grant to " + principal, Verb: "grant", Fields: []widget.Field{
		{Name: "right", Type: api.ChoiceField, Required: true, Value: string(api.ReadRight),
			Options: []string{string(api.ReadRight), string(api.WriteRight), string(api.PublishRight), string(api.ManageRight), string(api.AuditRight)}},
		{Name: "path", Required: true, Hint: "/content/site; covers all below it"},
	}}
	if principal == "" {
		form.Title = "New grant"
		form.Fields = append([]widget.Field{{Name: "to", Required: true, Hint: "a user or group"}}, form.Fields...)
	}
	widget.Ask(s, form, func(v widget.Values) ui.Job[api.Grant] {
		return ui.Call(api.AddGrant, api.Grant{
			Principal: cmp.Or(principal, strings.TrimSpace(v["to"])), Right: api.Right(v["right"]), Path: strings.TrimSpace(v["path"]),
		})
	}, func(grant api.Grant) { s.Success("%s may %s %s", grant.Principal, grant.Right, grant.Path) })
}

func (g *grants) revoke(grant api.Grant) {
	question := widget.Question{Verb: "revoke", Target: grantName(grant), Detail: "Stronger grants to them on the same path go too."}
	widget.Confirm(g.session, question, func() {
		ui.Do(g.session, ui.Call(api.RevokeGrant, grant), func(revoked api.Revoked) {
			g.Remove(grantName(grant))
			g.session.Conclude("Revoked "+grantName(grant), revoked.Warnings)
		})
	})
}
