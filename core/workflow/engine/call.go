package engine

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// call runs the handler that a token waits for. It leaves the draft's records as they were.
func (e *Engine) call(ctx context.Context, key poolKey, w *work, reads *reading, instance *flow.Instance, id flow.Call) *answer {
	token := instance.Token(id.Token)
	a := &answer{Call: id, step: w.version.Step(token.Step)}
	h := &host{engine: e, work: w, reads: reads, instance: instance, step: a.step}
	if key.kind == step.KindCode {
		a.result, a.err = flow.Evaluate(w.version.Model, token, h.scope())
		return a
	}
	handler, installed := e.Handlers.Lookup(key.kind, key.name)
	if !installed {
		a.err = step.Permanent(fault.NotFound.New("the %s %q is not installed", key.kind, key.name))
		return a
	}
	defer h.unstage()
	call, err := h.describe(token)
	if err != nil {
		a.err = step.Permanent(err)
		return a
	}
	info := handler.Info()
	if info.Plugin != "" {
		a.version = info.Plugin + " " + info.Version
	}
	if w.dryRun() && (info.Outside || a.step.Kind == model.External) {
		w.performance.Skipped = append(w.performance.Skipped, a.step.ID)
		return a
	}
	a.result, a.err = handler.Run(ctx, call, h)
	if len(h.staged) > 0 {
		a.result.Edits = append(h.staged, a.result.Edits...)
	}
	if key.kind != step.KindStep { // choosers and rules only read
		a.result = step.Result{Assignee: a.result.Assignee, Holds: a.result.Holds}
	}
	return a
}

func (h *host) describe(token *flow.Token) (*step.Call, error) {
	instance := h.instance
	call := &step.Call{
		Instance: instance.ID, Model: instance.Model, Step: token.Step, Payload: instance.Payload,
		Initiator: instance.Initiator.User, Args: h.step.Args.Written, Variables: instance.Variables,
		Attempt: token.Failures + 1, Polling: token.JobStarted, Now: h.engine.Clock.Now(),
		// The start time keeps the keys of two workspaces apart.
		Key: strconv.FormatInt(instance.Started.UnixMilli(), 36) + "-" + VisitID(instance.ID, token.ID),
	}
	if p := h.work.performance; p != nil {
		call.Instance, call.Key = 0, p.Key+"-"+VisitID(instance.ID-firstPerformed, token.ID)
	}
	if h.step.Kind == model.External {
		call.CallbackToken = CallbackToken(instance, token)
		if h.engine.CallbackBase != "" {
			call.CallbackURL = h.engine.CallbackBase + call.CallbackToken
		}
	}
	if h.step.Args.Fixed() {
		return call, nil
	}
	var err error
	call.Args, err = h.step.Args.Resolve(h.scope())
	return call, err
}

// scope is what a call's expressions and scripts see. They read through the call's draft, so the call is
// repeated if that content changes before it commits.
func (h *host) scope() *model.Scope {
	c := h.engine.newChange(h.reads.tx(), nil)
	c.subject = h.instance
	return flow.Scope(h.work.version.Model, h.instance, c.Now, (*world)(c))
}

// VisitID names an instance's visit to a step. It is also the id of that visit's task.
func VisitID(instance uint64, token int) string {
	return strconv.FormatUint(instance, 10) + "." + strconv.Itoa(token)
}

// CallbackToken returns what an outside job presents to finish an external step.
func CallbackToken(instance *flow.Instance, token *flow.Token) string {
	return fmt.Sprintf("%d-%s", instance.ID, token.Secret)
}

// Callback finishes the external step whose token is presented.
func (c *Change) Callback(presented string, event flow.Callback) (*flow.Instance, error) {
	number, secret, _ := strings.Cut(presented, "-")
	id, err := strconv.ParseUint(number, 10, 64)
	if event.Secret = secret; err != nil || Get(c.Tx, id) == nil {
		return nil, flow.ErrUnknownCallback
	}
	if event.Variables, err = c.takeTranslation(Get(c.Tx, id), event); err != nil {
		return nil, err
	}
	return c.Apply(id, event)
}
