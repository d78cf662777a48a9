package service

import (
	"cmp"
	"context"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/audit"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// call is one request being carried out.
type call struct {
	*Service
	ctx      context.Context
	request  api.Request
	user     *access.Identity // whose rights it has; nil in an operation that is open to anyone
	by       flow.Person      // whom history names
	local    bool             // made on the server's own machine
	work     *engine.WorkGroup
	repeated bool           // write found that it had been carried out before
	change   *engine.Change // that write made
}

// view is a call with a consistent view of the store, which may be that of a change under way.
type view struct {
	*call
	r     storage.Reader
	now   time.Time
	known known
	// abandoned is set when a listing has ended early, since the caller has given up.
	abandoned error
}

func (c *call) over(r storage.Reader) *view { return &view{call: c, r: r, now: c.Clock.Now()} }

// read answers from the store as it is at one moment.
func read[Result any](c *call, answer func(*view) (Result, error)) (result Result, err error) {
	err = c.DB.View(func(r storage.Reader) (err error) {
		in := c.over(r)
		result, err = answer(in)
		return cmp.Or(in.abandoned, err)
	})
	return result, err
}

// rehearse is write for a dry run: the change is made on a draft, and given up.
func rehearse[Result any](c *call, change func(*engine.Change) (Result, error)) (result Result, err error) {
	err = c.engine.Rehearse(func(draft *engine.Change) (err error) {
		result, err = change(draft)
		return err
	})
	return result, err
}

// writeUnless is rehearse for a dry run, and otherwise write.
func writeUnless[Result any](dryRun bool, c *call, change func(*engine.Change) (Result, error)) (Result, error) {
	if dryRun {
		return rehearse(c, change)
	}
	return write(c, change)
}

// settle waits until the work that the call caused has come to rest. A repeated request first takes
// up what these instances have left to do, since the process that began it is gone.
func (c *call) settle(noWait bool, instances ...uint64) error {
	if c.repeated && len(instances) > 0 {
		err := c.engine.Do(c.ctx, c.work, func(change *engine.Change) error {
			for _, id := range instances {
				change.Resume(id)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if noWait {
		return nil
	}
	ctx, stop := c.untilDrained()
	defer stop()
	return c.work.Wait(ctx)
}

// untilDrained returns the call's context, ended early by Drain.
func (c *call) untilDrained() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(c.ctx)
	detach := context.AfterFunc(c.draining, func() { cancel(context.Cause(c.draining)) })
	return ctx, func() {
		detach()
		cancel(nil)
	}
}

// audit records the call in the audit log, as part of its change.
func (c *call) audit(change *engine.Change, target, detail string) {
	audit.Record(change.Tx, audit.Entry{
		Time: change.Now, User: c.by.User, Actor: c.by.Actor, Action: c.request.Op.Name, Target: target, Detail: detail,
	})
}

// MaxCommentBytes bounds a comment, which stays in the history for good.
const MaxCommentBytes = 16 << 10

func checkComment(comment string) error {
	if len(comment) > MaxCommentBytes {
		return fault.Invalid.New("the comment is longer than %d KiB", MaxCommentBytes>>10)
	}
	return nil
}
