package model

import (
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

// The methods here read what is particular to one kind of step. The table of kinds names them.

const maxAttempts = 1000

var defaultRetry = Retry{Attempts: 3, Backoff: time.Second}

func (r *reader) readParticipant(s *Step, k keys) {
	if e := k[string(Participant)]; strings.Contains(e.value.text, "${") {
		s.AssignedBy, s.Retry = r.template(e.value, false), defaultRetry
	} else {
		s.Assignee = r.principal(e)
	}
	s.Task = r.task(s, k)
}

func (r *reader) readChooser(s *Step, k keys) {
	r.readCall(s, k)
	s.Task = r.task(s, k)
}

// readProcess also reads an external step.
func (r *reader) readProcess(s *Step, k keys) {
	r.readCall(s, k)
	s.RunAs = r.serviceUser(k["run_as"])
	s.Poll = r.interval(k["poll"])
	s.XLIFF = (s.Kind == External || s.Handler == httpStep) && r.argFlag(k["args"], "xliff")
	s.Assets = s.Handler == "activate" && r.argFlag(k["args"], "assets")
}

func (r *reader) readGoto(s *Step, k keys) {
	e := k[string(Goto)]
	r.jumps = append(r.jumps, jump{from: s, target: r.name(e), line: e.line})
	s.Condition = r.condition(s, k)
}

func (r *reader) readCall(s *Step, k keys) {
	e := k[string(s.Kind)]
	s.Handler = r.name(e)
	args := k["args"]
	s.Args = r.args(s.Handler, args)
	s.Retry = r.retry(k["retry"])
	r.model.references = append(r.model.references, reference{
		to: referenceKind(s.Kind.Info().Handler), name: s.Handler, line: e.line, step: s, args: s.Args, argsLine: args.line,
		unreadable: args.present() && (args.value.shape == list || args.value.hasBroken()),
	})
}

func (r *reader) retry(e entry) Retry {
	retry := defaultRetry
	if !e.present() {
		return retry
	}
	k := r.object(e.value, "`retry`", "retry: {attempts: 5, backoff: 10s}", []string{"attempts", "backoff"})
	retry.Attempts = r.count(k["attempts"], retry.Attempts, maxAttempts)
	if backoff, ok := r.duration(k["backoff"]); ok {
		retry.Backoff = backoff
	}
	return retry
}

func (r *reader) readContainer(s *Step, k keys) {
	e := k[string(Container)]
	s.Child = r.modelID(e)
	if s.Child != "" && s.Child == r.model.ID {
		r.fail(e.line, "repeat steps with `goto`", "the model %q cannot contain itself", s.Child)
	}
	r.refer(toModel, s.Child, e.line)
}

func (r *reader) readWait(s *Step, outer keys) {
	e := outer[string(Wait)]
	if e.value.shape != mapping {
		s.Delay, _ = r.duration(e)
		return
	}
	k := r.object(e.value, "`wait`", "wait: {until: vars.launch}", []string{"until", "pin"})
	s.Pin, s.Retry = r.flag(k["pin"]), defaultRetry
	until := r.require(e.value, k, "`wait`", "until", "vars.launch")
	source := r.name(until)
	if _, err := text.ParseTime(source, time.UTC); err == nil {
		source = strconv.Quote(source) // or 2027-03-01 would be a subtraction
	}
	s.Until = r.expression(source, until.line)
}
