package service

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/engine"
)

// progressEvery is how many items a long read goes through between two reports.
const progressEvery = 1024

func (c *call) getProgress(request api.ProgressRequest) (api.Progress, error) {
	latest, _ := c.progress.Load(c.identified(request.ID).Key())
	progress, _ := latest.(api.Progress)
	return progress, nil
}

// reached tells GetProgress how far the call has come, and returns an error once its caller has given up.
func (c *call) reached(stage string, done, total int) error {
	if c.request.ID != "" {
		c.progress.Store(c.identified(c.request.ID).Key(), api.Progress{Stage: stage, Done: done, Total: total})
	}
	return c.ctx.Err()
}

func (c *call) forgetProgress() {
	if c.request.ID != "" {
		c.progress.Delete(c.identified(c.request.ID).Key())
	}
}

// inChunks changes instances a few at a time, behind people's own actions, until its caller gives up.
// It returns how many it has been through.
func (c *call) inChunks(stage string, ids []uint64, change func(*engine.Change, []uint64) error) (done int, err error) {
	const chunk = 256
	for some := range slices.Chunk(ids, chunk) {
		if err := c.reached(stage, done, len(ids)); err != nil {
			return done, err
		}
		err := c.engine.DoBehind(c.work, func(made *engine.Change) error {
			engine.GetAll(made.Tx, some) // so that the change finds them at hand
			return change(made, some)
		})
		if err != nil {
			return done, err
		}
		done += len(some)
	}
	return done, nil
}

// watched is a listing that reports how many items it has gone through, and ends early, failing the
// view, once the caller has given up.
func watched[T any](in *view, list listing[T]) listing[T] {
	seen := 0
	return func(after string) iter.Seq2[string, T] {
		return func(yield func(string, T) bool) {
			for position, item := range list(after) {
				if seen++; seen%progressEvery == 0 {
					in.abandoned = in.reached("searching", seen, 0)
				}
				if in.abandoned != nil || !yield(position, item) {
					return
				}
			}
		}
	}
}
