package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"

	"github.com/wftui/wftui/core/access"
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

// Try makes one call without an instance, as the default service user, and commits nothing.
func (e *Engine) Try(ctx context.Context, handler step.Handler, call step.Call) (Trial, error) {
	w := &work{version: &catalog.Version{Model: new(model.Model)}, scratch: e.Blobs.Scratch()}
	defer w.scratch.Drop()
	h := &trialHost{host: host{engine: e, work: w, reads: &reading{db: e.DB}}}
	call.Attempt, call.Key, call.Now = 1, "try-"+rand.Text(), e.Clock.Now()
	result, err := handler.Run(ctx, &call, h)
	if err == nil {
		err = h.Stage(result.Edits)
	}
	if err == nil {
		err = cmp.Or(step.Permanent(checkOpenTranslation(h.reads.tx(), &result)), h.tryStarts(call.Initiator, result.Starts))
	}
	result.Edits = h.staged
	return Trial{Result: result, After: h.reads.tx(), Log: h.log}, err
}

// trialHost keeps what a call reports, since it has no instance to report to.
type trialHost struct {
	host
	log []string
}

// tryStarts begins workflows on the draft, where they get no further, and takes them back.
func (h *trialHost) tryStarts(initiator string, starts []step.Start) error {
	if len(starts) == 0 {
		return nil
	}
	return h.as(func(tx *storage.Tx, user *access.Identity) error {
		defer tx.RollBack(tx.Savepoint())
		c := h.engine.newChange(tx, nil)
		c.draft, c.lastID = true, new(uint64(firstPerformed))
		for _, start := range starts {
			if err := c.startFor(&flow.Instance{Initiator: flow.Person{User: initiator}}, user, start); err != nil {
				return err
			}
		}
		return nil
	})
}

func (h *trialHost) Log(level slog.Level, message string) {
	const longestLog = 1000
	if len(h.log) < longestLog {
		h.log = append(h.log, level.String()+" "+message)
	} else if len(h.log) == longestLog {
		h.log = append(h.log, "further lines are left out")
	}
}

func (h *trialHost) Progress(done float64, message string) {
	h.Log(slog.LevelInfo, fmt.Sprintf("%.0f%% %s", 100*done, message))
}
