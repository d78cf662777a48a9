package syntax

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/fulltext"
	"github.com/wftui/wftui/core/site/query/plan"
)

// Boolean parses conditions joined by "and" and "or", of which "and" binds tighter.
func (p *Parser) Boolean(term func() plan.Condition) plan.Condition {
	return plan.Combine(plan.Or(List(p, "or", func() plan.Condition {
		return plan.Combine(plan.And(List(p, "and", term)))
	})))
}

// ParseOperator reads a comparison operator.
func ParseOperator(s string) (plan.Operator, bool) {
	switch o := plan.Operator(s); o {
	case "!=":
		return plan.NotEqual, true
	case plan.Equal, plan.NotEqual, plan.Less, plan.LessOrEqual, plan.Greater, plan.GreaterOrEqual:
		return o, true
	default:
		return "", false
	}
}

// Operator takes a comparison operator if one comes next.
func (p *Parser) Operator() (plan.Operator, bool) {
	operator, ok := ParseOperator(p.Peek().Text)
	if ok {
		p.Next()
	}
	return operator, ok
}

// Literal parses a string, a number, true, false or a $variable.
func (p *Parser) Literal() plan.Literal {
	at := p.Peek()
	switch {
	case p.Accept("true") || p.Accept("false"):
		p.Accept("(", ")")
		return plan.TextLiteral(strings.ToLower(at.Text))
	case p.Accept("-"):
		return p.Typed(at, plan.Number, "-"+p.Take("a number", Number).Text)
	case p.Accept("+") || at.Kind == Number:
		return p.Typed(at, plan.Number, p.Take("a number", Number).Text)
	case p.Accept("$"):
		name := p.Take("a variable's name", Word).Text
		value, bound := p.bindings[name]
		if !bound {
			p.Fail(at, "the bind variable $%s has no value", name)
		}
		return plan.TextLiteral(value)
	default:
		return plan.TextLiteral(p.Take("a value, such as 'text' or 1", String).Value())
	}
}

// Typed returns s as a literal of a kind, and fails at a token if it is none.
func (p *Parser) Typed(at Token, kind plan.Kind, s string) plan.Literal {
	literal, ok := plan.NewLiteral(kind, s)
	switch {
	case !ok && kind == plan.Date:
		p.Fail(at, "%.60q is not a date; write it like 2027-03-01T09:00:00.000Z", s)
	case !ok:
		p.Fail(at, "%.60q is not a number", s)
	}
	return literal
}

// CleanPath checks a path, which starts at the root even without its first slash.
func CleanPath(path string) (string, error) {
	if path != "" && path[0] != '/' {
		path = "/" + path
	}
	return content.CleanPath(path)
}

// Path parses a literal, or a name in brackets, that is a path.
func (p *Parser) Path() string {
	at, written := p.Peek(), ""
	if at.Kind == Bracketed {
		written = p.Next().Value()
	} else {
		written = p.Literal().Text
	}
	path, err := CleanPath(written)
	p.Check(at, err)
	return path
}

// Contains parses the full-text search to run on an operand.
func (p *Parser) Contains(operand plan.Operand) plan.Condition {
	at := p.Peek()
	search, err := fulltext.Parse(p.Literal().Text)
	p.Check(at, err)
	return plan.Contains{Operand: operand, Search: search}
}

// Like parses the pattern to match an operand against, and its escape clause if it has one.
func (p *Parser) Like(operand plan.Operand) plan.Condition {
	at, pattern, escape := p.Peek(), p.Literal().Text, []rune{'\\'}
	if p.Accept("escape") {
		escape = []rune(p.Literal().Text)
	}
	if len(escape) != 1 {
		p.Fail(at, "the escape must be one character")
		return plan.Or{}
	}
	match, err := plan.Like(operand, pattern, escape[0])
	p.Check(at, err)
	return match
}

// Preamble skips the words with which Oak is asked for its plan or its statistics.
func (p *Parser) Preamble() {
	for _, word := range []string{"explain", "measure"} {
		if first := p.Peek(); p.Sees(word) && p.Ahead(1).Offset > first.Offset+len(word) {
			p.Next()
		}
	}
}

var hintName = regexp.MustCompile(`^\w+$`)

// Ending parses "order by" and Oak's option(…), of which only limit and offset matter here.
func (p *Parser) Ending(statement *plan.Statement, key func() plan.Column) {
	if p.Accept("order", "by") {
		statement.Order = List(p, ",", func() plan.Order {
			order := plan.Order{Column: key(), Descending: p.Accept("desc") || p.Accept("descending")}
			if !order.Descending && !p.Accept("asc") {
				p.Accept("ascending")
			}
			return order
		})
	}
	statement.Limit = plan.NoLimit
	if !p.Accept("option", "(") {
		return
	}
	for more := true; more; more = p.Accept(",") {
		switch {
		case p.Accept("limit"):
			statement.Limit = p.count()
		case p.Accept("offset"):
			statement.Offset = p.count()
		case p.Accept("traversal") || p.Accept("index", "tag") || p.Accept("index", "name"):
			if hint := p.Take("a name", Word, Bracketed); !hintName.MatchString(hint.Value()) {
				p.Fail(hint, "%s must consist of letters, digits and underscores", hint)
			}
		default:
			p.Expected("limit, offset, traversal, index tag or index name")
		}
	}
	p.Expect(")")
}

func (p *Parser) count() int {
	token := p.Take("a number", Number)
	n, err := strconv.ParseInt(token.Text, 10, 32)
	if err != nil {
		p.Fail(token, "%s is not a count", token)
	}
	return int(n)
}
