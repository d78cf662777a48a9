package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) details() widget.Details[api.Task, api.TaskDetail] {
	return widget.Details[api.Task, api.TaskDetail]{
		Load:     func(task api.Task) ui.Job[api.TaskDetail] { return show(task.ID) },
		Header:   s.header,
		Reloaded: s.reloaded,
		Tabs: []widget.Tab[api.TaskDetail]{
			{Title: "Content", Draw: s.content},
			{Title: "Changes", Draw: s.changes, Flag: func(detail api.TaskDetail) bool {
				return len(detail.Edits) > 0 || slices.ContainsFunc(detail.Manifest, func(entry api.ManifestEntry) bool { return !entry.Unchanged })
			}},
			{Title: "Properties", Draw: s.properties},
			{Title: "History", Draw: func(detail api.TaskDetail, width int) draw.Block {
				return flowview.Timeline(s.session, detail.History, width)
			}},
			flowview.DiagramTab(func(detail api.TaskDetail) []api.Step { return detail.Diagram }),
		},
	}
}

func (s *screen) reloaded(before, after api.TaskDetail) {
	if before.Revision != after.Revision {
		s.overtaken = after.ID
		s.session.Warn("“%s” has just been edited; the new revision is on screen", subject(after.Task))
	}
}

func (s *screen) header(detail api.TaskDetail, width int) draw.Block {
	var notes []draw.Line
	if detail.Approvals > 1 {
		notes = append(notes, draw.Accent(fmt.Sprintf("%d of %d approvals", len(detail.ApprovedBy), detail.Approvals)))
	}
	if detail.Overdue {
		notes = append(notes, draw.Bad("was due "+s.session.When(*detail.Due)))
	} else if detail.Due != nil {
		notes = append(notes, draw.Faint("due "+s.session.When(*detail.Due)))
	}
	if !isEmpty(s.draftOf(detail)) {
		notes = append(notes, draw.Accent("draft"))
	}
	right := draw.Dotted(notes...)
	header := draw.Block{draw.Spread(whereabouts(detail.Task, width-right.Width()-1), right, width)}
	for _, line := range []draw.Line{
		preview.Outline(detail.Manifest), preview.GravestConcern(detail.Concerns), s.warning(detail.Task, len(detail.Edits) > 0), lastComment(detail.History),
	} {
		if len(line) > 0 {
			header = append(header, line)
		}
	}
	return append(header, briefing(detail.Instructions, width)...)
}

// briefing is the start of a task's instructions. The Properties tab has all of them.
func briefing(instructions string, width int) draw.Block {
	const mostLines = 2
	if instructions == "" {
		return nil
	}
	lines := draw.Accent(strings.Join(strings.Fields(instructions), " ")).Wrap(width)
	if len(lines) > mostLines {
		return append(lines[:mostLines], draw.Faint("… see Properties"))
	}
	return lines
}

// whereabouts names a task's step and payload.
func whereabouts(task api.Task, width int) draw.Line {
	step := draw.Join(draw.Strong(task.Title).Clip(width/2), draw.Faint(" · "))
	return draw.Join(step, draw.Faint(task.Payload).ClipStart(width-step.Width()))
}

func (s *screen) warning(task api.Task, edits bool) draw.Line {
	switch {
	case task.Unattended != "":
		return draw.Bad("! Nobody can act on it: " + task.Unattended)
	case task.ID == s.overtaken:
		return draw.Warn("Δ Edited while you were reading; see Changes")
	case task.Changed:
		return draw.Warn("Δ Edited since the task opened; see Changes")
	case edits:
		return draw.Warn("Δ Edited during the review; see Changes")
	}
	return nil
}

// lastComment is usually why the task is here: the request's note, or the reason for a rejection.
func lastComment(history []api.Event) draw.Line {
	for _, event := range slices.Backward(history) {
		if event.Comment != "" {
			return draw.Join(draw.Dotted(draw.Faint(event.By), draw.Faint(event.Route)), draw.Plain(" “"+event.Comment+"”"))
		}
	}
	return nil
}

func (s *screen) content(detail api.TaskDetail, width int) draw.Block {
	if detail.Preview == nil && len(detail.Manifest) > 0 { // it has been deleted or moved
		return preview.Manifest(s.session.Theme(), detail.Manifest, width)
	} else if detail.Preview == nil {
		return draw.Paragraphs(draw.Plain(detail.Payload).Wrap(width), draw.Faint("This payload is outside the workspace; y copies its address").Wrap(width))
	}
	return s.reader.Draw(*detail.Preview, width)
}

func (s *screen) changes(detail api.TaskDetail, width int) draw.Block {
	if detail.Preview == nil && len(detail.Manifest) == 0 {
		return draw.Faint("A payload outside the workspace has no revisions").Wrap(width)
	}
	theme := s.session.Theme()
	review := draw.Paragraphs(
		draw.Section("Also on these paths", preview.Concerns(detail.Concerns, width), width),
		draw.Section("Edits during the review", preview.Differences(theme, detail.Edits, width), width))
	if len(detail.Manifest) == 0 { // the workflow publishes nothing
		return draw.Paragraphs(review, preview.Changes(theme, *detail.Preview, width))
	}
	var words draw.Block
	if detail.Preview != nil {
		words = preview.Words(theme, detail.Preview.Words, width)
	}
	heading := "What goes live or comes down"
	if detail.ThenWithdraws {
		heading = "What goes live, and may later come down again"
	}
	return draw.Paragraphs(review,
		draw.Section("Text, against what is published", words, width),
		draw.Section(heading, preview.Manifest(theme, detail.Manifest, width), width),
		draw.Section("Left out", preview.Omissions(detail.LeftOut, width), width))
}

func (s *screen) properties(detail api.TaskDetail, width int) draw.Block {
	var properties draw.Block
	if detail.Preview != nil {
		properties = draw.Values(detail.Preview.Properties, width)
	}
	task := draw.Facts(width,
		draw.Fact{Label: "Id", Value: draw.Plain(detail.ID)},
		draw.Fact{Label: "Model", Value: draw.Plain(cmp.Or(detail.ModelTitle, detail.Model))},
		draw.Fact{Label: "Step", Value: draw.Plain(detail.Title)},
		draw.Fact{Label: "Instructions", Value: draw.Plain(strings.Join(strings.Fields(detail.Instructions), " "))},
		draw.Fact{Label: "Initiator", Value: draw.Plain(detail.Initiator)},
		draw.Fact{Label: "Assignee", Value: draw.Plain(detail.Assignee)},
		draw.Fact{Label: "Claimed by", Value: draw.Plain(detail.ClaimedBy)},
		draw.Fact{Label: "Approved by", Value: draw.Plain(strings.Join(detail.ApprovedBy, ", "))},
		draw.Fact{Label: "Routes", Value: draw.Plain(strings.Join(detail.Routes, ", "))},
		draw.Fact{Label: "Priority", Value: draw.Plain(detail.Priority)},
		draw.Fact{Label: "Opened", Value: flowview.Moment(detail.Created)},
		draw.Fact{Label: "Revision", Value: draw.Plain(detail.Revision)})
	return draw.Paragraphs(
		draw.Section("Payload", properties, width),
		draw.Section("Variables", draw.Values(detail.Variables, width), width),
		draw.Section("Task", task, width))
}
