package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func statusCommand(s *session) *cobra.Command {
	return s.command("status", "Show the workspace's health", `
		wftui status
		wftui status --json`,
		func([]string) error { return report(s, api.GetStatus, api.None{}, s.describeStatus) })
}

func (s *session) describeStatus(status api.Status) {
	server := "not running; timers and schedules wait for 'wftui serve' or the console"
	if status.Scheduling {
		server = "running"
	} else if status.Resting {
		server = "not running; this restored workspace rests until 'wftui serve'"
	}
	var instances []string
	for _, state := range api.States {
		instances = append(instances, fmt.Sprintf("%d %s", status.Instances[state], strings.ToLower(string(state))))
	}
	s.facts([]fact{
		{"Workspace", status.Workspace},
		{"Server", server},
		{"Stalled", status.Stalled},
		{"Instances", commas(instances)},
		{"Failed", when(status.Failed > 0, text.Count(status.Failed, "instance")+"; see 'wftui instance failures'")},
		{"Open tasks", strconv.Itoa(status.OpenTasks)},
		{"Content", fmt.Sprintf("%s, %d published", text.Count(status.Documents, "document"), status.Published)},
		{"Store", fmt.Sprintf("%s on disk, of which %s in compacted tables", text.Bytes(status.Store.OnDisk), text.Bytes(status.Store.InTables))},
		{"Changes refused", status.Store.Problem},
		{"Last purge", describePastPurge(status.Store.LastPurge)},
		{"Next purge", optionalMoment(status.Store.NextPurge)},
	})
	part(s, "Servers", status.Servers, func(server api.Server) []string {
		state := "running, " + text.Count(server.Steps, "step")
		if !server.Running {
			state = "away" + when(server.Left != nil, " since "+optionalMoment(server.Left))
		}
		return []string{server.Name + when(server.This, " (this)"), state, commas(server.Plugins)}
	})
	part(s, "Overdue", status.Backlog, func(b api.Backlog) []string {
		return []string{b.Kind, strconv.Itoa(b.Overdue), b.Problem}
	})
}

func whoamiCommand(s *session) *cobra.Command {
	return s.command("whoami", "Show who you are, and your groups", `
		wftui whoami
		wftui whoami --as reviewer`,
		func([]string) error {
			return report(s, api.WhoAmI, api.None{}, func(caller api.Session) {
				s.facts([]fact{{"User", caller.User}, {"Acting for them", caller.Actor}, {"Groups", commas(caller.Groups)}})
			})
		})
}
