package launcher

import (
	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/workflow/model"
)

// Parse reads a launcher file. Its error lists every mistake by line.
func Parse(source []byte) (*Launcher, error) {
	k := model.ReadKeys(source, "launcher", "{id: review-on-edit, event: modified, glob: /content/.*, model: review}",
		"id", "description", "event", "node_type", "glob", "model", "run_modes", "features", "disabled_features",
		"conditions", "exclude", "enabled", "disabled_reason", "schedule", "timezone", "query")
	k.Require("id", "review-on-edit")
	event := Event(k.Name("event"))
	if event == Scheduled || !k.Has("event") && (k.Has("schedule") || k.Has("query")) {
		event = Scheduled
		k.Require("schedule", `"0 6 * * MON"`)
		k.Require("query", "path=/content/my-site&type=cq:Page")
	} else {
		k.Require("event", string(Modified))
		k.Require("glob", "/content/my-site/.*")
	}
	k.Require("model", "request_for_activation")
	l := &Launcher{
		ID: k.Name("id"), Description: k.Text("description"), Event: event, NodeType: k.Text("node_type"),
		Glob: k.Name("glob"), Model: model.CanonicalID(k.Name("model")),
		RunModes: k.Names("run_modes"), Features: k.Names("features"), DisabledFeatures: k.Names("disabled_features"),
		Conditions: k.Names("conditions"), Exclude: k.Names("exclude"),
		Enabled: !k.Has("enabled") || k.Flag("enabled"), DisabledReason: k.Text("disabled_reason"),
		Schedule: k.Name("schedule"), Timezone: k.Name("timezone"), Query: k.Name("query"),
	}
	reported := map[string]bool{
		"id": l.ID == "", "event": l.Event == "", "glob": l.Glob == "", "model": l.Model == "", "schedule": l.Schedule == "", "query": l.Query == "",
	}
	compile(l, func(key string, err error) {
		if !reported[key] {
			k.Refuse(k.Line(key), err)
		}
	})
	if err := k.Problems().Err(); err != nil {
		return nil, err
	}
	return l, nil
}

// File writes the launcher as Parse reads it.
func (l *Launcher) File() (string, error) {
	written, err := yaml.Dump(l, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	return string(written), err
}
