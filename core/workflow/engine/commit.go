package engine

import (
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
)

// Commit is the one way in which steps take effect. It checks that what a proposal rests on is
// unchanged, and makes its moves again on the real instance: so each result meets the approvals,
// rights and content of this moment. A result that is refused fails its step. A proposal that rests
// on something old is left out, and marked as Outdated.
//
// Several proposals must be for branches of the same stored instance, which then moves on once for all.
func (c *Change) Commit(proposals ...*Proposal) (err error) {
	defer fault.Recover(c.engine.Logger, "a commit", &err)
	root := proposals[0].root
	if isEphemeral(root.ID) {
		return c.commitEphemeral(proposals[0])
	}
	shared := c.newRound(root.ID)
	for _, p := range proposals {
		if err := c.replay(p, &shared); err != nil {
			return err
		}
	}
	return shared.close(c.Now)
}

// commitEphemeral keeps the instances in the transaction only while their moves are made.
func (c *Change) commitEphemeral(p *Proposal) error {
	start := c.Tx.Savepoint()
	c.origin = 0 // each payload is an outside change of its own to the launchers
	c.insertEphemeral(p.root)
	for _, child := range p.others {
		c.insertEphemeral(child)
	}
	if err := c.replay(p, new(c.newRound(p.root.ID))); err != nil {
		return err
	}
	p.lineage = Lineage(c.Tx, p.root.ID)
	if p.outdated || stoppedShort(p.lineage) {
		p.outdated, c.ephemerals = true, 0
		c.Tx.RollBack(start)
		return nil
	}
	for ; c.ephemerals > 0; c.ephemerals-- {
		Instances.Delete(c.Tx, Key(firstEphemeral+c.ephemerals))
	}
	return nil
}

// stoppedShort reports whether the moves have left calls to make, though nothing has failed. They then
// took another way than in the preview, as when a child's model has been replaced.
func stoppedShort(lineage []*flow.Instance) (short bool) {
	for _, instance := range lineage {
		if instance.First(flow.ForRepair) != nil {
			return false
		}
		short = short || instance.State == flow.Running && instance.First(flow.ForCall) != nil
	}
	return short
}

// replay makes a proposal's moves. One that was not previewed is left open in the shared round.
func (c *Change) replay(p *Proposal, shared *round) error {
	stored := Get(c.Tx, p.root.ID)
	if stored == nil {
		return nil
	}
	p.outdated = stored.Payload != p.root.Payload || p.session != c.engine.DB.Session() || p.view.changed(c.Tx)
	if p.outdated {
		return nil
	}
	c.version = p.version
	moves := p.moves
	if p.shortcut != nil && stored == p.root && shared.isEmpty() {
		moves = moves[p.shortcutMoves:]
		if _, err := c.store(p.version, stored, p.shortcut, flow.Effects{}); err != nil {
			return err
		}
	}
	for _, m := range moves {
		if m.at.IsZero() {
			shared.add(m.outcomes...)
			continue
		}
		if err := shared.close(c.Now); err != nil {
			return err
		}
		if err := c.makeMove(m); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) makeMove(m move) error {
	if m.event == nil {
		r := c.newRound(m.instance)
		r.add(m.outcomes...)
		return r.close(m.at)
	}
	if Get(c.Tx, m.instance) == nil { // a child that an earlier refusal has kept from starting
		return nil
	}
	return c.applyAt(m.at, m.instance, m.event)
}

// applyAt is Apply at the time of a previewed move, so that the same timeouts fire as did then.
func (c *Change) applyAt(at time.Time, id uint64, event flow.Event) error {
	defer func(now time.Time) { c.Now = now }(c.Now)
	c.Now = at
	_, err := c.Apply(id, event)
	return err
}
