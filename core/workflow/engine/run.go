package engine

import (
	"time"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// run is the calls that one piece of work has made and not yet committed: a single one, or for a
// transient model all of them up to its end or its first wait.
type run struct {
	reading
	session   uint64         // of the store, when the run began
	from      *flow.Instance // as stored when the run began
	ahead     *flow.Instance // as the answers so far leave it
	preview   *Change        // on the draft
	next      flow.Call
	answers   []*answer
	plain     int  // how many of the first answers have changed nothing but ahead
	overtaken bool // what the answers rest on changed before they could commit
}

// pauseAfterStoreError is how long work waits after its commit has failed, say on a full disk.
const pauseAfterStoreError = 5 * time.Second

// perform makes one call, and then either queues the run's next or commits the run.
func (e *Engine) perform(key poolKey, w *work, latest *flow.Instance) {
	r := &w.run
	if r.from == nil {
		*r = run{reading: reading{db: e.DB}, session: e.DB.Session(), from: latest, ahead: latest, next: w.Call}
	}
	a := e.call(w.ctx, key, w, &r.reading, r.ahead, r.next)
	r.answers = append(r.answers, a)
	if inMemory(w.version, r.from) && w.ctx.Err() == nil && !e.isClosing() {
		if token := e.lookAhead(w, a); token != nil && e.carryOn(w, token) {
			return
		}
	}
	e.commitRun(w)
}

// carryOn queues a run's next call, unless its handler is paused or elsewhere, or its instance suspended.
func (e *Engine) carryOn(w *work, token *flow.Token) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	key := poolFor(w.version, token)
	if e.paused[key.name] || w.latest.Waited || !e.canCall(key) {
		return false
	}
	e.enqueue(key, w)
	return true
}

// lookAhead applies an answer to the run's draft, and returns the token to call next without storing anything.
func (e *Engine) lookAhead(w *work, a *answer) *flow.Token {
	r := &w.run
	if r.ahead == r.from {
		r.ahead, r.preview = r.from.Fork(), e.newChange(r.tx(), w.group)
		r.preview.draft, r.preview.version = true, w.version
	}
	if r.preview.Now = e.now(); !r.advance(a) || r.ahead.Waited {
		return nil
	}
	token := r.ahead.First(flow.ForCall)
	if token == nil || w.version.Step(token.Step).Kind == model.External { // a callback's secret must be stored before it is handed out
		return nil
	}
	r.next = flow.Call{Token: token.ID, Turn: token.Turn}
	return token
}

// advance takes ahead past the latest answer, and reports whether the run may go on from there.
func (r *run) advance(a *answer) bool {
	c := r.preview
	if r.plain == len(r.answers)-1 {
		if c.subject = r.ahead; a.isPlain() {
			effects, err := flow.ApplyInPlace(c.version.Model, r.ahead, a.returned(&a.result), c.Now, (*world)(c))
			if err != nil || c.Tx.Err() != nil || !effects.None() {
				return false
			}
			r.plain++
			return true
		}
		Instances.Insert(c.Tx, r.ahead)
	}
	var err error
	r.ahead, err = c.finish(r.ahead, a)
	return err == nil
}

func (e *Engine) commitRun(w *work) {
	priority := priorityOf(w.run.from)
	e.DB.Submit(priority, func(tx *storage.Tx) error {
		c := e.newChange(tx, w.group)
		c.priority = priority
		return c.replay(w)
	}, func(err error) {
		switch {
		case err != nil:
			go e.tryLater(w, err)
		case w.run.overtaken:
			go e.repeat(w)
		default:
			e.end(w)
		}
	})
}

// replay commits a run's answers, unless what they rest on has changed.
func (c *Change) replay(w *work) (err error) {
	r := &w.run
	instance := Get(c.Tx, r.from.ID)
	if instance == nil || !c.engine.isAwaited(instance, w.Call) {
		c.Tx.After(func() { // another process has the call, and may hand it back
			c.engine.mu.Lock()
			defer c.engine.mu.Unlock()
			c.engine.forget(w)
			w.cancel()
		})
		return nil
	}
	if r.overtaken = r.outdated(c.Tx) || instance.Payload != r.from.Payload || r.session != c.engine.DB.Session(); r.overtaken {
		return nil
	}
	if r.plain == len(r.answers) && instance == r.from {
		_, err = c.store(w.version, instance, r.ahead, flow.Effects{})
		return err
	}
	if len(r.answers) > 1 {
		c.replaying = instance.ID
		defer c.endReplay(w.version)
	}
	for _, a := range r.answers {
		if err != nil || !instance.Awaits(a.Call) || instance.Token(a.Token).Step != a.step.ID {
			break
		}
		instance, err = c.finish(instance, a)
	}
	return err
}

func (c *Change) endReplay(version *catalog.Version) {
	instance := Get(c.Tx, c.replaying)
	if c.replaying = 0; instance != nil {
		c.dispatch(version, instance)
	}
}

// tryLater lets whoever waits go with the error, and keeps the answers until they can be committed.
func (e *Engine) tryLater(w *work, err error) {
	e.Logger.Error("a step's result could not be stored", "instance", w.run.from.ID, "error", err)
	w.group.Interrupt(err)
	w.group.Release()
	w.group = new(WorkGroup)
	w.group.Hold()
	if e.pause(w, e.Clock.Now().Add(pauseAfterStoreError)); e.isClosing() || w.ctx.Err() != nil {
		e.end(w)
	} else {
		e.commitRun(w)
	}
}
