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

// identified returns the caller's request with an id.
func (c *call) identified(id string) idempotency.Request {
	return idempotency.Request{User: c.by.User, Actor: c.by.Actor, ID: id, Operation: c.request.Op.Name}
}

// isRepeat reports whether the request has been carried out before.
func (in *view) isRepeat() bool { return in.identified(in.request.ID).Done(in.r) }
