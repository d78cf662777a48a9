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
	// IsLonePage reports whether the document at a path is a page that holds no other. A source that
	// would have to read the document may answer false.
	IsLonePage(path string) bool
	// List returns the first limit documents, starting at a path.
	List(from string, limit int) ([]Listed, error)
	// PathsOf returns the paths of those documents that exist, in any order.
	PathsOf(documents Set) ([]string, error)
	// Postings returns the documents that have, or have had, any of the Terms from one up to, and
	// without, another.
	Postings(from, to string) (Set, error)
	// Unindexed returns the documents that Postings may miss.
	Unindexed() (Set, error)
}

// Listed is a document's path and number.
type Listed struct {
	Path   string
	Number uint64
}

// What reading costs, where testing one condition on one node costs 1.
const (
	DocumentCost = 100
	seekCost     = 100
	keyCost      = 5
	runsPerCost  = 16
)

// A join asks the same again for each row, so a Reader remembers some answers.
const (
	cachedDocuments = 64
	cachedRuns      = 1 << 20
)

// ErrTooCostly ends a query that has used up its budget.
var ErrTooCostly = fault.Invalid.New("the query costs too much; narrow it by path, type or an exact value")

// Reader reads a Source for one query. After a failure, a cancellation or the end of its budget it
// finds nothing more, and Err says why.
type Reader struct {
	ctx       context.Context
	source    Source
	budget    int64
	sets      map[terms]Set
	runs      int  // in sets
	pending   *Set // the source's Unindexed, once read
	documents map[string]*content.Node
	err       error
}

// NewReader returns a Reader that may spend that budget.
func NewReader(ctx context.Context, source Source, budget int64) *Reader {
	return &Reader{ctx: ctx, source: source, budget: budget, sets: map[terms]Set{}, documents: map[string]*content.Node{}}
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

// IsLonePage reports whether a document is known, without reading it, to be a page that holds no other.
func (r *Reader) IsLonePage(path string) bool { return r.Spend(keyCost) && r.source.IsLonePage(path) }

// charge pays for a read, and reports whether its result may be used.
func (r *Reader) charge(cost int, err error) bool {
	if err != nil {
		r.err = errors.Join(r.err, err)
	}
	return r.Spend(seekCost + cost)
}

func (r *Reader) list(from string, limit int) []Listed {
	listed, err := r.source.List(from, limit)
	if !r.charge(keyCost*len(listed), err) {
		return nil
	}
	return listed
}

func (r *Reader) pathsOf(documents Set) []string {
	if !r.charge(resolveCost*keyCost*documents.Len(), nil) {
		return nil
	}
	paths, err := r.source.PathsOf(documents)
	if !r.charge(0, err) {
		return nil
	}
	return paths
}

func (r *Reader) postings(t terms) Set {
	set, cached := r.sets[t]
	if cached || r.err != nil {
		r.Spend(1 + len(set)/runsPerCost)
		return set
	}
	r.unindexed() // first, since a document leaves it only when its postings are there
	set, err := r.source.Postings(t.from, t.to)
	if !r.charge(len(set), err) {
		return nil
	}
	if r.runs > cachedRuns {
		r.sets, r.runs = map[terms]Set{}, 0
	}
	r.sets[t] = set
	r.runs += len(set) + 8 // and the room that the entry takes
	return set
}

func (r *Reader) unindexed() Set {
	if r.pending == nil {
		set, err := r.source.Unindexed()
		r.charge(len(set), err)
		r.pending = &set
	}
	return *r.pending
}
