package model

import (
	"errors"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/workdays"
)

// Deadline says when a task is due or a timeout fires. At most one field is set; the zero value is never.
type Deadline struct {
	Span     workdays.Span // from the step's start
	Computed *Template     // gives a span or a time
	AtDue    bool          // of a timeout: when its task is due
}

// From returns the deadline of a step that began at some time. It is zero if there is none, as when an
// expression gives nil, and for AtDue.
func (d Deadline) From(start time.Time, calendar *workdays.Calendar, scope func() *Scope) (time.Time, error) {
	if !d.Span.IsZero() {
		return d.Span.From(start, calendar), nil
	}
	if d.Computed == nil {
		return time.Time{}, nil
	}
	value, err := d.Computed.Fill(scope())
	written := strings.TrimSpace(value.String())
	switch {
	case errors.Is(err, ErrNeedsCall):
		return time.Time{}, fault.Invalid.New("`%s` reads too much to be a deadline; work it out with `set-variables` first", d)
	case err != nil || written == "":
		return time.Time{}, err
	}
	if span, err := workdays.ParseSpan(written); err == nil {
		return span.From(start, calendar), nil
	}
	at, err := parseTime(written, calendar.Zone())
	if err != nil {
		return time.Time{}, fault.Invalid.New("`%s` gives %s, which is neither a time nor a duration", d, show(written))
	}
	return at.UTC(), nil
}

// String returns the deadline as a model writes it.
func (d Deadline) String() string {
	switch {
	case d.Computed != nil:
		return oneLine(d.Computed.Source)
	case d.AtDue:
		return dueKey
	default:
		return d.Span.String()
	}
}

const (
	dueKey     = "due"
	spanAdvice = "write it like 30s, 15m, 2h, 3d, 1w or 2 business days"
)

func (r *reader) deadline(e entry) Deadline {
	if e.present() && strings.Contains(e.value.text, "${") {
		return Deadline{Computed: r.quickTemplate(e)}
	}
	return Deadline{Span: r.span(e)}
}

// span reads one that is longer than zero.
func (r *reader) span(e entry) workdays.Span {
	if !r.is(e, scalar, spanAdvice) {
		return workdays.Span{}
	}
	span, err := workdays.ParseSpan(e.value.text)
	switch {
	case errors.Is(err, text.ErrCapitalM):
		r.fail(e.line, "", "`%s`: %v", e.key, err)
	case err != nil:
		r.fail(e.line, spanAdvice, "`%s` takes a duration, not %q", e.key, e.value.text)
	case span.IsZero():
		r.fail(e.line, spanAdvice, "`%s` must be longer than zero", e.key)
	}
	return span
}
