package engine

import (
	"context"
	"sync"

	"github.com/wftui/wftui/core/site/content"
)

// turns has outdated calls that edit one document repeated one at a time. Repeated all at once, one
// would win each round, and a run over a page's components would take a time that grows with their square.
type turns struct {
	mu     sync.Mutex
	queues map[string]*queue // by document
}

type queue struct {
	seat    chan struct{}
	members int
}

// take waits for the turn at a document, or until ctx ends. Either way, the caller must then call pass.
func (t *turns) take(ctx context.Context, document string) (pass func()) {
	if document == "" {
		return func() {}
	}
	q := t.join(document)
	select {
	case q.seat <- struct{}{}:
		return func() {
			<-q.seat
			t.leave(document)
		}
	case <-ctx.Done():
		return func() { t.leave(document) }
	}
}

func (t *turns) join(document string) *queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.queues[document] == nil {
		t.queues[document] = &queue{seat: make(chan struct{}, 1)}
	}
	t.queues[document].members++
	return t.queues[document]
}

func (t *turns) leave(document string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.queues[document].members--; t.queues[document].members == 0 {
		delete(t.queues, document)
	}
}

// editedDocument returns the first document that the answers edit, or "".
func editedDocument(answers []*answer) string {
	for _, a := range answers {
		if len(a.result.Edits) > 0 {
			document, _ := content.Split(a.result.Edits[0].Path)
			return document
		}
	}
	return ""
}

// repeat has an outdated run's calls made again, in turn.
func (e *Engine) repeat(w *work) {
	if w.passTurn == nil {
		w.passTurn = e.turns.take(w.ctx, editedDocument(w.run.answers))
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	key := poolFor(w.version, w.run.from.Token(w.Token))
	w.run = run{}
	e.enqueue(key, w)
}

// AwaitTurn returns once an outdated performance should be repeated. Call pass when that has committed.
func (e *Engine) AwaitTurn(ctx context.Context, p *Performance) (pass func()) {
	answers := make([]*answer, len(p.effects))
	for i, done := range p.effects {
		answers[i] = done.answer
	}
	return e.turns.take(ctx, editedDocument(answers))
}
