package plan

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/site/query/fulltext"
)

// Condition holds or fails for a node. Of, Related and SameValue name the nodes of a row that they
// concern; all others test the node at hand. A test of a list holds if it does for any item.
type Condition interface{ fmt.Stringer }

// Operator compares two values.
type Operator string

// The operators.
const (
	Equal          Operator = "="
	NotEqual       Operator = "<>"
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
)

// Holds reports whether the operator accepts the result of a three-way comparison.
func (o Operator) Holds(order int) bool {
	switch {
	case order < 0:
		return o == Less || o == LessOrEqual || o == NotEqual
	case order > 0:
		return o == Greater || o == GreaterOrEqual || o == NotEqual
	default:
		return o == Equal || o == LessOrEqual || o == GreaterOrEqual
	}
}

// Relation is where one node lies as seen from another.
type Relation string

// The relations.
const (
	Same       Relation = "at"
	Child      Relation = "child of"
	Descendant Relation = "below"
)

type (
	// And holds if all its conditions do.
	And []Condition
	// Or holds if any of its conditions does.
	Or []Condition
	// Not holds if its condition fails, even for want of a property.
	Not struct{ Condition Condition }
	// OfType holds for nodes of a type or mixin, or of one that inherits from it.
	OfType struct{ Type string }
	// Located holds for nodes in that relation to a path.
	Located struct {
		Relation Relation
		Path     string
	}
	// Compare tests an operand against a literal.
	Compare struct {
		Operand  Operand
		Operator Operator
		Literal  Literal
	}
	// CompareDates tests two date properties against each other.
	CompareDates struct {
		Left     Operand
		Operator Operator
		Right    Operand
	}
	// Exists holds if the operand has a value, even an empty list.
	Exists struct{ Operand Operand }
	// Missing holds if the node that would have the property exists, and lacks it.
	Missing struct{ Operand Operand }
	// Contains searches the words of a property, or of a node if the operand's Name is Wildcard.
	Contains struct {
		Operand Operand
		Search  fulltext.Search
	}
	// Similar holds for nodes that have at least half the words of the node at Path.
	Similar struct{ Path string }
	// Of applies a condition to one selector's node.
	Of struct {
		Selector  string
		Condition Condition
	}
	// Related holds if one selector's node is in that relation to another's.
	Related struct {
		Selector string
		Relation Relation
		To       string
	}
	// SameValue holds if two columns have a value in common.
	SameValue struct{ Left, Right Column }
)

func (c And) String() string          { return list(c, " and ", "true") }
func (c Or) String() string           { return list(c, " or ", "false") }
func (c Not) String() string          { return "not " + c.Condition.String() }
func (c OfType) String() string       { return "type " + c.Type }
func (c Located) String() string      { return fmt.Sprintf("%s %s", c.Relation, c.Path) }
func (c Compare) String() string      { return fmt.Sprintf("%s %s %s", c.Operand, c.Operator, c.Literal) }
func (c CompareDates) String() string { return fmt.Sprintf("%s %s %s", c.Left, c.Operator, c.Right) }
func (c Exists) String() string       { return c.Operand.String() + " exists" }
func (c Missing) String() string      { return c.Operand.String() + " is missing" }
func (c Contains) String() string     { return c.Operand.String() + " contains " + quote(c.Search.Source) }
func (c Similar) String() string      { return "similar to " + c.Path }
func (c Of) String() string           { return c.Selector + ": " + c.Condition.String() }
func (c Related) String() string      { return fmt.Sprintf("%s %s %s", c.Selector, c.Relation, c.To) }
func (c SameValue) String() string {
	return fmt.Sprintf("%s.%s = %s.%s", c.Left.Selector, c.Left.Operand, c.Right.Selector, c.Right.Operand)
}

func list(conditions []Condition, separator, empty string) string {
	switch len(conditions) {
	case 0:
		return empty
	case 1:
		return conditions[0].String()
	}
	parts := make([]string, len(conditions))
	for i, c := range conditions {
		parts[i] = c.String()
	}
	return "(" + strings.Join(parts, separator) + ")"
}

// Conjuncts returns the conditions that must all hold for c to hold, with nested Ands undone.
func Conjuncts(c Condition) And {
	nested, ok := c.(And)
	if !ok {
		return And{c}
	}
	var flat And
	for _, part := range nested {
		flat = append(flat, Conjuncts(part)...)
	}
	return flat
}

// Combine returns the And or the Or of the conditions, or the only one as it is.
func Combine[Junction interface {
	And | Or
	Condition
}](conditions Junction) Condition {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return conditions
}
