package inbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
)

func (s *screen) header(detail api.TaskDetail, width int) draw.Block {
	return s.heading(detail, false, true, width)
}

// heading stays above every tab. It has the latest words of the review withRemarks.
func (s *screen) heading(detail api.TaskDetail, againstLive, withRemarks bool, width int) draw.Block {
	right := s.standing(detail)
	// The request's own refusal is told as its reason.
	concerns := slices.DeleteFunc(slices.Clone(detail.Concerns), func(c api.Concern) bool {
		return c.Kind == api.ConcernRefusal && detail.SentBack != nil && c.By == detail.SentBack.By && c.Time.Equal(detail.SentBack.Time)
	})
	lines := draw.Block{
		draw.Spread(whereabouts(detail.Task, width-right.Width()-1), right, width),
		draw.Dotted(scope(detail, againstLive), preview.Verdict(detail.Checks)), preview.GravestConcern(concerns), s.warning(detail.Task, len(detail.Edits) > 0),
	}
	if withRemarks && !detail.Resubmits || detail.SentBack == nil {
		lines = append(lines, latestWords(detail))
	}
	return append(slices.DeleteFunc(lines, func(line draw.Line) bool { return len(line) == 0 }), briefing(detail.Instructions, width)...)
}

// latestWords is the author's answer to a rejection, or else its reason, or else the last comment.
func latestWords(detail api.TaskDetail) draw.Line {
	last := lastComment(detail.History)
	switch {
	case detail.Answer != nil && detail.Answer.Comment != "":
		return draw.Join(draw.Accent("↻ "), remark(*detail.Answer))
	case detail.SentBack != nil && !detail.Resubmits:
		return draw.Join(draw.Bad("✗ "), remark(*detail.SentBack))
	case last != nil:
		return remark(*last)
	default:
		return nil
	}
}

func (s *screen) standing(detail api.TaskDetail) draw.Line {
	var notes []draw.Line
	if detail.Round > 1 {
		notes = append(notes, draw.Accent(fmt.Sprint("round ", detail.Round)))
	}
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
	return draw.Dotted(notes...)
}

// scope says what the marks in the text are about.
func scope(detail api.TaskDetail, againstLive bool) draw.Line {
	switch {
	case detail.Reviewed == nil || againstLive:
		return preview.Outline(detail.Manifest)
	case len(detail.SinceReview) == 0:
		return draw.Warn("Nothing has changed since your review")
	default:
		return draw.Dotted(draw.Accent("Since your review: "+text.Count(len(detail.SinceReview), "value")+" changed"), preview.Withdrawals(detail.Manifest))
	}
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
	case task.Resubmits: // editing is what the task is for
		return nil
	case task.ID == s.overtaken:
		return draw.Warn("Δ Edited while you were reading; see Changes")
	case task.Changed:
		return draw.Warn("Δ Edited since the task opened; see Changes")
	case edits:
		return draw.Warn("Δ Edited during the review; see Changes")
	}
	return nil
}

// lastComment is usually why the task is here, such as the request's note. It may be nil.
func lastComment(history []api.Event) *api.Event {
	for _, event := range slices.Backward(history) {
		if event.Comment != "" {
			return &event
		}
	}
	return nil
}

func remark(event api.Event) draw.Line {
	line := draw.Dotted(draw.Faint(event.By), draw.Faint(event.Route))
	if event.Comment == "" {
		return draw.Dotted(line, draw.Faint(event.Detail))
	}
	return draw.Join(line, draw.Plain(" “"+event.Comment+"”"))
}
