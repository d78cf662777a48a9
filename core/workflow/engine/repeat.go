package engine

import (
	"context"
	"sync"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
)

// documentLocks has outdated proposals that edit one document made again one at a time. Made all at
// once, only one would commit each time, and a bulk run over a page's components would take a time
// that grows with their square.
type documentLocks struct {
	mu    sync.Mutex
	locks map[string]*documentLock
}

type documentLock struct {
	held  chan struct{}
	users int // that hold it or wait for it
}

// lock waits for a document's lock, or until ctx ends. Either way, the caller must then call unlock.
func (l *documentLocks) lock(ctx context.Context, document string) (unlock func()) {
	if document == "" {
		return func() {}
	}
	lock := l.join(document)
	select {
	case lock.held <- struct{}{}:
		return func() {
			<-lock.held
			l.leave(document)
		}
	case <-ctx.Done():
		return func() { l.leave(document) }
	}
}

func (l *documentLocks) join(document string) *documentLock {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.locks == nil {
		l.locks = map[string]*documentLock{}
	}
	if l.locks[document] == nil {
		l.locks[document] = &documentLock{held: make(chan struct{}, 1)}
	}
	l.locks[document].users++
	return l.locks[document]
}

func (l *documentLocks) leave(document string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.locks[document].users--
	if l.locks[document].users == 0 {
		delete(l.locks, document)
	}
}

// AwaitRepeat returns once an outdated proposal should be made again. Call unlock when the new one
// has been committed.
func (e *Engine) AwaitRepeat(ctx context.Context, p *Proposal) (unlock func()) {
	return e.repeats.lock(ctx, p.editedDocument())
}

// editedDocument returns the first document that the proposal edits, or "".
func (p *Proposal) editedDocument() string {
	for _, m := range p.moves {
		for _, o := range m.outcomes {
			if len(o.result.Edits) > 0 {
				document, _ := content.Split(o.result.Edits[0].Path)
				return document
			}
		}
	}
	return ""
}

// repetition is what work has while it holds a document's lock.
type repetition struct {
	document string
	unlock   func()

	// The other branches of its instance that wait for the same lock. Their calls join its proposal
	// for a while, so that a wide `and` whose branches all edit one page is not stored once for each.
	siblings []*work
	until    time.Time
	index    flow.TokenIndex // of the proposal's root
}

// repeat queues a stored instance's call again, after its proposal was found outdated.
func (e *Engine) repeat(w *work) {
	if w.repeat == nil {
		document := w.proposal.editedDocument()
		e.mu.Lock()
		w.waitingFor = document
		e.mu.Unlock()
		w.repeat = &repetition{document: document, unlock: e.repeats.lock(w.ctx, document)}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	w.waitingFor = ""
	e.enqueue(w)
}

// gather finds the siblings for a proposal that begins now. The caller holds Engine.mu.
func (r *repetition) gather(w *work) {
	const longest = 20 * time.Millisecond
	r.siblings, r.until = nil, time.Now().Add(longest)
	for _, other := range w.owner.works {
		if other.waitingFor != "" && other.waitingFor == r.document && other.key == w.key {
			r.siblings = append(r.siblings, other)
		}
	}
	r.index = w.owner.index
}

// nextSibling returns the call of another branch, which sees the edits of those before it.
func (w *work) nextSibling(p *Proposal) invocation {
	r, open := w.repeat, p.openMove()
	w.startPreview(p)
	if p.preview.seen < len(open.outcomes) {
		last := p.preview.carryOutLatest(open)
		if last.result.Terminate || time.Now().After(r.until) {
			return invocation{}
		}
	}
	sibling := r.siblings[0]
	r.siblings = r.siblings[1:]
	return invocation{sibling.ctx, w.version, p.root, r.index.Token(p.root, sibling.Token)}
}
