package engine

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Proposal is how far an instance has advanced without being stored: the moves that it has made, and
// the content that they rest on. Change.Commit checks the content, and then makes the moves for good.
type Proposal struct {
	version *catalog.Version
	root    *flow.Instance   // before the first move
	others  []*flow.Instance // the children that an ephemeral root waited for then
	moves   []move

	view    view
	session uint64 // of the store, when the proposal began
	calls   callSettings
	preview *preview // nil until a policy asks what the moves lead to

	outdated bool
	lineage  []*flow.Instance
}

// move is one change of an instance: the outcomes of calls for one or more of its branches, or an event.
// In a move without an instance, parents hear of the children that have ended.
type move struct {
	instance uint64
	outcomes []*outcome
	event    flow.Event
	at       time.Time // when it was previewed; zero while further outcomes may join it

	// The instance before and after, if the preview changed nothing else about it. The state machine
	// is pure, so a commit that finds the same instance and accepts the same results can take the same state.
	from, to *flow.Instance
}

func (m move) hasEffects() bool { return slices.ContainsFunc(m.outcomes, (*outcome).hasEffects) }

func (e *Engine) newProposal(version *catalog.Version, calls callSettings) Proposal {
	return Proposal{version: version, view: view{db: e.DB, cache: e.documents, priority: calls.priority}, session: e.DB.Session(), calls: calls}
}

// Outdated reports whether Commit has left the proposal out, because what it rests on has changed.
// The instance must then advance again.
func (p *Proposal) Outdated() bool { return p.outdated }

// Lineage returns an ephemeral instance and the children that it waits for: as Commit has left them,
// or before that, as the proposal expects them to be.
func (p *Proposal) Lineage() []*flow.Instance { return p.lineage }

// Draft returns the store as the proposal would leave it.
func (p *Proposal) Draft() *storage.Tx { return p.view.tx() }

// shed drops what only advancing needs. Thousands of proposals may wait for the commit loop, and their
// drafts would be most of what the garbage collector has to go through.
func (p *Proposal) shed() {
	p.preview = nil
	if p.view.draft != nil {
		p.view.draft.DropRecords()
	}
}

// add records how a call has ended.
func (p *Proposal) add(instance uint64, o *outcome) {
	if last := p.lastOutcome(); last != nil {
		last.next = o
	}
	if p.openMove() == nil {
		if len(p.moves) == 1 { // there are likely to be several more
			p.moves = slices.Grow(p.moves, 4)
		}
		p.moves = append(p.moves, move{instance: instance})
	}
	open := p.openMove()
	open.outcomes = append(open.outcomes, o)
}

// openMove returns the last move if it has not been previewed, and otherwise nil.
func (p *Proposal) openMove() *move {
	if n := len(p.moves); n > 0 && p.moves[n-1].at.IsZero() {
		return &p.moves[n-1]
	}
	return nil
}

func (p *Proposal) lastOutcome() *outcome {
	for _, m := range slices.Backward(p.moves) {
		if len(m.outcomes) > 0 {
			return m.outcomes[len(m.outcomes)-1]
		}
	}
	return nil
}
