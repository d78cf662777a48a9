package engine

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// preview makes a proposal's moves on its draft, with the code that the commit will make them with, to
// learn which call comes next.
//
// All the branches of an instance that wait for a call get theirs before the instance moves on. Each
// sees the edits and variables of those before it.
type preview struct {
	*Proposal
	change *Change

	round     round            // the open move, so far
	before    *flow.Instance   // its instance, when the round began
	seen      int              // how many of its outcomes the round has had
	instance  *flow.Instance   // whose branches are being called, as it was when they began
	position  int              // of the token whose call was last handed out
	variables data.Map         // the instance's, with those that the open move has set
	unvisited []*flow.Instance // the rest of the lineage, whose calls come before this instance's next
	ended     []uint64         // see Change.ended
	deadline  time.Time        // the earliest in the lineage, or zero
}

func (e *Engine) newPreview(p *Proposal) *preview {
	c := e.newDraftChange(p.view.tx())
	v := &preview{Proposal: p, change: c}
	c.version, c.ended = p.version, &v.ended
	return v
}

// nextCall returns a token that waits for a call or, failing that, for a retry. It returns none once the
// instances have ended, failed or come to wait for something else.
func (v *preview) nextCall() (*flow.Instance, *flow.Token, error) {
	if open := v.openMove(); open != nil {
		if v.catchUp(open) && v.findToken(flow.ForCall) {
			return v.handOut()
		}
		if err := v.closeMove(); err != nil {
			return nil, nil, err
		}
	}
	for v.deadline.IsZero() && len(v.unvisited) > 0 { // a deadline may have gone with the last move
		instance := Get(v.change.Tx, v.unvisited[0].ID)
		v.unvisited = v.unvisited[1:]
		if v.visit(instance, flow.ForCall) {
			return v.handOut()
		}
	}
	if err := v.reportEnded(); err != nil {
		return nil, nil, err
	}
	v.lineage = Lineage(v.change.Tx, v.root.ID)
	v.deadline = nextDeadline(v.lineage)
	for _, wait := range [...]flow.Wait{flow.ForCall, flow.ForRetry} {
		for i, instance := range v.lineage {
			if v.visit(instance, wait) {
				v.unvisited = v.lineage[i+1:]
				return v.handOut()
			}
		}
	}
	return nil, nil, v.change.Tx.Err()
}

// visit turns to an instance, and reports whether it has a token that waits in some way.
func (v *preview) visit(instance *flow.Instance, wait flow.Wait) bool {
	v.instance, v.position, v.variables = instance, 0, nil
	return instance.State == flow.Running && v.findToken(wait)
}

func (v *preview) reportEnded() error {
	// The parent of a transient root is outside the proposal, and hears at the end of the commit.
	v.ended = slices.DeleteFunc(v.ended, func(id uint64) bool { return id == v.root.ID })
	if len(v.ended) == 0 {
		return nil
	}
	v.moves = append(v.moves, move{at: v.change.Now})
	return v.change.reportEnded(v.change.Now)
}

func (v *preview) findToken(wait flow.Wait) bool {
	for ; v.position < len(v.instance.Tokens); v.position++ {
		if v.instance.Tokens[v.position].Wait == wait {
			return true
		}
	}
	return false
}

func (v *preview) handOut() (*flow.Instance, *flow.Token, error) {
	instance := v.instance
	if v.variables != nil {
		instance = new(*instance)
		instance.Variables = v.variables
	}
	return instance, &instance.Tokens[v.position], nil
}

// catchUp carries out the open move's latest outcome, and reports whether a further branch may join the move.
func (v *preview) catchUp(open *move) bool {
	if v.seen == len(open.outcomes) { // the last call was not made after all
		return true
	}
	o := v.carryOutLatest(open)
	if v.instance == nil || Get(v.change.Tx, open.instance) != v.instance {
		return false
	}
	token := &v.instance.Tokens[v.position]
	v.position++
	if o.result.Terminate || o.step.Kind == model.Goto || o.step.OnError != nil || !token.Deadline.IsZero() {
		return false // it may cancel the other branches, or its deadline may seem to
	}
	if v.change.failureOf(o) == nil && len(o.result.Variables) > 0 && v.findToken(flow.ForCall) {
		if v.variables == nil {
			v.variables = v.instance.Variables
		}
		v.variables = v.variables.With(o.result.Variables)
	}
	return true
}

// carryOutLatest has the draft show the effects of the open move's latest outcome.
func (v *preview) carryOutLatest(open *move) *outcome {
	v.change.Now = v.change.engine.now()
	if v.seen == 0 {
		v.round, v.before = v.change.newRound(open.instance), Get(v.change.Tx, open.instance)
	}
	o := open.outcomes[v.seen]
	v.seen++
	v.round.add(o)
	return o
}

// closeMove lets the instance of the open move, if there is one, move on.
func (v *preview) closeMove() error {
	open := v.openMove()
	if open == nil {
		return nil
	}
	v.catchUp(open)
	c := v.change
	open.at, v.seen = c.Now, 0
	untouched, followUps := !v.round.altered && Get(c.Tx, open.instance) == v.before, c.followUps
	if err := v.round.close(open.at); err != nil {
		return err
	}
	after := Get(c.Tx, open.instance)
	if untouched && c.followUps == followUps && len(c.refusals) == 0 && after.Archived == v.before.Archived {
		open.from, open.to = v.before, after
		if len(v.moves) == 1 && open.instance == v.root.ID {
			open.from = v.root // of which the draft may hold a fork
		}
	}
	for o, why := range c.refusals { // later moves rest on these, so the commit must not judge anew
		o.err = why
	}
	clear(c.refusals)
	return nil
}

// applyToAll has an event happen to every instance of the lineage, as a move of the proposal.
func (v *preview) applyToAll(event flow.Event, at time.Time) error {
	if err := v.closeMove(); err != nil {
		return err
	}
	if err := v.reportEnded(); err != nil {
		return err
	}
	v.unvisited = nil
	for _, instance := range Lineage(v.change.Tx, v.root.ID) {
		v.moves = append(v.moves, move{instance: instance.ID, event: event, at: at})
		if err := v.change.applyAt(at, instance.ID, event); err != nil {
			return err
		}
	}
	return nil
}

// nextDeadline includes those of the splits and containers that a step is in.
func nextDeadline(lineage []*flow.Instance) (next time.Time) {
	for _, instance := range lineage {
		for t := range instance.Tokens {
			token := &instance.Tokens[t]
			if token.Wait != flow.ForRepair && !token.Deadline.IsZero() && (next.IsZero() || token.Deadline.Before(next)) {
				next = token.Deadline
			}
		}
	}
	return next
}
