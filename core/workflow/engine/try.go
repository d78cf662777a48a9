package engine

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// Trial is what a call would have done.
type Trial struct {
	step.Result                // its Edits include those that were staged
	After       storage.Reader // the content with those edits
	Log         []string
}

// noModel is the model of a tried call's instance.
var noModel = &catalog.Version{Model: new(model.Model), Source: new(catalog.Source)}

// Try makes one call outside any model, as the default service user. Its result is carried out on a
// draft just as a commit would carry it out, and is refused for the same reasons.
func (e *Engine) Try(ctx context.Context, handler step.Handler, call step.Call) (Trial, error) {
	scratch := e.Blobs.Scratch()
	defer scratch.Drop()
	call.Attempt, call.Key, call.Now = 1, "try-"+rand.Text(), e.Clock.Now()
	instance := &flow.Instance{
		ID: firstEphemeral + 1, State: flow.Running, Payload: call.Payload, Initiator: flow.Person{User: call.Initiator},
		Variables: call.Variables, Started: e.now(),
	}
	for {
		p, log := new(e.newProposal(noModel, callSettings{binaries: scratch})), new(trialLog)
		o := &outcome{step: &model.Step{ID: call.Step, Kind: model.Process, Handler: call.Step}}
		h := &host{engine: e, proposal: p, model: noModel.Model, instance: instance, step: o.step, reporter: log}
		o.result, o.err = h.run(ctx, handler, new(call))
		c := e.newDraftChange(p.view.tx())
		c.insertEphemeral(instance)
		c.carryOut(instance, o)
		p.view.close()
		if !p.view.outdated() {
			return Trial{Result: o.result, After: p.Draft(), Log: *log}, c.failureOf(o)
		}
	}
}

// trialLog keeps what a tried call reports, since it has no instance to report to.
type trialLog []string

func (l *trialLog) Log(level slog.Level, message string) {
	const longest = 1000
	if len(*l) < longest {
		*l = append(*l, level.String()+" "+message)
	} else if len(*l) == longest {
		*l = append(*l, "further lines are left out")
	}
}

func (l *trialLog) Progress(done float64, message string) {
	l.Log(slog.LevelInfo, fmt.Sprintf("%.0f%% %s", 100*done, message))
}
