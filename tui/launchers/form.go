package launchers

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/keyform"
	"github.com/wftui/wftui/tui/ui"
)

const (
	newLauncher = `id: review-on-edit
event: modified
node_type: cq:PageContent
glob: /content/my-site/.*
model: request_for_activation
`
	newScheduledLauncher = `id: weekly-review
schedule: "0 6 * * MON"
query: path=/content/my-site&type=cq:Page
model: request_for_activation
`
)

var (
	nameKeys = []keyform.Key{
		{Name: "id", Required: true},
		{Name: "description", Hint: "what it is for"},
		{Name: "model", Label: "Starts", Required: true, Hint: "a model's id"},
	}
	siteKeys = []keyform.Key{
		{Name: "run_modes", Label: "Run modes", Notation: keyform.Names, Hint: "any, by default"},
		{Name: "features", Notation: keyform.Names, Hint: "that must be on"},
		{Name: "disabled_features", Label: "Not with", Notation: keyform.Names, Hint: "features that must be off"},
		{Name: "enabled", Notation: keyform.Flag, Default: "true"},
	}
	changeKeys = slices.Concat(nameKeys, []keyform.Key{
		{Name: "event", Label: "When", Required: true, Options: []string{"created", "modified", "removed"}},
		{Name: "node_type", Label: "Node type", Hint: "any, by default"},
		{Name: "glob", Required: true, Hint: "a regular expression for the path"},
		{Name: "conditions", Notation: keyform.Lines, Hint: "one to a line, such as jcr:title==News"},
		{Name: "exclude", Notation: keyform.Lines, Hint: "properties to ignore, one to a line"},
	}, siteKeys)
	scheduleKeys = slices.Concat(nameKeys, []keyform.Key{
		{Name: "schedule", Required: true, Hint: "five cron fields, or @daily"},
		{Name: "timezone", Label: "Time zone", Hint: "UTC by default"},
		{Name: "query", Notation: keyform.Block, Required: true, Hint: "the payloads to start it on"},
	}, siteKeys)
)

func (s *screen) create() {
	s.write("", keyform.File{Title: "New launcher", Source: newLauncher, Keys: changeKeys})
}

func (s *screen) createScheduled() {
	s.write("", keyform.File{Title: "New scheduled launcher", Source: newScheduledLauncher, Keys: scheduleKeys})
}

func (s *screen) edit(l api.Launcher) {
	keys := changeKeys
	if l.Schedule != "" {
		keys = scheduleKeys
	}
	ui.Do(s.session, ui.Call(api.ExportLauncher, api.LauncherRequest{ID: l.ID}), func(file api.LauncherSource) {
		s.write(l.ID, keyform.File{Title: "Edit " + l.ID, Source: file.Source, Keys: keys})
	})
}

// write replaces no launcher but the one with this id.
func (s *screen) write(id string, file keyform.File) {
	keyform.Ask(s.session, file, func(source string) ui.Job[api.Launcher] {
		return ui.Call(api.SaveLauncher, api.LauncherSource{Source: source, SaveGuard: api.SaveGuard{KeepOthers: true, Edits: id}})
	}, func(saved api.Launcher) { s.session.Conclude("Saved "+saved.ID, saved.Warnings) })
}
