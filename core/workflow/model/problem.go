package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// Problem is one thing that is wrong with a model.
type Problem struct {
	Line       int // from 1
	Message    string
	Suggestion string
	Warning    bool // the model can be used all the same
}

// String returns "line N: message; suggestion".
func (p Problem) String() string { return fmt.Sprintf("line %d: %s", p.Line, p.Advice()) }

// Advice returns "message; suggestion".
func (p Problem) Advice() string {
	s := p.Message
	if p.Suggestion != "" {
		s += "; " + p.Suggestion
	}
	return text.Line(s)
}

// Problems are in the order of their lines.
type Problems []Problem

// Err lists the errors, one to a line. It is nil if there are only warnings.
func (ps Problems) Err() error {
	var lines []string
	for _, p := range ps {
		if !p.Warning {
			lines = append(lines, p.String())
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return fault.Invalid.New("%s", strings.Join(lines, "\n"))
}

// maxProblems keeps the report on a file that is no model at all short and quick.
const maxProblems = 200

// report collects problems.
type report struct {
	problems Problems
	failed   bool
}

// fail records an error.
func (r *report) fail(line int, suggestion, format string, args ...any) {
	r.add(Problem{Line: line, Message: fmt.Sprintf(format, args...), Suggestion: suggestion})
}

// warn records a warning.
func (r *report) warn(line int, suggestion, format string, args ...any) {
	r.add(Problem{Line: line, Message: fmt.Sprintf(format, args...), Suggestion: suggestion, Warning: true})
}

func (r *report) add(p Problem) {
	firstError := !p.Warning && !r.failed
	r.failed = r.failed || firstError
	// What an alias repeats is read twice, but is only one mistake.
	if firstError || !r.full() && !slices.Contains(r.problems, p) {
		r.problems = append(r.problems, p)
	}
}

func (r *report) full() bool { return len(r.problems) >= maxProblems }

// closestOr suggests the candidate that word may be a misspelling of, or else gives the advice.
func (r *report) closestOr(word string, candidates []string, advice string) string {
	if r.full() {
		return advice
	}
	if closest, found := text.Closest(word, candidates); found {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	return advice
}

// oneOf suggests the closest of a few choices, or else all of them.
func (r *report) oneOf(word string, choices []string) string {
	return r.closestOr(word, choices, "use one of "+strings.Join(choices, ", "))
}

func (r *report) sorted() Problems {
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	if !r.full() {
		return r.problems
	}
	return append(r.problems, Problem{
		Line:       r.problems[len(r.problems)-1].Line,
		Message:    fmt.Sprintf("the report stops at %d problems", maxProblems),
		Suggestion: "correct these and check again",
		Warning:    !r.failed,
	})
}
