package sql

import (
	"strings"

	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
)

var relations = map[string]plan.Relation{
	"issamenode": plan.Same, "ischildnode": plan.Child, "isdescendantnode": plan.Descendant,
}

func (p *parser) condition() plan.Condition { return p.Boolean(p.term) }

func (p *parser) term() plan.Condition {
	defer p.Nest()()
	at := p.Peek()
	relation, isRelation := relations[strings.ToLower(at.Text)]
	var condition plan.Condition
	switch {
	case p.Accept("not"):
		return plan.Not{Condition: p.term()}
	case p.Accept("("):
		condition = p.condition()
	case isRelation && p.Accept(at.Text, "("):
		condition = p.relation(at, relation)
	case p.Accept("contains", "("):
		r := p.property()
		p.Expect(",")
		condition = p.of(r, p.Contains(r.operand))
	case p.Accept("similar", "("):
		r := p.property()
		if r.operand.Name != plan.Wildcard || len(r.operand.Via) > 0 {
			p.Fail(r.at, "SIMILAR is supported only for the node itself")
		}
		p.Expect(",")
		condition = p.of(r, plan.Similar{Path: p.Path()})
	case strings.HasPrefix(at.Text, "'") && p.Ahead(1).Kind == syntax.Word: // JCR-SQL's 'value' IN property
		value := p.literal()
		p.Expect("in")
		r := p.operand()
		return p.of(r, plan.Compare{Operand: r.operand, Operator: plan.Equal, Literal: value})
	default:
		return p.comparison()
	}
	p.Expect(")")
	return condition
}

// of ties a condition to the selector of r, which only a join needs.
func (p *parser) of(r reference, condition plan.Condition) plan.Condition {
	if r.operand.Attribute == plan.Computed {
		p.Fail(r.at, "%s is not supported in a condition", r.at)
	}
	selector := p.resolve(r)
	if len(p.selectors) == 1 {
		return condition
	}
	return plan.Of{Selector: selector, Condition: condition}
}

// relation parses the arguments (path), (selector, path) or (selector, selector).
func (p *parser) relation(at syntax.Token, relation plan.Relation) plan.Condition {
	r := reference{at: at}
	if p.Ahead(1).Text == "," {
		r.selector = p.name("a selector")
		p.Next()
		if next := p.Peek(); next.Kind == syntax.Word || next.Kind == syntax.Bracketed && p.knows(next.Value()) {
			related := plan.Related{Selector: p.resolve(r), Relation: relation, To: p.resolve(reference{selector: p.Next()})}
			if p.Sees(",") {
				p.Fail(p.Peek(), "a join with a relative path is not supported")
			}
			return related
		}
	}
	return p.of(r, plan.Located{Relation: relation, Path: p.Path()})
}

func (p *parser) comparison() plan.Condition {
	r := p.operand()
	if operator, ok := p.Operator(); ok {
		if operator == plan.Equal && p.Ahead(1).Text == "." {
			other := p.property()
			p.resolve(other)
			return plan.SameValue{Left: plan.Column{Selector: p.resolve(r), Operand: r.operand}, Right: other.column()}
		}
		return p.of(r, plan.Compare{Operand: r.operand, Operator: operator, Literal: p.literal()})
	}
	switch {
	case p.Accept("is", "not", "null"):
		return p.of(r, plan.Exists{Operand: r.operand})
	case p.Accept("is", "null"):
		return p.of(r, plan.Missing{Operand: r.operand})
	case p.Accept("not"): // as in SQL, "x NOT LIKE y" asks for an x
		return p.of(r, plan.And{plan.Exists{Operand: r.operand}, plan.Not{Condition: p.membership(r.operand)}})
	default:
		return p.of(r, p.membership(r.operand))
	}
}

func (p *parser) membership(operand plan.Operand) plan.Condition {
	compare := func(operator plan.Operator) plan.Condition {
		return plan.Compare{Operand: operand, Operator: operator, Literal: p.literal()}
	}
	switch {
	case p.Accept("like"):
		return p.Like(operand)
	case p.Accept("between"):
		lower := compare(plan.GreaterOrEqual)
		p.Expect("and")
		return plan.And{lower, compare(plan.LessOrEqual)}
	case p.Accept("in", "("):
		defer p.Expect(")")
		return plan.Or(syntax.List(p.Parser, ",", func() plan.Condition { return compare(plan.Equal) }))
	default:
		p.Expected("=, <>, <, <=, >, >=, LIKE, IN, BETWEEN, IS NULL or IS NOT NULL")
		return plan.Or{}
	}
}
