package model

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

// Limits on what steps may ask for.
const (
	MaxSteps    = 5000
	maxAttempts = 1000
)

var defaultRetry = Retry{Attempts: 3, Backoff: time.Second}

var (
	commonKeys = []string{"id", "title", "stage", "timeout"}
	taskKeys   = []string{"form", "approvals", "four_eyes", "approval", "notify"}
	kindKeys   = []string{"participant", "chooser", "process", "or", "and", "container", "goto", "external", "wait"}
	stepKeys   = slices.Concat(kindKeys, commonKeys, taskKeys, conditionKeys, []string{"args", "retry", "run_as", "poll"})

	// furtherKeys are what each kind of step takes besides commonKeys.
	furtherKeys = map[Kind][]string{
		Participant: taskKeys,
		Chooser:     slices.Concat(taskKeys, []string{"args", "retry"}),
		Process:     {"args", "retry", "run_as"},
		External:    {"args", "retry", "run_as", "poll"},
		Goto:        conditionKeys,
	}
)

// steps reads the steps of a branch, or of the model itself if that is nil.
func (r *reader) steps(e entry, branch *Branch) []*Step {
	if e.present() && e.value.shape == nothing || !r.is(e, list, "start each step with `- `") {
		return nil
	}
	var steps []*Step
	var previous *Step
	for _, item := range e.value.items {
		if len(r.model.all) >= MaxSteps {
			r.fail(1, "move some to a model of their own and call it with `container`", "the model has more than %d steps", MaxSteps)
			break
		}
		s := r.step(item, branch)
		if previous != nil {
			previous.Next = s
		}
		r.offerRoutes(previous, s)
		steps, previous = append(steps, s), s
	}
	return steps
}

// step reads one step. It has no Kind if that could not be told.
func (r *reader) step(n *node, branch *Branch) *Step {
	s := &Step{Line: n.line, Branch: branch, Order: len(r.model.all)}
	r.model.all = append(r.model.all, s)
	if k := r.object(n, "a step", "- process: activate", stepKeys); k != nil {
		r.identify(s, k["id"])
		s.Title = r.text(k["title"])
		s.Stage = r.stage(k["stage"])
		if s.Kind = r.kind(n, k); s.Kind != "" {
			r.refuseForeignKeys(s.Kind, k)
			if !k["args"].present() && n.misspells(k, "args") { // so that they are not reported as missing too
				k["args"] = entry{key: "args", line: n.line, value: &node{shape: broken}}
			}
			r.readKind(s, k)
		}
		s.Timeouts = r.timeouts(s, k["timeout"])
	}
	s.Last = len(r.model.all) - 1
	return s
}

func (r *reader) kind(n *node, k keys) Kind {
	kinds := k.among(kindKeys...)
	if len(kinds) == 0 {
		if !n.misspells(k, kindKeys...) {
			r.fail(n.line, "add one of "+strings.Join(kindKeys, ", "), "the step does not say what it does")
		}
		return ""
	}
	for _, extra := range kinds[1:] {
		r.fail(extra.line, "start a new step with `- "+extra.key+":`", "a step cannot be both `%s` and `%s`", kinds[0].key, extra.key)
	}
	return Kind(kinds[0].key)
}

func (r *reader) refuseForeignKeys(kind Kind, k keys) {
	for _, e := range k.among(stepKeys...) {
		var owners []string
		for _, owner := range kindKeys {
			if slices.Contains(furtherKeys[Kind(owner)], e.key) {
				owners = append(owners, owner)
			}
		}
		if len(owners) == 0 || len(k.among(owners...)) > 0 {
			continue
		}
		advice := "it belongs to `" + strings.Join(owners, "`, `") + "`"
		if slices.Contains(conditionKeys, e.key) {
			advice += " and to the branches of an `or`"
		}
		r.fail(e.line, advice, "`%s` does not take `%s`", kind, e.key)
	}
}

func (r *reader) readKind(s *Step, k keys) {
	e := k[string(s.Kind)]
	switch s.Kind {
	case Participant:
		s.Assignee = r.principal(e)
		s.Task = r.task(s, k)
	case Chooser:
		r.readCall(s, k, toChooser)
		s.Task = r.task(s, k)
	case Process, External:
		r.readCall(s, k, toStep)
		s.RunAs = r.serviceUser(k["run_as"])
		s.Poll = r.interval(k["poll"])
		s.XLIFF = s.Kind == External && r.argFlag(k["args"], "xliff")
		s.Assets = s.Handler == "activate" && r.argFlag(k["args"], "assets")
	case Or, And:
		r.readSplit(s, e)
	case Container:
		r.readContainer(s, e)
	case Goto:
		r.jumps = append(r.jumps, jump{from: s, target: r.name(e), line: e.line})
		s.Condition = r.condition(s, k)
	case Wait:
		r.readWait(s, e)
	}
}

func (r *reader) stage(e entry) string {
	stage, stages := r.text(e), r.model.Stages
	if stage != "" && len(stages) > 0 && !slices.Contains(stages, stage) {
		r.fail(e.line, r.closestOr(stage, stages, "add it there"), "the stage %q is not in `stages`", stage)
	}
	return stage
}

func (r *reader) readCall(s *Step, k keys, to referent) {
	e := k[string(s.Kind)]
	s.Handler = r.name(e)
	args := k["args"]
	s.Args = r.args(s.Handler, args)
	s.Retry = r.retry(k["retry"])
	r.model.references = append(r.model.references, reference{
		to: to, name: s.Handler, line: e.line, args: s.Args.Written, argsLine: args.line,
		garbled: args.present() && (args.value.shape == list || args.value.hasBroken()),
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

func (r *reader) readContainer(s *Step, e entry) {
	s.Child = r.modelID(e)
	if s.Child != "" && s.Child == r.model.ID {
		r.fail(e.line, "repeat steps with `goto`", "the model %q cannot contain itself", s.Child)
	}
	r.refer(toModel, s.Child, e.line)
}

func (r *reader) readWait(s *Step, e entry) {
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
