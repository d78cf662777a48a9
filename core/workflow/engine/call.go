package engine

import (
	"context"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// callSettings are what all the calls of one proposal share.
type callSettings struct {
	key         string // the start of an ephemeral instance's idempotency keys
	binaries    binaryStore
	priority    storage.Priority
	skipOutside bool         // steps that act outside the store succeed without being called
	progress    *Progress    // where a stored instance's steps report to; guarded by Engine.mu
	trial       *trialPolicy // of a try, which brings its own handler, reporter and time
}

// call runs the handler that a token waits for. It leaves the proposal's draft as it was.
func (e *Engine) call(p *Proposal, in invocation) (o *outcome) {
	if in.instance.IsRelease() {
		if merged := e.callOnRelease(p, in); merged != nil {
			return merged
		}
	}
	o = &outcome{Call: flow.Call{Token: in.token.ID, Turn: in.token.Turn}, step: in.version.Step(in.token.Step)}
	defer fault.Recover(e.Logger, "a step", &o.err)
	key := poolFor(in.version, in.token)
	h := &host{engine: e, proposal: p, model: in.version.Model, instance: in.instance, step: o.step}
	h.reporter = (*instanceReporter)(h)
	if key.kind == step.KindCode {
		o.result, o.err = flow.Evaluate(h.model, in.token, h.scope())
		return o
	}
	handler, installed := e.Handlers.Lookup(key.kind, key.name)
	if trial := p.calls.trial; trial != nil {
		handler, h.reporter = trial, trial
	} else if !installed {
		o.err = step.Permanent(fault.NotFound.New("the %s %q is not installed", key.kind, key.name))
		return o
	}
	h.keeper.secrets = e.Secrets
	defer h.keeper.redact(o)
	call, err := h.describe(in.token)
	if err != nil {
		o.err = step.Permanent(err)
		return o
	}
	info := handler.Info()
	if info.Plugin != "" {
		o.plugin = info.Plugin + " " + info.Version
	}
	o.skipped = p.calls.skipOutside && (info.Outside || o.step.Kind == model.External)
	if !o.skipped {
		o.result, o.err = h.run(in.ctx, handler, call)
	}
	return o
}

// run calls a handler, and moves the edits that it has staged from the draft into its result.
func (h *host) run(ctx context.Context, handler step.Handler, call *step.Call) (result step.Result, err error) {
	defer h.unstage()
	defer fault.Recover(h.engine.Logger, "a step", &err)
	result, err = handler.Run(ctx, call, h)
	if handler.Info().Kind != step.KindStep { // choosers and rules only read
		return step.Result{Assignee: result.Assignee, Holds: result.Holds, Comment: result.Comment}, err
	}
	if len(h.staged) > 0 {
		result.Edits = append(h.staged, result.Edits...)
	}
	return result, err
}

func (h *host) describe(token *flow.Token) (*step.Call, error) {
	instance := h.instance
	call := &step.Call{
		Model: instance.Model, Step: token.Step, Payload: instance.Payload,
		Initiator: instance.Initiator.User, Args: h.step.Args.Written, Variables: instance.Variables,
		Attempt: token.Failures + 1, Polling: token.JobStarted, Now: h.engine.Clock.Now(), Key: h.idempotencyKey(token),
	}
	if !isEphemeral(instance.ID) {
		call.Instance = instance.ID
	}
	if h.step.Kind == model.External {
		call.CallbackToken = CallbackToken(instance, token)
		if h.engine.CallbackBase != "" {
			call.CallbackURL = h.engine.CallbackBase + call.CallbackToken
		}
	}
	if request := h.engine.Hooks.Request; request != nil && h.step.XLIFF && !call.Polling {
		variables, err := request(h.proposal.view.tx(), instance.Payload)
		if err != nil {
			return nil, err
		}
		call.Variables = call.Variables.With(variables)
	}
	if h.step.Args.Fixed() {
		return call, nil
	}
	var err error
	scope := h.scope()
	scope.Secret = h.keeper.read
	call.Args, err = h.step.Args.Resolve(scope)
	return call, err
}

func (h *host) idempotencyKey(token *flow.Token) string {
	key, number := make([]byte, 0, 64), h.instance.ID
	if isEphemeral(number) {
		key, number = append(key, h.proposal.calls.key...), number-firstEphemeral
	} else { // the start time keeps the keys of two workspaces apart
		key = strconv.AppendInt(key, h.instance.Started.UnixMilli(), 36)
	}
	key = appendVisitID(append(key, '-'), number, token.ID)
	if h.instance.Member != nil {
		key = strconv.AppendUint(append(key, '-'), xxhash.Sum64String(h.instance.Payload), 16)
	}
	return string(key)
}

// scope is what a call's expressions and scripts see. They read through the proposal's view, so the call
// is repeated if that content changes before it commits.
func (h *host) scope() *model.Scope {
	c := h.engine.newDraftChange(h.proposal.view.tx())
	if trial := h.proposal.calls.trial; trial != nil {
		c.Now = Instant(trial.call.Now)
	}
	return flow.Scope(h.model, h.instance, c.Now, (*flowEnv)(c))
}

// VisitID names an instance's visit to a step. It is also the id of that visit's task.
func VisitID(instance uint64, token int) string {
	return string(appendVisitID(make([]byte, 0, 32), instance, token))
}

func appendVisitID(text []byte, instance uint64, token int) []byte {
	return strconv.AppendInt(append(strconv.AppendUint(text, instance, 10), '.'), int64(token), 10)
}
