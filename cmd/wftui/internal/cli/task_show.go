package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func taskShow(s *session) *cobra.Command {
	return s.command("show TASK", "Show all that a decision rests on", `
		wftui task show TASK`,
		func(args []string) error {
			return report(s, api.ShowTask, api.TaskRequest{ID: args[0], Passages: !s.JSON}, s.describeTask)
		})
}

func (s *session) describeTask(task api.TaskDetail) {
	approvals := fmt.Sprintf("%d of %d%s", len(task.ApprovedBy), task.Approvals, labelled(": ", commas(task.ApprovedBy)))
	s.facts([]fact{
		{"Task", task.ID},
		{"Step", task.Title},
		{"Payload", task.Payload},
		{"Title", task.PayloadTitle},
		{"Round", when(task.Round > 1, fmt.Sprint(task.Round))},
		{"Preview", task.PreviewURL},
		{"Revision", task.Revision},
		{"Instance", task.Instance + " of " + task.Model + labelled(", started by ", task.Initiator)},
		{"Assignee", task.Assignee},
		{"Claimed by", task.ClaimedBy},
		{"Unattended", task.Unattended},
		{"Approvals", when(task.Approvals > 1, approvals)},
		{"Priority", task.Priority},
		{"Opened", moment(task.Created)},
		{"Due", optionalMoment(task.Due) + when(task.Overdue, ", overdue")},
		{"Routes", commas(task.Routes)},
	})
	if task.Instructions != "" {
		s.prose("Instructions", strings.Split(task.Instructions, "\n"))
	}
	s.describeRounds(task.Review)
	part(s, "Form", task.Form, func(f api.Field) []string {
		takes := phrase(", ", string(f.Type)+labelled(" of ", strings.Join(f.Options, " | ")), when(f.Required, "required"))
		return []string{f.Name, f.Label, takes, labelled("now ", task.Values[f.Name].String())}
	})
	s.values("Variables", task.Variables)
	if task.Withheld {
		s.prose("Content", []string{api.WhyWithheld})
	}
	if task.Preview != nil {
		s.describePreview(*task.Preview)
	}
	s.describeReleaseOf(task)
	s.describeManifest(task)
	s.differences("Edited meanwhile", task.Edits)
	s.describeChecks(task.Checks)
	s.describeThreads(task.Threads)
	s.describeHistory(task.History)
	s.suggestDecision(task.Task)
}

func (s *session) describePreview(preview api.Preview) {
	var lines []string
	for _, block := range preview.Blocks {
		lines = append(lines, blockText(block))
	}
	s.prose("Content", lines)
	s.prose("Text, against what is published", changedLines(preview.Words))
}

const deepestList = 8

// blockText writes a block much as Markdown would.
func blockText(block api.Block) string {
	switch block.Kind {
	case "heading":
		return strings.Repeat("#", max(1, block.Level)) + " " + block.Text
	case "item":
		marker := "-"
		if block.Number > 0 {
			marker = fmt.Sprint(block.Number, ".")
		}
		return strings.Repeat("  ", min(max(0, block.Level-1), deepestList)) + marker + " " + block.Text
	case "code":
		return "    " + strings.ReplaceAll(block.Text, "\n", "\n    ")
	case "quote":
		return "> " + block.Text
	case "image", "link":
		return "[" + block.Kind + "] " + phrase(" ", block.Text, block.Ref)
	default:
		return block.Text
	}
}

// suggestDecision spells out the command that decides on exactly the revision that was shown.
func (s *session) suggestDecision(task api.Task) {
	s.say("")
	if permit := task.Actions[api.ActionComplete]; !permit.Allowed {
		s.say("You cannot complete it%s.", labelled(": ", permit.Reason))
		return
	}
	if len(task.Form) == 1 && task.Form[0].Type == api.XLIFFField {
		s.say("To translate: wftui content xliff %s > FILE, then wftui task complete %s --xliff FILE", task.Payload, task.ID)
		return
	}
	words := []string{"wftui task complete", task.ID, when(len(task.Routes) > 1, "--route ROUTE"), labelled("--revision ", task.Revision)}
	verb := "decide"
	if task.Resubmits {
		verb = "resubmit"
	}
	s.say("To %s: %s", verb, phrase(" ", append(words, when(len(task.Form) > 0, "--field NAME=VALUE"))...))
}
