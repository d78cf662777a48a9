package inbox

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// heldDecision has passed a dry run, and waits a moment in case its user takes it back. It names the
// revisions that were on screen, so an edit in that moment has it refused.
type heldDecision struct {
	*ui.Postponed
	tasks []api.Task
}

// hold takes the tasks that passed off the list, and sends their decision after the session's grace.
func (s *screen) hold(heading string, d decision, values widget.Values, checked []result) {
	d.tasks = nil
	for _, r := range checked {
		if r.problem == "" {
			d.tasks = append(d.tasks, r.task)
		}
	}
	if len(d.tasks) == 0 {
		s.report(heading)(checked)
		return
	}
	held := &heldDecision{tasks: d.tasks}
	s.held = append(s.held, held)
	held.Postponed = ui.Postpone(s.session, d.send(values, false), func(results []result, _ error) {
		s.release(held)
		s.conclude(results)
	})
	s.reading = nil
	s.takeOffList(checked)
	switch grace := text.Count(int(s.session.Grace.Seconds()), "second"); {
	case len(checked) > 1:
		s.listResults(heading, checked, s.undo())
	case held.Waiting():
		s.session.Inform("%s: %s. For %s, u takes it back", checked[0].done, subject(d.tasks[0]), grace)
	}
}

func (s *screen) release(held *heldDecision) {
	s.held = slices.DeleteFunc(s.held, func(other *heldDecision) bool { return other == held })
	s.session.Refresh()
}

// withoutHeld keeps the tasks whose decision is on its way out of a page of the list.
func (s *screen) withoutHeld(fetch ui.Job[api.Page[api.Task]]) ui.Job[api.Page[api.Task]] {
	decided := map[string]bool{}
	for _, held := range s.held {
		for _, task := range held.tasks {
			decided[task.ID] = true
		}
	}
	return ui.Map(fetch, func(page api.Page[api.Task]) api.Page[api.Task] {
		fetched := len(page.Items)
		page.Items = slices.DeleteFunc(page.Items, func(task api.Task) bool { return decided[task.ID] })
		page.Total = max(0, page.Total-(fetched-len(page.Items)))
		return page
	})
}

func (s *screen) undo() ui.Action {
	const tooLate = "no decision is waiting to be sent"
	return ui.Action{
		Keys: "u", Name: "undo", Help: "Take your last decision back, within a few seconds", Footer: true,
		Disabled: func() string {
			if len(s.held) == 0 || !s.held[len(s.held)-1].Waiting() {
				return tooLate
			}
			return ""
		},
		Run: func() {
			if len(s.held) == 0 || !s.held[len(s.held)-1].TakeBack() {
				s.session.Warn("%s", ui.Sentence(tooLate))
				return
			}
			last := s.held[len(s.held)-1]
			s.release(last)
			s.Seek(last.tasks[0].ID)
			s.session.Success("Taken back; nothing was decided")
		},
	}
}

// conclude tells what became of a decision and of the work after it. By now the user may be typing
// elsewhere, so a failure also stays above the list until it has been read.
func (s *screen) conclude(results []result) {
	known := len(s.failures)
	for _, r := range results {
		switch {
		case r.problem != "":
			s.failures = append(s.failures, fmt.Sprintf("“%s” was not decided: %s", subject(r.task), r.problem))
			continue
		case r.aftermath != "":
			s.failures = append(s.failures, fmt.Sprintf("“%s” is decided, but %s", subject(r.task), r.aftermath))
		}
		delete(s.drafts, r.task.ID)
	}
	if len(s.failures) > known {
		s.session.Fail(errors.New(s.failures[known]))
	} else if len(results) == 1 && len(s.held) == 0 && len(s.failures) == 0 {
		s.session.Conclude(results[0].done+": "+subject(results[0].task), results[0].warnings)
	}
}

// aftermathOf says what has gone wrong with the work that a decision caused, or is "".
func aftermathOf(instance *api.Instance, refusing bool) string {
	if instance == nil {
		return ""
	} else if trouble := instance.Trouble(); trouble != nil {
		return trouble.Error()
	} else if instance.State == api.Aborted && !refusing {
		return "the request has ended unfinished: " + instance.Reason
	}
	for _, place := range instance.Waiting {
		if place.Kind == api.WaitRetry {
			return fmt.Sprintf("step %s failed, and will be tried again: %s", place.Step, place.Message)
		}
	}
	return ""
}

func (s *screen) failureBanner(width int) draw.Block {
	if len(s.failures) == 0 {
		return nil
	}
	return draw.Block{draw.Spread(draw.Bad(" ✗ "+s.failures[len(s.failures)-1]), keyHint("W", "read "), width)}
}

func (s *screen) readFailures() ui.Action {
	return ui.Action{
		Keys: "W", Name: "what failed", Help: "Read what went wrong after your decisions",
		Disabled: func() string {
			if len(s.failures) == 0 {
				return "nothing has gone wrong"
			}
			return ""
		},
		Run: func() {
			failures := s.failures
			s.failures = nil
			widget.Tell(s.session, "After your decisions", func(width int) (list draw.Block) {
				for _, failure := range failures {
					list = append(list, draw.Hang(draw.Bad("✗ "), draw.Plain(failure), width)...)
				}
				return list
			})
		},
	}
}
