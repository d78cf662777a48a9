package query

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/plan"
)

// execution is one run of a statement.
type execution struct {
	*tree
	statement   plan.Statement
	withColumns bool
	err         error
}

type result struct {
	Row
	keys []sortKey
}

// results yields the rows of all selects, as they are found.
func (e *execution) results(yield func(result) bool) {
	selects := e.statement.Selects
	mayRepeat := len(selects) > 1 || len(selects[0].Selectors) > 1
	if e.withColumns {
		mayRepeat = e.statement.Distinct
	}
	seen := map[[16]byte]struct{}{} // hashes, which are shorter than paths
	for _, selected := range selects {
		all := stages(selected)
		if len(all) == 1 && len(e.statement.Order) == 0 && (!e.withColumns || len(selected.Columns) == 0) {
			all[0].pagesOnly = needsPage(all[0].match) && !looksInside(all[0].match)
		}
		more := e.join(all, row{}, func(r row) bool {
			found := e.project(selected, r)
			if mayRepeat {
				identity := found.identity()
				if _, repeated := seen[identity]; repeated || found.Path == "" && !e.withColumns {
					return true
				}
				seen[identity] = struct{}{}
			}
			return e.canHold(len(seen)) && e.Err() == nil && yield(found)
		})
		if !more {
			return
		}
	}
}

func (e *execution) canHold(results int) bool {
	if results > MaxHeld {
		e.err = errTooMany
	}
	return e.err == nil
}

func (r Row) identity() [16]byte {
	text := r.Path
	if r.Columns != nil {
		text = strings.Join(r.Columns, "\x00")
	}
	sum := sha256.Sum256([]byte(text))
	return [16]byte(sum[:])
}

func (e *execution) project(selected plan.Select, r row) result {
	value := func(c plan.Column) content.Value {
		n, named := r[c.Selector]
		if !named {
			n = r[selected.Result]
		}
		return e.firstValue(n, c.Operand)
	}
	found := result{Row: Row{Path: r[selected.Result].path}}
	for _, order := range e.statement.Order {
		found.keys = append(found.keys, newSortKey(value(order.Column)))
	}
	if !e.withColumns {
		return found
	}
	for _, column := range selected.Columns {
		found.Columns = append(found.Columns, strings.Clone(strings.Join(value(column).Items, ",")))
	}
	if len(selected.Columns) == 0 {
		found.Columns = []string{found.Path}
	}
	return found
}

// sorted returns the first n results in the statement's order, and holds at most twice as many.
func (e *execution) sorted(n int) []result {
	var best []result
	trim := func() {
		slices.SortFunc(best, e.compare)
		best = best[:min(n, len(best))]
	}
	for r := range e.results {
		if best = append(best, r); len(best)/2 >= n {
			trim()
		}
		if !e.canHold(len(best)) {
			break
		}
	}
	if e.err != nil || e.Err() != nil {
		return nil
	}
	trim()
	return best
}

func (e *execution) compare(a, b result) int {
	for i, order := range e.statement.Order {
		x, y := a.keys[i], b.keys[i]
		if order.Descending {
			x, y = y, x
		}
		if c := cmp.Or(cmp.Compare(x.kind, y.kind), cmp.Compare(x.magnitude, y.magnitude), strings.Compare(x.text, y.text)); c != 0 {
			return c
		}
	}
	return strings.Compare(a.Path, b.Path)
}

// sortKey is the first item of a value.
type sortKey struct {
	kind      plan.Kind
	magnitude float64
	text      string
}

func newSortKey(v content.Value) sortKey {
	kind := plan.KindOf(v.Type)
	switch {
	case len(v.Items) == 0:
		return sortKey{}
	case kind == plan.Text:
		return sortKey{kind: kind, text: strings.Clone(v.Text())} // or it would keep its whole document in memory
	default:
		magnitude, _ := kind.Magnitude(v.Text())
		return sortKey{kind: kind, magnitude: magnitude}
	}
}
