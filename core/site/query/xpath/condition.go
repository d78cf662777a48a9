package xpath

import (
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
)

var (
	functions = map[string]plan.Function{
		"fn:lower-case": plan.Lower, "fn:upper-case": plan.Upper, "fn:string-length": plan.Length, "jcr:first": plan.First,
	}
	attributes = map[string]plan.Attribute{
		"fn:name": plan.Name, "fn:local-name": plan.LocalName, "fn:path": plan.Path, "jcr:score": plan.Score,
	}
)

func (p parser) condition() plan.Condition { return p.Boolean(p.term) }

func (p parser) term() plan.Condition {
	defer p.Nest()()
	var condition plan.Condition
	switch {
	case p.Accept("not", "(") || p.Accept("fn:not", "("):
		condition = negate(p.condition())
	case p.Accept("("):
		condition = p.condition()
	case p.Accept("jcr:contains", "("):
		path, isProperty := p.relativePath()
		if !isProperty {
			path += "/" + plan.Wildcard
		}
		p.Expect(",")
		condition = p.Contains(plan.PropertyAt(path))
	case p.Accept("jcr:like", "("):
		operand := p.operand()
		p.Expect(",")
		condition = p.Like(operand)
	case p.Accept("rep:similar", "(", ".", ","):
		condition = plan.Similar{Path: p.Path()}
	case p.Peek().Kind == syntax.Number && p.Ahead(1).Text != "/":
		p.Fail(p.Peek(), "a position such as [1] is not supported")
		return plan.Or{}
	default:
		return p.comparison()
	}
	p.Expect(")")
	return condition
}

func negate(condition plan.Condition) plan.Condition {
	if exists, ok := condition.(plan.Exists); ok {
		return plan.Missing(exists)
	}
	return plan.Not{Condition: condition}
}

func (p parser) comparison() plan.Condition {
	operand := p.operand()
	operator, ok := p.Operator()
	if !ok {
		return plan.Exists{Operand: operand}
	}
	literal := p.literal()
	if operand.Attribute == plan.Name || operand.Attribute == plan.LocalName {
		if operator == plan.Equal && strings.Contains(literal.Text, " ") {
			return plan.Or{} // XPath sees names escaped, and so never with a space
		}
		literal = plan.TextLiteral(content.UnescapeName(literal.Text))
	}
	return plan.Compare{Operand: operand, Operator: operator, Literal: literal}
}

func (p parser) literal() plan.Literal {
	if at := p.Peek(); p.Accept("xs:dateTime", "(") {
		defer p.Expect(")")
		return p.Typed(at, plan.Date, p.Literal().Text)
	}
	return p.Literal()
}

func (p parser) operand() plan.Operand {
	defer p.Nest()()
	if !p.SeesCall() {
		at := p.Peek()
		path, _ := p.relativePath() // like Oak, take the last name for a property even without its @
		operand := plan.PropertyAt(path)
		if operand.Name == "." || operand.Name == ".." {
			p.Fail(at, "expected a property, found %s", at)
		}
		return operand
	}
	name := p.Next()
	p.Expect("(")
	defer p.Expect(")")
	if function, ok := functions[name.Text]; ok {
		return p.operand().Apply(function)
	}
	attribute, ok := attributes[name.Text]
	if !ok {
		p.Fail(name, "the function %s is not supported", name)
	}
	p.Accept(".")
	return plan.Operand{Attribute: attribute}
}

// relativePath parses a path such as a/*/@b, and reports whether it ends in a property.
func (p parser) relativePath() (path string, isProperty bool) {
	names := syntax.List(p.Parser, "/", func() string {
		if isProperty {
			p.Fail(p.Peek(), "a property has no children; put the @ before the last name")
		}
		isProperty = p.Accept("@")
		if at := p.Peek(); p.Accept("*") || p.Accept(".") || p.Accept("..") {
			return at.Text
		}
		return p.name()
	})
	return strings.Join(names, "/"), isProperty
}
