package inbox

import (
	"cmp"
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
		Tabs:     s.tabs(),
	}
}

// tabs are those of the list's details, and of an open task.
func (s *screen) tabs() []widget.Tab[api.TaskDetail] {
	return []widget.Tab[api.TaskDetail]{
		{Title: "Content", Draw: s.content, Anchor: s.isFirstToRead},
		{Title: "Changes", Draw: s.changes, Flag: func(detail api.TaskDetail) bool {
			return len(detail.Edits) > 0 || slices.ContainsFunc(detail.Manifest, func(entry api.ManifestEntry) bool { return !entry.Unchanged })
		}},
		{Title: "Properties", Draw: s.properties},
		{Title: "History", Draw: func(detail api.TaskDetail, width int) draw.Block {
			return flowview.Timeline(s.session, detail.History, width)
		}},
		flowview.DiagramTab(func(detail api.TaskDetail) []api.Step { return detail.Diagram }),
	}
}

func (s *screen) reloaded(before, after api.TaskDetail) {
	if before.Revision != after.Revision && !after.Resubmits {
		s.overtaken = after.ID
		s.session.Warn("“%s” has just been edited; the new revision is on screen", subject(after.Task))
	}
}

func (s *screen) content(detail api.TaskDetail, width int) draw.Block {
	return s.layOut(detail, pageOptions{}, width).lines
}

// isFirstToRead finds a line with an edit. An author begins at the top, with the reason.
func (s *screen) isFirstToRead(line draw.Line) bool {
	detail, _ := s.Detail()
	margin := line.Cut(0, marginWidth).String()
	return !detail.Resubmits && slices.ContainsFunc([]api.ChangeKind{api.ChangeNew, api.ChangeEdited, api.ChangeRemoved}, func(kind api.ChangeKind) bool {
		return margin == margins[kind].String()
	})
}

func (s *screen) changes(detail api.TaskDetail, width int) draw.Block {
	if detail.Preview == nil && len(detail.Manifest) == 0 {
		return draw.Faint("A payload outside the workspace has no revisions").Wrap(width)
	}
	theme := s.session.Theme()
	review := draw.Paragraphs(
		draw.Section("Also on these paths", preview.Concerns(detail.Concerns, width), width),
		draw.Section("Since your review", preview.Differences(theme, detail.SinceReview, width), width),
		draw.Section("Edits during the review", preview.Differences(theme, detail.Edits, width), width))
	if len(detail.Manifest) == 0 { // the workflow publishes nothing
		return draw.Paragraphs(review, preview.Changes(theme, *detail.Preview, width))
	}
	heading := "What goes live or comes down"
	if detail.ThenWithdraws {
		heading = "What goes live, and may later come down again"
	}
	return draw.Paragraphs(review,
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
		draw.Fact{Label: "Preview", Value: draw.Plain(detail.PreviewURL)},
		draw.Fact{Label: "Revision", Value: draw.Plain(detail.Revision)})
	return draw.Paragraphs(
		draw.Section("Payload", properties, width),
		draw.Section("Variables", draw.Values(detail.Variables, width), width),
		draw.Section("Task", task, width))
}
