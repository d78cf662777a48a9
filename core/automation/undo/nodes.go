package undo

import (
	"log/slog"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/revert"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// A commit ends at whichever of these it reaches first, so that it keeps nobody waiting.
const (
	commitDocuments = 64
	commitBytes     = 512 << 10

	mostWorkers = 4 // more would only wait for the commit loop
)

// locator returns the path of a document, or "" if it has none.
type locator func(r storage.Reader, document uint64) string

// edit is a document's new nodes, and the revision that they were made from.
type edit struct {
	*revert.Reversal
	head     history.Ref
	root     *content.Node
	credited []string // the writers of what comes back
}

// nodePass gives documents their earlier nodes, on several cores.
type nodePass struct {
	*Job
	locate locator

	mu      sync.Mutex
	waiting []*revert.Reversal
	absent  []*revert.Reversal
}

// revertNodes returns the documents that it has found to be deleted.
func (j *Job) revertNodes(plan []*revert.Reversal, locate locator) (absent []*revert.Reversal, err error) {
	pass := &nodePass{Job: j, locate: locate, waiting: plan}
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), mostWorkers, (len(plan)+commitDocuments-1)/commitDocuments) {
		workers.Go(func() (err error) {
			defer fault.Recover(slog.Default(), "an undo", &err)
			for err == nil {
				some, left := pass.take()
				if len(some) == 0 {
					return nil
				}
				err = j.Progress("editing", len(plan)-left-len(some), len(plan))
				for err == nil && len(some) > 0 {
					some, err = pass.advance(some)
				}
			}
			return err
		})
	}
	err = workers.Wait()
	return pass.absent, err
}

func (p *nodePass) take() (some []*revert.Reversal, left int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := min(p.Engine.DB.Piece(commitDocuments), len(p.waiting))
	some, p.waiting = p.waiting[:n:n], p.waiting[n:]
	return some, len(p.waiting)
}

// advance makes one commit. It returns what did not fit, and what others have edited meanwhile.
func (p *nodePass) advance(some []*revert.Reversal) (rest []*revert.Reversal, err error) {
	var edits []edit
	err = p.Engine.DB.View(func(r storage.Reader) error {
		edits, rest = p.prepare(r, some)
		return p.Context.Err()
	})
	if err != nil || len(edits) == 0 {
		return rest, err
	}
	if p.DryRun {
		for _, e := range edits {
			p.report(Outcome{Item: e.Item, Path: e.Path, Effect: Edited})
		}
		return rest, nil
	}
	var outcomes []Outcome
	var outdated []*revert.Reversal
	err = p.commit(func(c *engine.Change) error {
		outcomes, outdated = nil, nil
		for _, e := range edits {
			current, err := p.apply(c, e)
			switch {
			case err != nil && !isConflict(err):
				return err
			case current:
				outcomes = append(outcomes, Outcome{Item: e.Item, Path: e.Path, Effect: Edited, Conflict: err})
			default:
				outdated = append(outdated, e.Reversal)
			}
		}
		return nil
	})
	if err == nil {
		p.report(outcomes...)
	}
	return append(rest, outdated...), err
}

func (p *nodePass) prepare(r storage.Reader, some []*revert.Reversal) (edits []edit, rest []*revert.Reversal) {
	bytes := 0
	for i, v := range some {
		if bytes >= p.Engine.DB.Piece(commitBytes) {
			return edits, some[i:]
		}
		head := p.headOf(r, v)
		if head == nil {
			p.mu.Lock()
			p.absent = append(p.absent, v)
			p.mu.Unlock()
			continue
		}
		history.Prefetch(r, v.Needs())
		root, conflict := v.Nodes(r, head)
		if root != nil && p.DryRun { // which never comes to apply
			conflict = needWrite(p.Editor, p.locate(r, v.Document))
		}
		switch {
		case r.Err() != nil:
			return nil, nil
		case conflict != nil:
			p.report(Outcome{Item: v.Item, Path: v.Path, Conflict: conflict})
		case root != nil:
			edits, bytes = append(edits, edit{v, head.Ref, root, Credits(r, p.Editor, broughtBack(r, v)...)}), bytes+head.Body.Size
		}
	}
	return edits, nil
}

// Credits returns whose unpublished words an editor brings back with some revisions, which may be zero. They stay
// its authors, and so cannot approve it.
func Credits(r storage.Reader, editor engine.Editor, restored ...history.Ref) (names []string) {
	for _, ref := range restored {
		if !ref.IsZero() {
			names = append(names, gate.UnpublishedWriters(r, ref)...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == editor.User.Name })
}

// broughtBack returns the revisions that a reversal takes words from. Of an undo's, it leaves out those from
// after what is live, whose writers count anyway.
func broughtBack(r storage.Reader, v *revert.Reversal) (revisions []history.Ref) {
	if !v.Restore.IsZero() {
		return []history.Ref{v.Restore}
	}
	published := live.RevisionOf(r, v.Document)
	for _, span := range v.Spans {
		if span.Before < published.Number {
			revisions = append(revisions, history.Ref{Document: v.Document, Number: span.Before})
		}
	}
	return revisions
}

func (p *nodePass) headOf(r storage.Reader, v *revert.Reversal) *history.Revision {
	if p.locate(r, v.Document) == "" {
		return nil
	}
	if info := repository.ByNumber(r, v.Document); info != nil {
		return history.Get(r, info.Revision)
	}
	return nil
}

// apply makes an edit if its document is still as it was.
func (p *nodePass) apply(c *engine.Change, e edit) (current bool, err error) {
	path := repository.PathOf(c.Tx, e.Document)
	if path == "" || repository.Stat(c.Tx, path).Revision != e.head {
		return false, nil
	}
	editor := p.editorOf(e.Reversal)
	editor.Credited = e.credited
	writer, err := writerAt(c, editor, path)
	if err != nil {
		return true, err
	}
	return true, c.Tx.Try(func() error { return writer.Replace(path, e.root) })
}
