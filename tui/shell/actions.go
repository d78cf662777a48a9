package shell

import (
	"context"
	"slices"
	"strconv"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const numberedScreens = 9

// actions lists what keys do now.
func (m *Model) actions() []ui.Action {
	if dialog := m.session.Dialog(); dialog != nil {
		return ui.Reachable(append(dialog.Actions(), ui.Action{Keys: "ctrl+c", Name: "quit", Run: m.quit}), m.session.Who)
	}
	return ui.Reachable(slices.Concat(m.screen().Actions(), m.screenActions(), m.globalActions()), m.session.Who)
}

func (m *Model) screenActions() (actions []ui.Action) {
	for i, entry := range m.entries() {
		title := string(entry.Title)
		actions = append(actions, ui.Action{Keys: screenKey(i), Name: title, Help: "Go to " + title, Common: true, Run: func() { m.Open(entry.Title, "") }})
	}
	return actions
}

func screenKey(position int) string {
	if position >= numberedScreens {
		return ""
	}
	return strconv.Itoa(position + 1)
}

func (m *Model) globalActions() []ui.Action {
	actions := []ui.Action{
		{Keys: ">", Name: "next screen", Help: "Go to the next screen", Run: func() { m.turn(1) }},
		{Keys: "<", Name: "previous screen", Help: "Go to the previous screen", Run: func() { m.turn(-1) }},
		{Keys: ":", Name: "commands", Help: "Find any action or screen by name", Run: m.palette},
		{Keys: "?", Name: "help", Help: "List the keys", Run: m.help},
		{Keys: "ctrl+r", Name: "reload", Help: "Fetch again after an error", Run: m.Refresh},
		{Keys: "q ctrl+c", Name: "quit", Run: m.quit},
	}
	if len(m.config.Personas) > 0 {
		actions = append(actions, ui.Action{Keys: "U", Name: "switch user", Help: "Become another user of the demo", Run: m.switchUser})
	}
	for i := range actions {
		actions[i].Common = true
	}
	return actions
}

func (m *Model) quit() { m.session.Leave(func() { m.quitting = true }) }

func (m *Model) palette() {
	actions := m.actions()
	choices := make([]widget.Choice, len(actions))
	for i, action := range actions {
		choices[i] = widget.Choice{Value: action.Name, Detail: action.Help, Key: action.Key()}
	}
	widget.Pick(m.session, widget.Picker{Title: "Commands", Choices: choices}, func(name string) {
		now := m.actions()
		if i := slices.IndexFunc(now, func(a ui.Action) bool { return a.Name == name }); i >= 0 {
			m.session.Take(now[i])
		}
	})
}

func (m *Model) switchUser() {
	widget.Pick(m.session, widget.Picker{Title: "Switch user", Choices: widget.Choices(m.config.Personas)}, func(user string) {
		client := api.As(m.config.Client, user)
		whoAmI := func(ctx context.Context, _ api.Client) (api.Session, error) {
			return api.WhoAmI.Call(ctx, client, api.None{})
		}
		ui.Do(m.session, whoAmI, func(who api.Session) {
			m.signIn(client, who)
			m.session.Success("You are now %s", who.User)
		})
	})
}
