package query

import (
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/core/site/query/plan"
)

// candidates chooses the documents to read for one selector, given the nodes joined before it.
type candidates struct {
	tree     *tree
	selector string
	row      row
}

func (s candidates) where(condition plan.Condition) index.Cursor {
	switch c := condition.(type) {
	case plan.And:
		return index.All(each(c, s.where)...)
	case plan.Or:
		return index.Any(each(c, s.where)...)
	case plan.Of:
		if c.Selector != s.selector {
			return index.Everything()
		}
		return s.where(c.Condition)
	case plan.Related:
		return s.related(c)
	case plan.SameValue:
		return index.All(s.equalTo(c.Left, c.Right), s.equalTo(c.Right, c.Left))
	default:
		return lookUp(condition)
	}
}

func (s candidates) related(c plan.Related) index.Cursor {
	if to := s.row[c.To]; c.Selector == s.selector && to.Node != nil {
		return lookUp(plan.Located{Relation: c.Relation, Path: to.path})
	}
	from := s.row[c.Selector]
	switch {
	case c.To != s.selector || from.Node == nil:
		return index.Everything()
	case c.Relation == plan.Same:
		return index.At(from.path)
	case c.Relation == plan.Child:
		return index.At(content.Parent(from.path))
	}
	var ancestors []index.Cursor
	for path := from.path; path != "/"; {
		path = content.Parent(path)
		ancestors = append(ancestors, index.At(path))
	}
	return index.Any(ancestors...)
}

func (s candidates) equalTo(own, other plan.Column) index.Cursor {
	n, joined := s.row[other.Selector]
	if own.Selector != s.selector || !joined {
		return index.Everything()
	}
	var found []index.Cursor
	s.tree.anyItem(n, other.Operand, func(_ plan.Kind, item string) bool {
		found = append(found, lookUp(plan.Compare{Operand: own.Operand, Operator: plan.Equal, Literal: plan.TextLiteral(item)}))
		return false
	})
	return index.Any(found...)
}
