package query

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/core/site/query/plan"
)

// Explain says which documents the query reads, and what it tests them for. It reads no content.
func (q *Query) Explain() string {
	var b strings.Builder
	fmt.Fprintf(&b, "language: %s\n", q.Language)
	for i, selected := range q.statement.Selects {
		if i > 0 {
			b.WriteString("union\n")
		}
		for j, s := range stages(selected) {
			if len(selected.Selectors) > 1 {
				fmt.Fprintln(&b, s.heading(j))
			}
			read := index.Describe(s.candidates(nil, nil))
			if j > 0 {
				read = "for each row so far, narrowed by its join: " + read
			}
			fmt.Fprintf(&b, "read: %s\n", read)
			for _, condition := range append(s.match, s.keep...) {
				fmt.Fprintf(&b, "test: %s\n", condition)
			}
		}
	}
	for _, order := range q.statement.Order {
		fmt.Fprintf(&b, "sort: %s\n", order)
	}
	if q.statement.Offset > 0 {
		fmt.Fprintf(&b, "offset: %d\n", q.statement.Offset)
	}
	if q.statement.Limit != plan.NoLimit {
		fmt.Fprintf(&b, "limit: %d\n", q.statement.Limit)
	}
	return b.String()
}

func (s stage) heading(position int) string {
	switch {
	case position == 0:
		return "start with: " + s.selector
	case s.outer:
		return "outer join: " + s.selector
	default:
		return "join: " + s.selector
	}
}
