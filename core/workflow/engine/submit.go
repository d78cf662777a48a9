package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// pauseAfterStoreError is how long work waits after its commit has failed, say on a full disk.
const pauseAfterStoreError = 5 * time.Second

// submission is the proposals for an instance's branches, or for its children, that wait for the commit
// loop together.
type submission struct {
	engine *Engine
	family uint64 // that instance
	group  *WorkGroup
	works  []*work // guarded by Engine.submitting until it is sealed
	sealed bool
}

// submit has a proposal committed, with those of its family that are still waiting for the loop.
func (e *Engine) submit(w *work) {
	root := w.proposal.root
	family := cmp.Or(root.Parent, root.ID)
	s := &submission{engine: e, family: family, group: w.group, works: []*work{w}, sealed: true}
	if root.Parent != 0 || len(root.Tokens) > 1 {
		if joined := s.open(); joined {
			return
		}
	}
	priority := priorityOf(root)
	e.DB.Submit(priority, func(tx *storage.Tx) error { return e.execute(tx, priority, s.group, s.commit) }, s.done)
}

// open lets further proposals join a new submission, unless there is an open one that it can join itself.
func (s *submission) open() (joined bool) {
	e := s.engine
	e.submitting.Lock()
	defer e.submitting.Unlock()
	if earlier := e.submissions[s.family]; earlier != nil && earlier.group == s.group {
		earlier.works = append(earlier.works, s.works...)
		return true
	}
	e.submissions[s.family], s.sealed = s, false
	return false
}

// seal keeps further proposals from joining.
func (s *submission) seal() {
	if s.sealed {
		return
	}
	e := s.engine
	e.submitting.Lock()
	defer e.submitting.Unlock()
	if e.submissions[s.family] == s {
		delete(e.submissions, s.family)
	}
	s.sealed = true
	slices.SortStableFunc(s.works, func(a, b *work) int { return cmp.Compare(a.owner.id, b.owner.id) })
}

func (s *submission) commit(c *Change) error {
	s.seal()
	e := s.engine
	var instance *flow.Instance
	var index flow.TokenIndex
	proposals := make([]*Proposal, 0, 1)
	for _, w := range s.works {
		if instance == nil || instance.ID != w.owner.id {
			instance, index = Get(c.Tx, w.owner.id), nil
		} else if index == nil {
			index = flow.IndexTokens(instance)
		}
		if instance != nil && e.isAwaited(instance, index, w.Call) {
			proposals = append(proposals, &w.proposal)
			continue
		}
		w.proposal.outdated = false
		c.Tx.After(func() { // another process may have the call, and may hand it back
			e.mu.Lock()
			defer e.mu.Unlock()
			e.forget(w)
		})
	}
	if len(proposals) == 0 {
		return nil
	}
	return c.Commit(proposals...)
}

func (s *submission) done(err error) {
	s.seal()
	e := s.engine
	if err != nil {
		e.Logger.Error("a step's result could not be stored", "instance", s.works[0].owner.id, "error", err)
	}
	for _, w := range s.works {
		switch {
		case err != nil:
			go e.submitLater(w, err)
		case w.proposal.outdated:
			go e.repeat(w)
		default:
			e.end(w)
		}
	}
}

// submitLater lets whoever waits go with the error, and keeps the proposal until it can be committed.
func (e *Engine) submitLater(w *work, err error) {
	waiting, nobody := w.group, new(WorkGroup)
	nobody.Hold()
	e.mu.Lock()
	w.group = nobody
	e.mu.Unlock()
	waiting.Interrupt(err)
	waiting.Release()
	e.sleep(w.ctx, e.Clock.Now().Add(pauseAfterStoreError))
	if e.isClosing() || w.ctx.Err() != nil {
		e.end(w)
	} else {
		e.submit(w)
	}
}
