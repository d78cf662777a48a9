package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// TrialCall is one call that is made apart from any instance.
type TrialCall struct {
	model.Call
	Payload   string
	Initiator string
	Variables data.Map

	// Calls that are to be compared share these. Without them, a call gets its own.
	Key string
	Now time.Time
}

// Trial is what a call would have done.
type Trial struct {
	step.Result                // its Edits include those that were staged
	After       storage.Reader // the content with those edits
	Log         []string
	Called      bool // false if it failed before that, as when its arguments cannot be evaluated
}

// noModel is the model of a tried call's instance, so that the gate finds no review and no further step.
var noModel = &catalog.Version{Model: new(model.Model), Source: new(catalog.Source)}

// Try has a handler, which need not be installed, answer one call. The result is carried out on a
// draft just as a commit would carry it out, and is refused for the same reasons.
func (e *Engine) Try(ctx context.Context, handler step.Handler, call TrialCall) (Trial, error) {
	scratch := e.Blobs.Scratch()
	defer scratch.Drop()
	call.Key, call.Now = cmp.Or(call.Key, "try-"+rand.Text()), cmp.Or(call.Now, e.Clock.Now())
	version := &catalog.Version{Model: call.Alone(), Source: noModel.Source}
	for {
		t := &trialPolicy{Handler: handler, engine: e, ctx: ctx, call: call}
		p := new(e.newProposal(version, callSettings{key: call.Key, binaries: scratch, trial: t}))
		err := e.advance(p, t)
		if !p.view.outdated() {
			t.trial.After = p.Draft()
			return t.trial, err
		}
	}
}

// trialPolicy allows one call, and takes no seat for it, so that a paused part can be tried. It is also
// that call's handler and reporter, since there is no instance to report to.
type trialPolicy struct {
	step.Handler
	engine *Engine
	ctx    context.Context
	call   TrialCall
	trial  Trial
}

// next implements policy. It ends with the call's failure, if there is one.
func (t *trialPolicy) next(p *Proposal) (invocation, error) {
	if p.root == nil {
		p.root = &flow.Instance{
			ID: firstEphemeral + 1, State: flow.Running, Payload: t.call.Payload, Initiator: flow.Person{User: t.call.Initiator},
			Variables: t.call.Variables, Started: t.engine.now(),
		}
		return invocation{t.ctx, p.version, p.root, &flow.Token{Step: p.version.Steps[0].ID}}, nil
	}
	o := p.lastOutcome()
	if o == nil {
		return invocation{}, context.Cause(t.ctx)
	}
	c := t.engine.newDraftChange(p.view.tx())
	c.insertEphemeral(p.root)
	c.carryOut(p.root, o)
	t.trial.Result = o.result
	return invocation{}, c.failureOf(o)
}

// Run implements step.Handler.
func (t *trialPolicy) Run(ctx context.Context, call *step.Call, host step.Host) (step.Result, error) {
	t.trial.Called = true
	call.Model, call.Now = t.call.Model, t.call.Now
	return t.Handler.Run(ctx, call, host)
}

// Log implements reporter.
func (t *trialPolicy) Log(level slog.Level, message string) {
	const longest = 1000
	if len(t.trial.Log) < longest {
		t.trial.Log = append(t.trial.Log, level.String()+" "+message)
	} else if len(t.trial.Log) == longest {
		t.trial.Log = append(t.trial.Log, "further lines are left out")
	}
}

// Progress implements reporter.
func (t *trialPolicy) Progress(done float64, message string) {
	t.Log(slog.LevelInfo, fmt.Sprintf("%.0f%% %s", 100*done, message))
}
