package service

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/undo"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// newIntent returns that of the call, as yet without a subject. A repeated request needs none: it gets the
// intent of its first attempt, or else has been answered.
func (in *view) newIntent(dryRun bool) (intent undo.Intent, repeated bool) {
	params, _ := json.Marshal(in.request.Params) // they travel as JSON, so they encode
	request := undo.Request{User: in.by.User, Actor: in.by.Actor, ID: in.request.ID, Params: string(params)}
	if earlier := undo.IntentOf(in.r, request); earlier != nil && !dryRun {
		return *earlier, true
	}
	return undo.Intent{Request: request, Began: in.now.Truncate(time.Millisecond)}, !dryRun && in.isRepeat()
}

// withIntent carries out a job of many commits, so that a server finishes it if it is cut short.
func withIntent[Result any](c *call, wanted undo.Intent, dryRun bool, job func(*undo.Intent, bool) (Result, error)) (result Result, err error) {
	if answered := wanted.Undoes == 0 && wanted.Goal.Path == ""; dryRun || answered {
		return job(&wanted, dryRun)
	}
	intent, release, err := undo.Begin(c.ctx, c.DB, wanted)
	defer release()
	if err != nil {
		return result, err
	}
	result, err = job(intent, dryRun)
	if isCutShort(err) {
		return result, err
	}
	return result, cmp.Or(err, intent.End(c.DB))
}

// isCutShort tells an error after which a job can go on from its end, and from a refusal.
func isCutShort(err error) bool {
	return (fault.CodeOf(err) == fault.Internal || fault.CodeOf(err) == fault.Unavailable) && !fault.IsPanic(err)
}

// finishIntents goes on with the undos and restores that were cut short.
func (s *Service) finishIntents(ctx context.Context, unfinished []*undo.Intent) error {
	for _, intent := range unfinished {
		if err := s.finishIntent(ctx, intent); err != nil {
			return err
		}
	}
	return nil
}

// finishIntent repeats the request, with the rights that its sender has now.
func (s *Service) finishIntent(ctx context.Context, unfinished *undo.Intent) error {
	intent, release, err := undo.Resume(ctx, s.DB, unfinished)
	defer release()
	if intent == nil || err != nil {
		return err
	}
	sent := intent.Request
	c := &call{Service: s, ctx: ctx, work: new(engine.WorkGroup)}
	c.request = api.Request{Op: api.RestoreContent.Spec, ID: sent.ID, As: sent.User, Params: json.RawMessage(sent.Params)}
	if intent.Undoes != 0 {
		c.request.Op = api.UndoRun.Spec
	}
	defer c.forgetProgress()
	err = s.DB.View(func(r storage.Reader) error { return c.admit(r, Caller{User: cmp.Or(sent.Actor, sent.User)}) })
	switch {
	case err != nil:
	case intent.Undoes != 0:
		_, err = c.carryOutUndo(intent, false)
	default:
		_, err = c.carryOutRestore(intent, false)
	}
	if isCutShort(err) {
		return err
	}
	if err != nil {
		s.Logger.Warn("a request that was cut short cannot be finished", "operation", c.request.Op.Name, "user", sent.User, "error", err)
	}
	return intent.End(s.DB)
}
