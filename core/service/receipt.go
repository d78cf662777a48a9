package service

import (
	"cmp"

	"github.com/wftui/wftui/core/internal/idempotency"
	"github.com/wftui/wftui/core/workflow/engine"
)

// write makes a request's one change, and returns once it is on disk. If the request was carried out
// before, it returns what the change gave then; so that is stored for a day as JSON, and must be
// small and hold no secret.
func write[Result any](c *call, change func(*engine.Change) (Result, error)) (result Result, err error) {
	request := c.identified(c.request.ID).WithParams(c.request.Params)
	err = c.engine.Do(c.ctx, c.work, func(made *engine.Change) (err error) {
		c.change = made
		result, c.repeated, err = idempotency.Once(made.Tx, request, made.Now, func() (Result, error) {
			result, err := change(made)
			return result, cmp.Or(err, c.ctx.Err()) // its caller may have given up during a long change
		})
		return err
	})
	return result, err
}

// writeInParts is write for a request whose items each stand on their own. All but the first few commit behind
// other people's changes, a few at a time. Each part has its own receipt, so a repeat does what is left.
func writeInParts[Item, Result any](c *call, items []Item, change func(*engine.Change, []Item) ([]Result, error)) ([]Result, error) {
	const atOnce = 32
	results, err := write(c, func(made *engine.Change) ([]Result, error) { return change(made, items[:min(atOnce, len(items))]) })
	for from := atOnce; from < len(items) && err == nil; from += atOnce {
		if err := c.reached("saving", from, len(items)); err != nil {
			return nil, err
		}
		part := c.identified(c.request.ID).Part(from)
		var more []Result
		var launched []uint64
		err = c.engine.DoBehind(c.work, func(made *engine.Change) (err error) {
			more, _, err = idempotency.Once(made.Tx, part, made.Now, func() ([]Result, error) {
				return change(made, items[from:min(from+atOnce, len(items))])
			})
			launched = made.Launched
			return err
		})
		results, c.change.Launched = append(results, more...), append(c.change.Launched, launched...)
	}
	return results, err
}

// identified returns the caller's request with an id.
func (c *call) identified(id string) idempotency.Request {
	return idempotency.Request{User: c.by.User, Actor: c.by.Actor, ID: id, Operation: c.request.Op.Name}
}

// isRepeat reports whether the request has been carried out before.
func (in *view) isRepeat() bool { return in.identified(in.request.ID).Done(in.r) }
