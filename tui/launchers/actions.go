package launchers

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const template = `id: review-on-edit
event: modified  # or created, or removed
node_type: cq:PageContent
glob: /content/my-site/.*
model: request_for_activation
conditions: []
exclude: []
# For set times, write schedule and query in place of event, node_type and glob.
`

func (s *screen) Actions() []ui.Action {
	return append([]ui.Action{
		{Keys: "x", Name: "explain", Help: "Ask why each launcher does or does not fire for a path", Footer: true, Run: s.explain},
		s.OnRow(ui.Action{Keys: "t", Name: "on/off", Help: "Enable or disable the launcher", Footer: true}, nil, s.toggle),
		{Keys: "n", Name: "new", Help: "Write a launcher", Footer: true, Run: func() { s.write("New launcher", "", template) }},
		s.OnRow(ui.Action{Keys: "e", Name: "edit", Help: "Edit the launcher's YAML", Footer: true}, nil, s.edit),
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

func (s *screen) edit(l api.Launcher) {
	ui.Do(s.session, ui.Call(api.ExportLauncher, api.LauncherRequest{ID: l.ID}), func(file api.LauncherSource) { s.write("Edit "+l.ID, l.ID, file.Source) })
}

func (s *screen) write(title, id, source string) {
	form := widget.Form{Title: title, Verb: "Save", Fields: []widget.Field{
		{Name: "source", Label: "YAML", Type: api.LongTextField, Rows: 11, Required: true, Value: source},
	}}
	widget.Ask(s.session, form, func(values widget.Values) ui.Job[api.Launcher] {
		return ui.Call(api.SaveLauncher, api.LauncherSource{Source: values["source"], SaveGuard: api.SaveGuard{KeepOthers: true, Edits: id}})
	}, func(saved api.Launcher) {
		if len(saved.Warnings) > 0 {
			s.session.Warn("Saved %s, but %s", saved.ID, saved.Warnings[0])
		} else {
			s.session.Success("Saved %s", saved.ID)
		}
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
