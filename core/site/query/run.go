package query

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/core/site/query/plan"
)

// DefaultBudget is the work that a query may do, counted in documents read.
const DefaultBudget = 20_000_000

// MaxHeld is how many results a query may hold in memory to sort them or to drop repeats.
const MaxHeld = 5_000_000

var (
	// ErrTooCostly ends a query that has used up its budget.
	ErrTooCostly = index.ErrTooCostly

	errTooMany = fault.Invalid.New("a query that sorts, joins or unites can have at most %d results", MaxHeld)
)

// Options say for whom a query runs, and how far.
type Options struct {
	// Readable hides nodes as if they did not exist. Nil hides none.
	Readable func(path string) bool
	// Limit ends the results early, as the query's own limit does. Zero is none.
	Limit int
	// Budget replaces DefaultBudget. Index entries and conditions count as fractions of a document.
	Budget int
}

// Row is one result, with the values that the query asks for.
type Row struct {
	Path    string   // empty where an outer join found no node
	Columns []string // a list's items are joined by commas; an absent value is empty
}

// Paths yields the selected nodes, each once. Without an order of their own they come by the path of
// their document, and nothing is held in memory unless the query joins or unites. An error comes last.
func (q *Query) Paths(ctx context.Context, source index.Source, options Options) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if err := run(ctx, source, q.statement, options, false, func(r Row) bool { return yield(r.Path, nil) }); err != nil {
			yield("", err)
		}
	}
}

// Count returns how many Paths there are. With an error, it is how many had been found by then.
func (q *Query) Count(ctx context.Context, source index.Source, options Options) (int, error) {
	unordered, count := q.statement, 0
	unordered.Order = nil
	err := run(ctx, source, unordered, options, false, func(Row) bool {
		count++
		return true
	})
	return count, err
}

// Rows is like Paths, but yields each row of a join or a UNION ALL, with its columns.
func (q *Query) Rows(ctx context.Context, source index.Source, options Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for _, selected := range q.statement.Selects {
			if i := slices.IndexFunc(selected.Columns, func(c plan.Column) bool { return c.Operand.Attribute == plan.Computed }); i >= 0 {
				yield(Row{}, fault.Invalid.New("the column %s is not supported", selected.Columns[i].Operand))
				return
			}
		}
		if err := run(ctx, source, q.statement, options, true, func(r Row) bool { return yield(r, nil) }); err != nil {
			yield(Row{}, err)
		}
	}
}

// run yields a statement's results. It returns no error once yield has declined more.
func run(ctx context.Context, source index.Source, statement plan.Statement, options Options, withColumns bool, yield func(Row) bool) error {
	limit := cmp.Or(options.Limit, math.MaxInt32)
	if statement.Limit != plan.NoLimit {
		limit = min(limit, statement.Limit)
	}
	if limit <= 0 {
		return nil
	}
	e := execution{tree: newTree(ctx, source, options), statement: statement, withColumns: withColumns}
	results, end := e.results, statement.Offset+limit
	if len(statement.Order) > 0 {
		results = slices.Values(e.sorted(end))
	}
	position := 0
	for r := range results {
		if position++; position > statement.Offset && (!yield(r.Row) || position == end) {
			return nil
		}
	}
	return cmp.Or(e.err, e.Err())
}

func newTree(ctx context.Context, source index.Source, options Options) *tree {
	budget := int64(cmp.Or(options.Budget, DefaultBudget)) * index.DocumentCost
	t := &tree{Reader: index.NewReader(ctx, source, budget), readable: options.Readable, likenesses: map[string]map[string]bool{}}
	if t.readable == nil {
		t.readable = func(string) bool { return true }
	}
	return t
}
