package engine

import (
	"errors"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// round finishes calls of one instance together. Each outcome's effects are carried out as it is
// added; the instance takes all of them in one event at the end. So an `and` of thousands of branches
// is copied and stored once for each round, and not once for each branch.
type round struct {
	change   *Change
	instance uint64

	start    storage.Savepoint
	index    flow.TokenIndex
	outcomes []*outcome
	events   flow.Batch
	altered  bool // some outcome was not a success that was taken just as it came
}

func (c *Change) newRound(instance uint64) round { return round{change: c, instance: instance} }

func (r *round) isEmpty() bool { return len(r.outcomes) == 0 }

// add passes over the outcomes that the instance no longer waits for.
func (r *round) add(outcomes ...*outcome) {
	for _, o := range outcomes {
		event := r.carryOut(o)
		if event != nil {
			r.events = append(r.events, event)
		}
		returned, _ := event.(flow.Returned)
		r.altered = r.altered || returned.Result != &o.result
	}
}

func (r *round) carryOut(o *outcome) flow.Event {
	c := r.change
	instance := Get(c.Tx, r.instance)
	if instance == nil || errors.Is(c.failureOf(o), errDropped) {
		return nil
	}
	if r.isEmpty() {
		r.start = c.Tx.Savepoint()
	} else if r.index == nil {
		r.index = flow.IndexTokens(instance)
	}
	if token := r.index.Awaiting(instance, o.Call); token == nil || token.Step != o.step.ID {
		return nil
	}
	r.outcomes = append(r.outcomes, o)
	return c.carryOut(instance, o)
}

// close moves the instance on, and leaves the round empty. If the instance cannot take the outcomes
// together, say because one ends it or names an unknown route, they are taken back and tried in halves.
func (r *round) close(at time.Time) error {
	c, done := r.change, *r
	*r = c.newRound(r.instance)
	if len(done.events) == 0 {
		return nil
	}
	err := c.try(func() error { return c.applyAt(at, done.instance, done.events) })
	if err == nil {
		return nil
	}
	c.Tx.RollBack(done.start)
	if len(done.outcomes) == 1 {
		c.refuse(done.outcomes[0], err)
		return c.applyAt(at, done.instance, c.errored(done.outcomes[0]))
	}
	half := len(done.outcomes) / 2
	r.add(done.outcomes[:half]...)
	if err := r.close(at); err != nil {
		return err
	}
	r.add(done.outcomes[half:]...)
	return r.close(at)
}

// try runs part of a change, and takes it back if it fails or panics.
func (c *Change) try(part func() error) error {
	return c.Tx.Try(func() (err error) {
		defer fault.Recover(c.engine.Logger, "a step's result", &err)
		return part()
	})
}
