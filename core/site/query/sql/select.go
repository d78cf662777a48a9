// Package sql parses JCR-SQL2 and the older JCR-SQL. One grammar covers both, since neither
// gives another meaning to what the other accepts.
package sql

import (
	"slices"

	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
)

var rules = []syntax.Rule{
	syntax.NewRule(syntax.Space, `/\*.*?\*/`),
	syntax.NewRule(syntax.Word, `[\pL_][\pL\pN_:]*(?:/[\pL\pN_:]+)*`),
	syntax.NewRule(syntax.Bracketed, `\[(?:[^\]]|\]\])+\]`),
	syntax.NewRule(syntax.Symbol, `<>|!=|<=|>=|[-+=<>(),.*$;]`),
}

type parser struct {
	*syntax.Parser
	selectors []plan.Selector        // of the select being parsed
	aliases   map[string]plan.Column // the names given to columns
}

// Parse reads a statement. Bindings are the values of its $variables.
func Parse(source string, bindings map[string]string) (plan.Statement, *syntax.Error) {
	p := parser{Parser: syntax.NewParser(source, rules, bindings), aliases: map[string]plan.Column{}}
	var statement plan.Statement
	p.Preamble()
	for more := true; more; {
		if len(statement.Selects) == plan.MaxSelects {
			p.Fail(p.Peek(), "the union has more than %d branches", plan.MaxSelects)
		}
		p.Expect("select")
		statement.Distinct = p.Accept("distinct") || statement.Distinct
		statement.Selects = append(statement.Selects, p.selectBody())
		if more = p.Accept("union"); more && !p.Accept("all") {
			statement.Distinct = true
		}
	}
	p.Ending(&statement, p.sortKey)
	p.Accept(";")
	return statement, p.Finish()
}

func (p *parser) selectBody() plan.Select {
	columns := syntax.List(p.Parser, ",", p.column)
	p.Expect("from")
	p.selectors = nil
	p.selector()
	selected := plan.Select{Result: p.selectors[0].Name}
	for p.join() {
	}
	selected.Selectors = p.selectors
	for i, column := range columns {
		if column.selector.Text != "" || !column.operand.Is(plan.Path) {
			name := p.resolve(column)
			if i == 0 {
				selected.Result = name
			}
		}
		selected.Columns = append(selected.Columns, column.column())
	}
	if p.Accept("where") {
		selected.Where = plan.Conjuncts(p.condition())
	}
	return selected
}

// column parses one entry of the select list. An asterisk stands for the node, and so for its path.
func (p *parser) column() reference {
	column := p.operand()
	if column.operand.Name == plan.Wildcard {
		column.operand = plan.Operand{Attribute: plan.Path}
	}
	if p.Accept("as") {
		p.aliases[p.name("a column's name").Value()] = column.column()
	}
	return column
}

func (p *parser) sortKey() plan.Column {
	key := p.operand()
	if key.selector.Text != "" {
		p.resolve(key)
	} else if column, ok := p.aliases[key.at.Value()]; ok {
		return column
	}
	return key.column()
}

func (p *parser) selector() {
	if p.Sees("where") {
		p.Expected("a node type")
	}
	name := p.name("a node type")
	selector := plan.Selector{Type: name.Value()}
	if p.Accept("as") {
		name = p.name("a selector's name")
	}
	selector.Name = name.Value()
	switch {
	case p.knows(selector.Name):
		p.Fail(name, "two selectors are named %s", name)
	case len(p.selectors) == plan.MaxSelectors:
		p.Fail(name, "the join has more than %d selectors", plan.MaxSelectors)
	case p.Sees(","):
		p.Fail(p.Peek(), "a list of node types is not supported; use JOIN or UNION")
	}
	p.selectors = append(p.selectors, selector)
}

func (p *parser) knows(selector string) bool {
	return slices.ContainsFunc(p.selectors, func(s plan.Selector) bool { return s.Name == selector })
}

// join parses one join, if there is one. A right join becomes a left join with its sides swapped.
func (p *parser) join() bool {
	at := p.Peek()
	right := p.Accept("right")
	outer := right || p.Accept("left")
	switch {
	case outer:
		p.Accept("outer")
	case !p.Accept("inner") && !p.Sees("join"):
		return false
	}
	p.Expect("join")
	p.selector()
	p.Expect("on")
	last := len(p.selectors) - 1
	if right && last > 1 {
		p.Fail(at, "RIGHT OUTER JOIN is supported only as the first join")
	} else if right {
		slices.Reverse(p.selectors)
	}
	p.selectors[last].On, p.selectors[last].Outer = plan.Conjuncts(p.condition()), outer
	return true
}
