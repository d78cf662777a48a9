// Package plan is what all four query languages parse to: selectors, joined and filtered by conditions.
package plan

// NoLimit is the Limit of a statement that wants every match.
const NoLimit = -1

// MaxSelects and MaxSelectors bound the branches of a union and the sides of a join.
const (
	MaxSelects   = 256
	MaxSelectors = 16
)

// Statement is a whole query.
type Statement struct {
	Selects  []Select // their union
	Distinct bool     // rows with equal columns count once
	Order    []Order
	Offset   int
	Limit    int
	Warnings []string // about what is valid, yet unlikely to be meant
}

// Select finds rows, each of which has one node for each selector.
type Select struct {
	Selectors []Selector
	Where     And
	Result    string   // the selector whose nodes the query selects
	Columns   []Column // none means the path
}

// Selector stands for one node of a row.
type Selector struct {
	Name  string
	Type  string
	On    And  // how it is joined to those before it
	Outer bool // a row is kept even if no node fits
}

// Column is a value read from one node of a row.
type Column struct {
	Selector string // "" is the select's Result
	Operand  Operand
}

// Order is one key to sort by.
type Order struct {
	Column
	Descending bool
}

func (o Order) String() string {
	if o.Descending {
		return o.Operand.String() + " descending"
	}
	return o.Operand.String()
}
