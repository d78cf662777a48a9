package index

import (
	"context"
	"errors"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Source is stored content, as of one moment. Order is that of bytes.
type Source interface {
	// Document returns the document at a path, or nil.
	Document(path string) (*content.Node, error)
	// Paths returns the first limit paths of documents, starting at from.
	Paths(from string, limit int) ([]string, error)
	// Postings returns the first limit keys from one key up to, and without, another.
	// A key is one of a document's Terms, a zero byte, and its path.
	Postings(from, to string, limit int) ([]string, error)
}

// What reading costs, where testing one condition on one node costs 1.
const (
	DocumentCost = 100
	seekCost     = 100
	keyCost      = 5
)

const cachedDocuments = 64

// ErrTooCostly ends a query that has used up its budget.
var ErrTooCostly = fault.Invalid.New("the query costs too much; narrow it by path, type or an exact value")

// Reader reads a Source for one query. After a failure, a cancellation or the end of its budget it
// finds nothing more, and Err says why.
type Reader struct {
	ctx       context.Context
	source    Source
	budget    int64
	gathered  int // paths that ranges hold
	documents map[string]*content.Node
	err       error
}

// NewReader returns a Reader that may spend that budget.
func NewReader(ctx context.Context, source Source, budget int64) *Reader {
	return &Reader{ctx: ctx, source: source, budget: budget, documents: map[string]*content.Node{}}
}

// Err returns why the reader has stopped, or nil.
func (r *Reader) Err() error { return r.err }

// Spend charges for work, and reports whether the query may go on.
func (r *Reader) Spend(cost int) bool {
	if r.budget -= int64(cost); r.err == nil && r.budget < 0 {
		r.err = ErrTooCostly
	}
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	return r.err == nil
}

// Node returns the node at a path, or nil. Its children are only those within its document.
func (r *Reader) Node(path string) *content.Node {
	path, inner := content.Split(path)
	document, cached := r.documents[path]
	if !cached && r.Spend(DocumentCost) {
		if len(r.documents) == cachedDocuments {
			clear(r.documents)
		}
		document, r.err = r.source.Document(path)
		r.documents[path] = document
	}
	return document.Find(inner)
}

// keys charges for a read of paths or postings.
func (r *Reader) keys(keys []string, err error) []string {
	if err != nil {
		r.err = errors.Join(r.err, err)
	}
	if !r.Spend(seekCost + keyCost*len(keys)) {
		return nil
	}
	return keys
}
