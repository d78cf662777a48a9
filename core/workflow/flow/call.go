package flow

import (
	"fmt"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

const (
	// shortBackoff is the longest that a token stays ForCall, with Due set, between two attempts.
	// Whoever caused the work waits that long, and learns how it ended.
	shortBackoff = 10 * time.Second
	maxBackoff   = text.Day
)

func (t *Token) call() {
	t.Wait = ForCall
	t.Turn++
}

// Callee returns the handler that a token waiting ForCall needs. A model's own code gets a name for each
// model, so that the slow scripts of one do not queue up ahead of another's.
func Callee(m *model.Model, token *Token) (step.Kind, string) {
	s := m.Step(token.Step)
	if kind := s.Kind.Info().Handler; kind != "" {
		return kind, s.Handler
	}
	if condition := ConditionAt(s, token); condition != nil && condition.Rule != "" {
		return step.KindRule, condition.Rule
	}
	return step.KindCode, "the code of " + m.ID
}

// Call names one request for a call.
type Call struct{ Token, Turn int }

// Awaits reports whether the instance still wants the answer to a call.
func (i *Instance) Awaits(call Call) bool { return i.awaitsAt(i.Token(call.Token), call) }

func (i *Instance) awaitsAt(token *Token, call Call) bool {
	return token != nil && token.Wait == ForCall && token.Turn == call.Turn && i.State != Stale
}

var errNotAwaited = fault.Conflict.New("the instance has moved on")

// Returned is a call's success. The engine commits the result's edits, starts and mails with it.
type Returned struct {
	Call
	Result  *step.Result
	Version string // of the plugin that answered
}

func (e Returned) apply(m *machine) error {
	token := m.index.Awaiting(m.Instance, e.Call)
	if token == nil {
		return errNotAwaited
	}
	token.Failures, token.Error, token.Due = 0, "", time.Time{}
	switch s := m.step(token); {
	case s.Kind == model.Chooser && e.Result.Assignee == "":
		return fault.Invalid.New("the chooser %s named nobody", s.Handler)
	case s.IsTask():
		m.openTask(token, e.Result.Assignee)
	case s.Kind == model.Wait:
		m.waitUntil(token, e.Result.Until)
	case s.Kind == model.Goto:
		m.followGoto(token, e.Result.Holds)
	case s.Kind == model.Or && e.Result.Holds:
		m.take(token, token.Branch)
	case s.Kind == model.Or:
		token.Branch++
		m.chooseBranch(token)
	default:
		return e.finishStep(m, token)
	}
	return nil
}

func (e Returned) finishStep(m *machine, token *Token) error {
	s := m.step(token)
	route, err := nextRoute(s, e.Result.Route)
	if err != nil {
		return err
	}
	if err := m.setVariables(e.Result.Variables); err != nil {
		return err
	}
	m.passTypedOn(s, e.Result.Variables)
	if s.Kind == model.External && !e.Result.Done && !e.Result.Terminate {
		m.awaitCallback(token, e.Result.Comment)
		return nil
	}
	m.noteChoice(s, 0)
	m.noteCopy(s, e.Result.Variables)
	m.complete(token, Entry{Route: route, Comment: e.Result.Comment, Detail: e.Version})
	if e.Result.Terminate {
		return Terminate{Reason: fmt.Sprintf("ended by the step %q", s.ID), Comment: e.Result.Comment}.apply(m)
	}
	return nil
}

// nextRoute checks a route that a step has picked against the `or` that follows it.
func nextRoute(s *model.Step, picked string) (string, error) {
	if picked == "" {
		return "", nil
	}
	if route := s.Task.Route(picked); route != nil {
		return route.Route, nil
	}
	return "", fault.Invalid.New("no `or` with the route %q follows the step %q", picked, s.ID)
}

// Errored is a call's failure.
type Errored struct {
	Call
	Message   string
	Permanent bool
	Wait      time.Duration // at least, before the next attempt
}

func (e Errored) apply(m *machine) error {
	token := m.index.Awaiting(m.Instance, e.Call)
	if token == nil {
		return errNotAwaited
	}
	retry := m.step(token).Retry
	token.Failures++
	if e.Permanent || token.Failures >= retry.Attempts {
		m.fail(token, e.Message)
		return nil
	}
	backoff := retry.Backoff
	for i := 1; i < token.Failures && backoff < maxBackoff; i++ {
		backoff = min(2*backoff, maxBackoff)
	}
	backoff = max(backoff, min(e.Wait, maxBackoff))
	token.Error, token.Due = e.Message, m.now.Add(backoff)
	m.record(token, Entry{Kind: WillRetry, Detail: fmt.Sprintf("attempt %d of %d: %s", token.Failures, retry.Attempts, e.Message)})
	token.call()
	if backoff > shortBackoff {
		token.Wait = ForRetry
	}
	return nil
}
