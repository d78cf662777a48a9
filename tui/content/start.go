package content

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/launch"
	"github.com/wftui/wftui/tui/ui"
)

func (s *screen) starts() []ui.Action {
	return []ui.Action{
		s.OnTargets(ui.Action{Keys: "w", Name: "workflow", Help: "Start a workflow on the node, or on each marked one", Footer: true}, nil, s.startWorkflow),
		s.OnTargets(ui.Action{Keys: "b", Name: "bulk run", Help: "Start a bulk run on the marked nodes", Footer: len(s.Marked()) > 0, Needs: api.Leads}, nil,
			func(entries []api.Entry) { launch.Run(s.session, launch.Selection{Paths: pathsOf(entries)}) }),
		{
			Keys: "B", Name: "run on all", Help: "Start a bulk run on all that the query or search matches", Footer: true, Needs: api.Leads,
			Disabled: s.whyNotAll, Run: func() { launch.Run(s.session, launch.Selection{Query: s.statement()}) },
		},
	}
}

func (s *screen) whyNotAll() string {
	if s.statement() == "" {
		return "first select nodes with f or /"
	}
	return ""
}

func (s *screen) startWorkflow(entries []api.Entry) {
	launch.PickModel(s.session, "Start on "+subject(entries), func(model api.Model) {
		launch.Workflow(s.session, model, pathsOf(entries), func(api.Instance) { s.Unmark() })
	})
}

func subject(entries []api.Entry) string {
	if len(entries) == 1 {
		return entries[0].Path
	}
	return text.Count(len(entries), "node")
}

func pathsOf(entries []api.Entry) []string {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths
}
