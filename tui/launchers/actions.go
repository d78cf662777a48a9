package launchers

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) Actions() []ui.Action {
	return append([]ui.Action{
		{Keys: "x", Name: "explain", Help: "Ask why each launcher does or does not fire for a path", Footer: true, Run: s.explain},
		s.OnRow(ui.Action{Keys: "t", Name: "on/off", Help: "Enable or disable the launcher", Footer: true}, nil, s.toggle),
		{Keys: "n", Name: "new", Help: "Write a launcher that reacts to changes", Footer: true, Run: s.create},
		{Keys: "N", Name: "new scheduled", Help: "Write a launcher that runs a query at set times", Run: s.createScheduled},
		s.OnRow(ui.Action{Keys: "e", Name: "edit", Help: "Edit the launcher", Footer: true}, nil, s.edit),
		s.OnRow(ui.Action{Keys: "d", Name: "delete", Help: "Delete the launcher", Footer: true}, nil, s.delete),
		{Keys: "D", Name: "disable all", Help: "Disable every launcher, as for a migration", Footer: true, Run: s.disableAll},
		{Keys: "E", Name: "enable all", Help: "Enable exactly those that were disabled together", Footer: true,
			Run: func() { s.switchAll(true, "Enabled") }},
	}, s.Browser.Actions()...)
}

func (s *screen) toggle(l api.Launcher) {
	ui.Do(s.session, ui.Call(api.SwitchLaunchers, api.SwitchLaunchersRequest{IDs: []string{l.ID}, Enabled: !l.Enabled}), func(now []api.Launcher) {
		s.session.Success("%s is now %s", l.ID, now[0].State())
	})
}

func (s *screen) disableAll() {
	question := widget.Question{Verb: "disable", Target: "every launcher", Detail: "Changes made meanwhile start nothing, not even later. E enables the same ones again."}
	widget.Confirm(s.session, question, func() { s.switchAll(false, "Disabled") })
}

func (s *screen) switchAll(enabled bool, done string) {
	ui.Do(s.session, ui.Call(api.SwitchLaunchers, api.SwitchLaunchersRequest{All: true, Enabled: enabled}), func(switched []api.Launcher) {
		s.session.Success("%s %s", done, text.Count(len(switched), "launcher"))
	})
}

func (s *screen) delete(l api.Launcher) {
	widget.Confirm(s.session, widget.Question{Verb: "delete", Target: "the launcher " + l.ID, Detail: "The instances that it started run on."}, func() {
		ui.Do(s.session, ui.Call(api.DeleteLauncher, api.LauncherRequest{ID: l.ID}), func(api.Launcher) {
			s.Remove(l.ID)
			s.session.Success("Deleted %s", l.ID)
		})
	})
}
