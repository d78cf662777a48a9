package query

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/internal/regex"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/plan"
)

// row has the node of each selector that has been joined so far.
type row map[string]node

// holds decides a condition for a row, in which n is the node at hand.
func (t *tree) holds(condition plan.Condition, r row, n node) bool {
	if !t.Spend(1) {
		return false
	}
	switch c := condition.(type) {
	case plan.And:
		return !slices.ContainsFunc(c, func(part plan.Condition) bool { return !t.holds(part, r, n) })
	case plan.Or:
		return slices.ContainsFunc(c, func(part plan.Condition) bool { return t.holds(part, r, n) })
	case plan.Not:
		return !t.holds(c.Condition, r, n)
	case plan.Of:
		return t.holds(c.Condition, r, r[c.Selector])
	case plan.Related:
		return related(r[c.Selector].path, c.Relation, r[c.To].path)
	case plan.SameValue:
		return t.anyItem(r[c.Left.Selector], c.Left.Operand, func(_ plan.Kind, left string) bool {
			return t.anyItem(r[c.Right.Selector], c.Right.Operand, func(_ plan.Kind, right string) bool { return left == right })
		})
	case plan.Missing:
		return n.Node == nil || t.anyVia(n, c.Operand.Via, func(holder node) bool {
			own := c.Operand
			own.Via = nil
			return !t.holdsAt(plan.Exists{Operand: own}, holder)
		})
	default:
		return n.Node != nil && t.holdsAt(condition, n)
	}
}

func (t *tree) holdsAt(condition plan.Condition, n node) bool {
	switch c := condition.(type) {
	case plan.OfType:
		return IsOfType(n.Node, c.Type)
	case plan.Located:
		return related(n.path, c.Relation, c.Path)
	case plan.Exists:
		return t.anyValue(n, c.Operand, func(content.Value) bool { return true })
	case plan.Compare:
		return t.anyItem(n, c.Operand, func(kind plan.Kind, item string) bool { return compare(kind, item, c.Operator, c.Literal) })
	case plan.Match:
		return t.anyItem(n, c.Operand, func(_ plan.Kind, item string) bool { return t.matches(c, item) })
	case plan.CompareDates:
		return t.anyItem(n, c.Right, func(_ plan.Kind, right string) bool {
			literal, isDate := plan.NewLiteral(plan.Date, right)
			return isDate && t.anyItem(n, c.Left, func(_ plan.Kind, left string) bool { return compare(plan.Date, left, c.Operator, literal) })
		})
	case plan.Contains:
		return t.contains(n, c)
	case plan.Similar:
		return t.similar(n, c.Path)
	default:
		panic(fmt.Sprintf("query: no evaluation for %T", condition))
	}
}

// anyItem reports whether test holds for any item of any value of an operand, binaries aside.
func (t *tree) anyItem(n node, o plan.Operand, test func(kind plan.Kind, item string) bool) bool {
	return t.anyValue(n, o, func(v content.Value) bool {
		kind := plan.KindOf(v.Type)
		return kind != plan.Absent && t.Spend(len(v.Items)) && slices.ContainsFunc(v.Items, func(item string) bool { return test(kind, item) })
	})
}

func related(path string, relation plan.Relation, to string) bool {
	switch {
	case path == "" || to == "":
		return false
	case relation == plan.Same:
		return path == to
	case relation == plan.Child:
		return path != to && content.Parent(path) == to
	default:
		return path != to && content.Within(path, to)
	}
}

// compare reads the literal as the kind of the item, as JCR says. The exception is a range with a
// number or a date for its bound: text is then read as that, so that "9" is less than 10.
func compare(kind plan.Kind, item string, operator plan.Operator, literal plan.Literal) bool {
	if kind == plan.Text && operator != plan.Equal && operator != plan.NotEqual {
		kind = literal.Kind
	}
	if kind == plan.Text {
		return operator.Holds(strings.Compare(item, literal.Text))
	}
	left, leftFits := kind.Magnitude(item)
	right, rightFits := literal.As(kind)
	order := cmp.Compare(left, right)
	if order == 0 && kind == plan.Number { // large whole numbers can differ by less than a float shows
		a, errA := strconv.ParseInt(item, 10, 64)
		b, errB := strconv.ParseInt(literal.Text, 10, 64)
		if errA == nil && errB == nil {
			order = cmp.Compare(a, b)
		}
	}
	return leftFits && rightFits && operator.Holds(order)
}

// matches charges for a pattern's work, which grows with both the text and the pattern.
func (t *tree) matches(c plan.Match, text string) bool {
	const ordinarySize, longMatch = 32, 100_000
	cost := len(text) * max(1, c.Size/ordinarySize) / bytesPerCost
	if !t.Spend(cost) {
		return false
	}
	if cost < longMatch {
		return c.Pattern.MatchString(text)
	}
	matched, _ := regex.MatchWhile(c.Pattern, text, func() bool { return t.Spend(0) }) // so that it can be cancelled
	return matched
}
