package cli

import (
	"cmp"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

// describeWorkflows uses lines where a table would shorten the names that people must copy.
func (s *session) describeWorkflows(report api.WorkflowReport) {
	var models, launchers, needs []string
	for _, m := range report.Models {
		state := "ready"
		if len(m.Missing) > 0 {
			state = "not ready, see Missing"
		} else if !m.Ready {
			state = "not ready: " + m.Obstacle
		}
		empty := labelled("does nothing at ", commas(m.EmptySteps))
		models = append(models, m.ID+": "+phrase("; ", state, empty, when(len(m.Notes) > 0, text.Count(len(m.Notes), "warning"))))
	}
	for _, l := range report.Launchers {
		launchers = append(launchers, l.ID+": "+cmp.Or(l.Idle, "starts "+l.Model))
	}
	for _, need := range report.Needs {
		needs = append(needs, string(need.Kind)+" "+need.Name+", for "+commas(need.Models))
	}
	s.section("Models", models)
	s.section("Launchers", launchers)
	s.section("Missing", needs)
	s.section("Replaces", report.Replaces)
}

func (s *session) section(heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	s.say("%s", heading)
	for _, line := range lines {
		s.say("  %s", line)
	}
	s.say("")
}
