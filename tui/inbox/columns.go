package inbox

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) columns() []widget.Column[api.Task] {
	return []widget.Column[api.Task]{
		{Title: "Payload", Width: 22, Grow: 3, Cell: name},
		{Title: "Task", Width: 14, Grow: 2, Cell: stage},
		{Title: "Change", Width: 12, Drop: 1, Cell: size},
		{Title: "Model", Width: 16, Grow: 1, Drop: 5, Cell: func(task api.Task) draw.Line { return draw.Faint(cmp.Or(task.ModelTitle, task.Model)) }},
		{Title: "From", Width: 9, Drop: 4, Cell: func(task api.Task) draw.Line { return draw.Faint(task.Initiator) }},
		{Title: "With", Width: 11, Drop: 2, Cell: holder},
		{Title: "Due", Width: 8, Drop: 3, Right: true, Cell: s.due},
		{Title: "Age", Width: 6, Right: true, Cell: func(task api.Task) draw.Line {
			return draw.Join(flags(task), draw.Faint(fmt.Sprintf("%4s", s.session.Age(task.Created))))
		}},
	}
}

func name(task api.Task) draw.Line {
	if task.Unread {
		return draw.Join(draw.Accent("• "), draw.Strong(subject(task)))
	}
	return draw.Join(draw.Space(2), draw.Plain(subject(task)))
}

// stage is a task's step, after its round and its open threads, which a cut cell must not lose.
func stage(task api.Task) draw.Line {
	var round, threads draw.Line
	if task.Round > 1 {
		round = draw.Accent(fmt.Sprint("↻", task.Round))
	}
	if task.OpenThreads > 0 {
		threads = draw.Warn(fmt.Sprint("¶", task.OpenThreads))
	}
	return draw.Between(draw.Space(1), round, threads, draw.Plain(task.Title))
}

// size counts words.
func size(task api.Task) draw.Line {
	if task.Size == nil {
		return nil
	}
	kinds := map[api.ChangeKind]string{api.ChangeNew: "new", api.ChangeEdited: "edit", api.ChangeRemoved: "take-down"}
	parts := []draw.Line{draw.Faint(kinds[task.Size.Kind])}
	if task.Size.Added > 0 {
		parts = append(parts, draw.Good(fmt.Sprint("+", task.Size.Added)))
	}
	if task.Size.Removed > 0 {
		parts = append(parts, draw.Bad(fmt.Sprint("−", task.Size.Removed)))
	}
	return draw.Between(draw.Space(1), parts...)
}

func (s *screen) due(task api.Task) draw.Line {
	switch {
	case task.Due == nil:
		return nil
	case task.Overdue:
		return draw.Bad(text.Age(s.session.Now().Sub(*task.Due)) + " late")
	default:
		return draw.Faint("in " + text.Age(s.session.Now().Sub(*task.Due)))
	}
}

// flags marks a row that was edited, and one that is overdue or else has a priority out of the ordinary.
func flags(task api.Task) draw.Line {
	var line draw.Line
	switch strings.ToLower(task.Priority) {
	case "high", "urgent", "critical":
		line = draw.Bad("↑")
	case "low":
		line = draw.Faint("↓")
	}
	if task.Overdue {
		line = draw.Bad("!")
	}
	if task.Changed {
		line = draw.Join(line, draw.Warn("Δ"))
	}
	return line
}

func holder(task api.Task) draw.Line {
	switch {
	case task.Unattended != "":
		return draw.Bad("! nobody")
	case task.ClaimedBy != "":
		return draw.Join(draw.Accent("◆ "), draw.Plain(task.ClaimedBy))
	default:
		return draw.Faint(task.Assignee)
	}
}
