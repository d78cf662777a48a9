package plugins

import (
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) Actions() []ui.Action {
	return append([]ui.Action{
		s.OnRow(ui.Action{Keys: "p", Name: "pause", Help: "Hold back this part's calls in every model", Footer: true},
			func(r row) string { return unless(r.Paused == nil, r.Name+" is paused already") }, s.pause),
		s.OnRow(ui.Action{Keys: "u", Name: "release", Help: "Let a paused part work off its queue", Footer: true},
			func(r row) string { return unless(r.Paused != nil, r.Name+" is not paused") }, s.release),
		s.OnRow(ui.Action{Keys: "t", Name: "try", Help: "Run the part on a payload, and see what it would change", Footer: true}, nil, s.try),
		{Keys: "i", Name: "install", Help: "Check a plugin against the models, compare it with the installed version, and install it", Footer: true,
			Disabled: s.whyNoInstall, Run: s.install},
		s.OnRow(ui.Action{Keys: "b", Name: "roll back", Help: "Return the plugin to its earlier version", Footer: true},
			func(r row) string { return unless(len(r.plugin.Earlier) > 0, "there is no earlier version") }, s.rollBack),
		s.OnRow(ui.Action{Keys: "d", Name: "remove", Help: "Remove the plugin", Footer: true},
			func(r row) string { return unless(!r.plugin.Bundled, r.Name+" comes with wftui") }, s.remove),
	}, s.Browser.Actions()...)
}

func unless(possible bool, refusal string) string {
	if possible {
		return ""
	}
	return refusal
}

func (s *screen) pause(r row) {
	question := widget.Question{Verb: "pause", Target: r.Name + " in every model", Detail: "Calls under way finish. The rest wait until it is released."}
	widget.Confirm(s.session, question, func() {
		ui.Do(s.session, ui.Call(api.PausePart, api.PartRequest{Name: r.Name}), func(api.Pause) { s.session.Success("Paused %s", r.Name) })
	})
}

func (s *screen) release(r row) {
	ui.Do(s.session, ui.Call(api.ReleasePart, api.PartRequest{Name: r.Name, NoWait: true}), func(pause api.Pause) {
		s.session.Success("Released %s for %s", r.Name, text.Count(pause.Waiting, "instance"))
	})
}

func (s *screen) rollBack(r row) {
	question := widget.Question{
		Verb: "roll back", Target: release(r.plugin) + " to " + r.plugin.Earlier[0],
		Detail: "To return to " + r.plugin.Version + ", you will have to install it again. It is refused if it would break a model.",
	}
	widget.Confirm(s.session, question, func() {
		ui.Do(s.session, ui.Call(api.RollbackPlugin, api.PluginRequest{Name: r.plugin.Name}), func(plugin api.Plugin) {
			s.session.Success("Rolled back to %s", release(plugin))
		})
	})
}

func (s *screen) remove(r row) {
	ui.Do(s.session, ui.Call(api.RemovePlugin, api.RemovePluginRequest{Name: r.plugin.Name, DryRun: true}), func(plan api.PluginRemoval) {
		question := widget.Question{Verb: "remove", Target: release(r.plugin) + " with its " + text.Count(len(r.plugin.Parts), "part"), Detail: "No model uses it."}
		if len(plan.Models) > 0 {
			question.Detail = "These models will fail at its steps: " + strings.Join(plan.Models, ", ") + "."
		}
		widget.Confirm(s.session, question, func() {
			ui.Do(s.session, ui.Call(api.RemovePlugin, api.RemovePluginRequest{Name: plan.Name}), func(api.PluginRemoval) {
				for _, part := range r.plugin.Parts {
					s.Remove(s.ID(row{Part: part}))
				}
				s.session.Success("Removed %s", plan.Name)
			})
		})
	})
}
