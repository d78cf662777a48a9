package inbox

import (
	"fmt"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// result is what an action made of one task.
type result struct {
	task      api.Task
	done      string // what happened, unless there is a problem
	leaves    bool   // which takes the task off the list
	problem   string
	aftermath string // what went wrong with the work that followed
	warnings  []string
}

func title(verb string, tasks []api.Task) string {
	if len(tasks) == 1 {
		return ui.Sentence(verb) + " “" + subject(tasks[0]) + "”"
	}
	return ui.Sentence(verb) + " " + text.Count(len(tasks), "task")
}

// listed names the tasks that a form is about.
func listed(tasks []api.Task, width int) (list draw.Block) {
	const mostListed = 5
	if len(tasks) == 1 {
		return draw.Block{whereabouts(tasks[0], width)}
	}
	for i, task := range tasks {
		if i == mostListed && len(tasks) > mostListed+1 {
			return append(list, draw.Faint(fmt.Sprintf("  and %d more", len(tasks)-i)))
		}
		list = append(list, draw.Join(draw.Accent("● "), draw.Dotted(draw.Between(draw.Space(1), flags(task), draw.Plain(subject(task))), draw.Faint(task.Title))))
	}
	return list
}

// report tells what became of the tasks: of one in a toast, and of several in a list.
func (s *screen) report(heading string) func([]result) {
	return func(results []result) {
		s.takeOffList(results)
		if len(results) == 1 && results[0].problem == "" {
			s.session.Success("%s: %s", results[0].done, subject(results[0].task))
		} else {
			s.listResults(heading, results)
		}
	}
}

func (s *screen) takeOffList(results []result) {
	var left []string
	for _, r := range results {
		if r.problem == "" && r.leaves {
			left = append(left, r.task.ID)
		}
	}
	s.Unmark()
	s.Remove(left...)
}

func (s *screen) listResults(heading string, results []result, offers ...ui.Action) {
	failed := 0
	for _, r := range results {
		if r.problem != "" {
			failed++
		}
	}
	heading = fmt.Sprintf("%s: %d done, %d refused", heading, len(results)-failed, failed)
	widget.Tell(s.session, heading, func(width int) draw.Block { return resultList(results, width) }, offers...)
}

// resultList puts refusals first.
func resultList(results []result, width int) draw.Block {
	var refused, done draw.Block
	for _, r := range results {
		name := draw.Plain(subject(r.task))
		if r.problem == "" {
			done = append(done, draw.Hang(draw.Good("✓ "), draw.Dotted(name, draw.Faint(r.done)), width)...)
		} else {
			refused = append(refused, draw.Hang(draw.Bad("✗ "), draw.Dotted(name, draw.Bad(r.problem)), width)...)
		}
	}
	return draw.Stack(refused, done)
}
