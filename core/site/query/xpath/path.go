// Package xpath parses JCR's XPath, and reads it as Apache Jackrabbit Oak does.
package xpath

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
)

var rules = []syntax.Rule{
	syntax.NewRule(syntax.Word, `[\pL\pN_][\pL\pM\pN_:.-]*`),
	syntax.NewRule(syntax.Symbol, `//|\.\.|<>|!=|<=|>=|[-+=<>()\[\],.*$@/|]`),
}

type parser struct{ *syntax.Parser }

// axis is the way from one step of a path to the next.
type axis uint8

const (
	child axis = iota
	descendant
	parent
	self
	root     // a leading slash: the step describes the root itself
	anywhere // two leading slashes
)

// step is one part of a path. An empty name or type fits any node.
type step struct {
	axis       axis
	name       string
	nodeType   string
	conditions plan.And
}

// route is a path without unions.
type route struct {
	steps   []step
	columns []plan.Column
}

// Parse reads a query. Bindings are the values of its $variables.
func Parse(source string, bindings map[string]string) (plan.Statement, *syntax.Error) {
	p := parser{syntax.NewParser(source, rules, bindings)}
	p.Preamble()
	start := p.Peek()
	routes := p.union(child, true)
	statement := plan.Statement{Distinct: len(routes) > 1}
	for _, r := range routes {
		selected := r.translate()
		if len(selected.Selectors) > plan.MaxSelectors {
			p.Fail(start, "the path has more than %d steps with a wildcard or a condition", plan.MaxSelectors)
		}
		if first := r.steps[0]; first.axis == root && first.name != "" {
			statement.Warnings = []string{"an XPath that starts with /" + first.name + " matches nothing; start it with /jcr:root/" + first.name}
		}
		statement.Selects = append(statement.Selects, selected)
	}
	p.Ending(&statement, func() plan.Column { return plan.Column{Operand: p.operand()} })
	return statement, p.Finish()
}

// union parses paths separated by bars. Their first steps lie along the given axis, unless they
// open the query and start with a slash.
func (p parser) union(along axis, opening bool) []route {
	defer p.Nest()()
	routes := p.path(along, opening)
	for p.Accept("|") {
		routes = append(routes, p.path(along, opening)...)
		p.limit(len(routes))
	}
	return routes
}

func (p parser) limit(branches int) bool {
	if branches > plan.MaxSelects {
		p.Fail(p.Peek(), "the union has more than %d branches", plan.MaxSelects)
	}
	return branches <= plan.MaxSelects
}

func (p parser) path(along axis, opening bool) []route {
	switch {
	case opening && p.Accept("/"):
		along, opening = root, false
	case opening && p.Accept("//"):
		along, opening = anywhere, false
	}
	routes := p.step(along, opening)
	for {
		switch {
		case p.Accept("//"):
			along = descendant
		case p.Accept("/"):
			along = child
		default:
			return routes
		}
		if along == child && p.seesColumns() {
			columns := p.columns()
			for i := range routes {
				routes[i].columns = columns
			}
			return routes
		}
		routes = p.product(routes, p.step(along, false))
	}
}

// product continues each route with each of the tails.
func (p parser) product(routes, tails []route) []route {
	if !p.limit(len(routes) * len(tails)) {
		return routes
	}
	if len(routes[0].steps) > content.MaxDepth {
		p.Fail(p.Peek(), "the path has more than %d steps", content.MaxDepth)
	}
	var longer []route
	for _, r := range routes {
		for _, tail := range tails {
			longer = append(longer, route{slices.Concat(r.steps, tail.steps), tail.columns})
		}
	}
	return longer
}

// step parses one step or a union in brackets, and the conditions after it.
func (p parser) step(along axis, opening bool) []route {
	var routes []route
	if p.Accept("(") {
		routes = p.union(along, opening)
		p.Expect(")")
	} else {
		routes = []route{{steps: []step{p.nodeTest(along)}}}
	}
	var conditions plan.And
	for p.Accept("[") {
		conditions = append(conditions, plan.Conjuncts(p.condition())...)
		p.Expect("]")
	}
	for _, r := range routes {
		last := &r.steps[len(r.steps)-1]
		last.conditions = slices.Concat(last.conditions, conditions)
	}
	return routes
}

func (p parser) nodeTest(along axis) step {
	s := step{axis: along}
	switch {
	case p.Accept("*") || along == root && p.Accept("jcr:root"):
	case along == child && p.Accept(".."):
		s.axis = parent
	case along == child && p.Accept("."):
		for p.Accept("/", ".") {
		}
		if !p.Sees("/") { // in the middle of a path, Oak takes dots for one asterisk
			s.axis = self
		}
	case p.Accept("text", "(", ")"):
		s.name = "jcr:xmltext"
	case p.Accept("element", "("):
		if !p.Sees(")") && !p.Accept("*") {
			s.name = p.name()
		}
		if p.Accept(",") {
			s.nodeType = p.name()
		}
		p.Expect(")")
	case p.SeesCall() && !p.Sees("option"):
		p.Fail(p.Peek(), "the function %s is not supported in a path", p.Peek())
	default:
		s.name = p.name()
	}
	return s
}

func (p parser) name() string {
	token := p.Take("a name", syntax.Word, syntax.Number)
	name := content.UnescapeName(token.Text)
	p.Check(token, content.CheckName(name))
	return name
}
