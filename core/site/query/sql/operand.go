package sql

import (
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
)

// reference is an operand as written, before its selector is known to exist.
type reference struct {
	at       syntax.Token
	selector syntax.Token // empty if none is named
	operand  plan.Operand
}

func (r reference) column() plan.Column {
	return plan.Column{Selector: r.selector.Value(), Operand: r.operand}
}

// resolve returns the name of the selector that r concerns.
func (p *parser) resolve(r reference) string {
	switch {
	case r.selector.Text == "" && len(p.selectors) > 1:
		p.Fail(r.at, "the query has several selectors, so %s must name one", r.at)
	case r.selector.Text == "":
		return p.selectors[0].Name
	case !p.knows(r.selector.Value()):
		p.Fail(r.selector, "there is no selector %s", r.selector)
	}
	return r.selector.Value()
}

// name takes a name, which JCR-SQL puts in double quotes where JCR-SQL2 has brackets.
func (p *parser) name(what string) syntax.Token {
	if strings.HasPrefix(p.Peek().Text, `"`) {
		return p.Next()
	}
	return p.Take(what, syntax.Word, syntax.Bracketed)
}

func (p *parser) operand() reference {
	defer p.Nest()()
	if !p.SeesCall() {
		return p.property()
	}
	r := reference{at: p.Next()}
	p.Expect("(")
	switch name := strings.TrimPrefix(strings.ToLower(r.at.Text), "jcr:"); name {
	case "lower", "upper", "length", "first":
		r = p.operand()
		r.operand = r.operand.Apply(plan.Function(name))
	case "name", "localname", "path", "score":
		r.operand.Attribute = plan.Attribute(name)
		if !p.Sees(")") {
			r.selector = p.name("a selector")
		}
	case "excerpt", "rep:excerpt":
		r.operand = plan.Operand{Attribute: plan.Computed, Name: "rep:excerpt"}
		if !p.Sees(")") {
			r.selector = p.property().selector
		}
	default:
		p.Fail(r.at, "the function %s is not supported", r.at)
	}
	p.Expect(")")
	return r
}

// property parses name, selector.name, or either with an asterisk or a dot for the whole node.
func (p *parser) property() reference {
	r := reference{at: p.Peek(), operand: plan.PropertyAt(plan.Wildcard)}
	if p.Ahead(1).Text == "." {
		r.selector = p.name("a selector")
		p.Next()
	}
	if p.Accept("*") || p.Accept(".") {
		return r
	}
	if p.Sees("from") || p.Sees("order", "by") {
		p.Expected("a property")
	}
	name := p.name("a property").Value()
	r.operand = plan.PropertyAt(name)
	for _, computed := range []string{"rep:excerpt", "rep:facet(", "rep:spellcheck(", "rep:suggest("} {
		if strings.HasPrefix(name, computed) {
			r.operand = plan.Operand{Attribute: plan.Computed, Name: name}
		}
	}
	return r
}

func (p *parser) literal() plan.Literal {
	at := p.Peek()
	switch {
	case p.Accept("timestamp") || p.Accept("date"):
		return p.Typed(at, plan.Date, p.Literal().Text)
	case p.Accept("cast", "("):
		value := p.Literal().Text
		p.Expect("as")
		name := p.Take("a property type", syntax.Word)
		t, known := content.ParseType(name.Text)
		if !known || t == content.TypeBinary {
			p.Fail(name, "a cast to %s is not supported", name)
		}
		if t == content.TypeBoolean {
			value = strings.ToLower(value)
		}
		p.Expect(")")
		return p.Typed(at, plan.KindOf(t), value)
	default:
		return p.Literal()
	}
}
