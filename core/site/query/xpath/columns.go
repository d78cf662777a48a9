package xpath

import (
	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
)

// seesColumns reports whether the rest of a path names values to return, and no more nodes.
func (p parser) seesColumns() bool {
	first := 0
	if p.Sees("(") {
		first = 1
	}
	name := p.Ahead(first).Text
	return name == "@" || (name == "rep:excerpt" || name == "rep:facet") && p.Ahead(first+1).Text == "("
}

func (p parser) columns() []plan.Column {
	if !p.Accept("(") {
		return []plan.Column{p.column()}
	}
	defer p.Expect(")")
	return syntax.List(p.Parser, "|", func() plan.Column {
		p.Accept("|") // Oak lets a bar be doubled
		return p.column()
	})
}

func (p parser) column() plan.Column {
	name := p.Peek().Text
	if !p.Accept("rep:excerpt", "(") && !p.Accept("rep:facet", "(") {
		return plan.Column{Operand: p.operand()}
	}
	if !p.Sees(")") {
		p.relativePath()
	}
	p.Expect(")")
	return plan.Column{Operand: plan.Operand{Attribute: plan.Computed, Name: name}}
}
