package publishing

import (
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

type protections struct {
	*widget.List[api.Protection]
	session *ui.Session
}

func modelsOf(p api.Protection) string { return strings.Join(p.Models, ", ") }

func newProtections(session *ui.Session) *protections {
	return &protections{session: session, List: widget.NewList(session, widget.Rows[api.Protection]{
		Title: "Protections", Noun: "protection", Search: "path or model",
		Empty: "No subtree is limited to certain models. An administrator protects one with n.",
		ID:    func(p api.Protection) string { return p.Path },
		Fetch: func(search string, _ api.Paging) ui.Job[api.Page[api.Protection]] {
			return widget.Whole(ui.Call(api.ListProtections, api.None{}), search, func(p api.Protection) string { return p.Path + " " + modelsOf(p) })
		},
		Columns: []widget.Column[api.Protection]{
			{Title: "Subtree", Width: 24, Grow: 1, Path: true, Cell: func(p api.Protection) draw.Line { return draw.Plain(p.Path) }},
			{Title: "Published only through", Width: 24, Grow: 1, Cell: func(p api.Protection) draw.Line { return draw.Plain(modelsOf(p)) }},
		},
	})}
}

func (p *protections) Actions() []ui.Action {
	return append([]ui.Action{
		{Keys: "n", Name: "protect", Help: "Limit a subtree to some models", Footer: true, Admin: true, Run: func() { p.ask(api.Protection{}) }},
		p.OnRow(ui.Action{Keys: "e", Name: "edit", Help: "Change the models", Footer: true, Admin: true}, nil, p.ask),
		p.OnRow(ui.Action{Keys: "d", Name: "unprotect", Help: "Let any model publish there again", Footer: true, Admin: true}, nil, p.unprotect),
	}, p.List.Actions()...)
}

// ask changes a protection, or makes one if it has no path.
func (p *protections) ask(present api.Protection) {
	form := widget.Form{Title: "Protect " + present.Path, Verb: "protect", Fields: []widget.Field{
		{Name: "models", Required: true, Value: modelsOf(present), Hint: "their ids, separated by commas"},
	}}
	if present.Path == "" {
		form.Title = "Protect a subtree"
		form.Fields = append([]widget.Field{{Name: "path", Required: true, Hint: "/content/site/legal; covers all below it"}}, form.Fields...)
	}
	widget.Ask(p.session, form, func(values widget.Values) ui.Job[api.Protected] {
		models := strings.FieldsFunc(values["models"], func(r rune) bool { return r == ',' || r == ' ' })
		return ui.Call(api.Protect, api.Protection{Path: present.Path + strings.TrimSpace(values["path"]), Models: models})
	}, func(saved api.Protected) {
		if len(saved.Warnings) > 0 {
			p.session.Warn("Protected, but %s", strings.Join(saved.Warnings, "; "))
			return
		}
		p.session.Success("%s is published only through %s", saved.Path, modelsOf(saved.Protection))
	})
}

func (p *protections) unprotect(protection api.Protection) {
	widget.Confirm(p.session, widget.Question{Verb: "unprotect", Target: protection.Path, Detail: "Any model may then publish there."}, func() {
		ui.Do(p.session, ui.Call(api.Unprotect, api.UnprotectRequest{Path: protection.Path}), func(api.None) {
			p.Remove(protection.Path)
			p.session.Success("%s is no longer protected", protection.Path)
		})
	})
}
