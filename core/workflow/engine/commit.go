package engine

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
)

// Commit is the one way in which steps take effect. It checks that what a proposal rests on is
// unchanged, and makes its moves again on the real instance: so each result meets the approvals,
// rights and content of this moment. A result that is refused fails its step. A proposal that rests
// on something old is left out, and marked as Outdated.
//
// Proposals for branches or children of one stored instance may be committed together. It then moves
// on once for all of them.
func (c *Change) Commit(proposals ...*Proposal) (err error) {
	defer fault.Recover(c.engine.Logger, "a commit", &err)
	c.ended = new([]uint64)
	defer func() { c.ended = nil }()
	if isEphemeral(proposals[0].root.ID) {
		return c.commitEphemeral(proposals[0])
	}
	return c.replayAll(proposals)
}

func (c *Change) replayAll(proposals []*Proposal) error {
	shared := c.newRound(proposals[0].root.ID)
	for _, p := range proposals {
		if p.root.ID != shared.instance {
			if err := shared.close(c.Now); err != nil {
				return err
			}
			shared = c.newRound(p.root.ID)
		}
		if err := c.replay(p, &shared); err != nil {
			return err
		}
	}
	if err := shared.close(c.Now); err != nil {
		return err
	}
	if err := c.reportEnded(c.Now); err != nil {
		return err
	}
	c.ended = nil // what the gate's news causes is reported at once
	return c.trackMoved()
}

// commitEphemeral keeps the instances in the transaction only while their moves are made.
func (c *Change) commitEphemeral(p *Proposal) error {
	start := c.Tx.Savepoint()
	c.origin = 0 // each payload is an outside change of its own to the launchers
	c.insertEphemeral(p.root)
	for _, child := range p.others {
		c.insertEphemeral(child)
	}
	if err := c.replayAll([]*Proposal{p}); err != nil {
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
	if p.view.draft != nil && slices.ContainsFunc(p.moves, move.hasEffects) {
		repository.PassOn(p.view.tx(), c.Tx)
	}
	for moves := p.moves; len(moves) > 0; {
		if moves[0].at.IsZero() { // only the last can be
			shared.add(moves[0].outcomes...)
			break
		}
		if err := shared.close(c.Now); err != nil {
			return err
		}
		made, err := c.makeMoves(moves)
		if err != nil {
			return err
		}
		moves = moves[made:]
	}
	return nil
}

// makeMoves makes the first of some previewed moves, and with it those that need no more than to be
// passed through. It returns how many it has made.
func (c *Change) makeMoves(moves []move) (made int, err error) {
	first := &moves[0]
	if first.instance == 0 {
		return 1, c.reportEnded(first.at)
	}
	if first.event != nil {
		if Get(c.Tx, first.instance) == nil { // a child that an earlier refusal has kept from starting
			return 1, nil
		}
		return 1, c.applyAt(first.at, first.instance, first.event)
	}
	r := c.newRound(first.instance)
	r.add(first.outcomes...)
	if first.to == nil {
		return 1, r.close(first.at)
	}
	if !r.altered && Get(c.Tx, first.instance) == first.from {
		made = 1
		for made < len(moves) && moves[made].from == moves[made-1].to && !moves[made].hasEffects() {
			made++
		}
		if c.try(func() error { return c.skipTo(first.from, moves[made-1].to) }) == nil {
			return made, nil
		}
	}
	for i := range moves { // these states share the history that is about to be written anew
		moves[i].from, moves[i].to = nil, nil
	}
	return 1, r.close(first.at)
}

func (c *Change) skipTo(from, to *flow.Instance) error {
	version, err := c.versionOf(from)
	if err == nil {
		_, err = c.store(version, from, to, flow.Effects{})
	}
	return err
}

// applyAt is Apply at the time of a previewed move, so that the same timeouts fire as did then.
func (c *Change) applyAt(at time.Time, id uint64, event flow.Event) error {
	defer func(now time.Time) { c.Now = now }(c.Now)
	c.Now = at
	_, err := c.Apply(id, event)
	return err
}
