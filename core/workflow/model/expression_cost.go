package model

import (
	"math"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// costModel gives an upper bound on an expression's work before it runs, in roughly the bytes that it
// touches. The bound is infinite for whatever the model does not know, so a new function of expr's can
// only send an expression to a worker process, and never hold up the commit loop.
type costModel struct {
	root     ast.Node
	patterns map[ast.Node]int // the size of each fixed pattern on the right of `matches`
}

const (
	scalarSize   = 8
	startCost    = 100    // of any evaluation
	decodeCost   = 4      // for each byte of input
	timeZoneCost = 20_000 // of loading one
)

func (c costModel) estimate(inputSize int) float64 {
	size := float64(inputSize)
	whole := estimator{patterns: c.patterns, input: size}.of(c.root)
	return startCost + decodeCost*size + whole.cost + whole.size
}

// bound is the most that a part of an expression costs, and the largest value that it gives.
type bound struct{ cost, size float64 }

var unbounded = bound{math.Inf(1), math.Inf(1)}

type estimator struct {
	patterns map[ast.Node]int
	input    float64 // the size of all that the expression reads
	item     float64 // inside a loop, the most that # can be
}

func (e estimator) of(node ast.Node) bound {
	switch n := node.(type) {
	case nil, *ast.NilNode, *ast.BoolNode, *ast.IntegerNode, *ast.FloatNode:
		return bound{1, scalarSize}
	case *ast.StringNode:
		return bound{1, scalarSize + float64(len(n.Value))}
	case *ast.IdentifierNode:
		return bound{1, scalarSize + e.input}
	case *ast.PointerNode:
		return bound{1, scalarSize + e.item}
	case *ast.ChainNode:
		return e.of(n.Node)
	case *ast.PredicateNode:
		return e.of(n.Node)
	case *ast.UnaryNode:
		return e.linear(n.Node)
	case *ast.MemberNode: // only the key is looked at
		owner, key := e.of(n.Node), e.of(n.Property)
		return bound{owner.cost + key.cost + key.size, owner.size}
	case *ast.SliceNode:
		return e.linear(n.Node, n.From, n.To)
	case *ast.ConditionalNode:
		return e.linear(n.Cond, n.Exp1, n.Exp2)
	case *ast.ArrayNode:
		return e.linear(n.Nodes...)
	case *ast.MapNode:
		return e.linear(n.Pairs...)
	case *ast.PairNode:
		return e.linear(n.Key, n.Value)
	case *ast.BinaryNode:
		return e.binary(n)
	case *ast.CallNode: // urlEscape, or a method of a time or a duration
		return e.linear(append([]ast.Node{n.Callee}, n.Arguments...)...).grow(maxGrowth)
	case *ast.BuiltinNode:
		return e.builtin(n)
	default:
		return unbounded
	}
}

// linear bounds an operation that looks at each operand once, and gives no more than they hold.
func (e estimator) linear(operands ...ast.Node) bound {
	total := bound{1, scalarSize}
	for _, operand := range operands {
		b := e.of(operand)
		total.cost += b.cost + b.size
		total.size += b.size
	}
	return total
}

func (b bound) grow(factor float64) bound { return bound{b.cost + factor*b.size, factor * b.size} }
func (b bound) scalar() bound             { return bound{b.cost, scalarSize} }

func (e estimator) binary(n *ast.BinaryNode) bound {
	left, right := e.of(n.Left), e.of(n.Right)
	operands := bound{left.cost + right.cost + left.size + right.size, left.size + right.size}
	switch n.Operator {
	case "+":
		return operands
	case "??", "&&", "and", "||", "or": // these give one operand, without looking into it
		return bound{left.cost + right.cost, max(left.size, right.size)}
	case "==", "!=", "<", "<=", ">", ">=", "in", "contains", "startsWith", "endsWith", "-", "*", "/", "%", "**", "^":
		return operands.scalar()
	case "..":
		from, fromIsFixed := n.Left.(*ast.IntegerNode)
		to, toIsFixed := n.Right.(*ast.IntegerNode)
		if fromIsFixed && toIsFixed {
			size := scalarSize * (1 + math.Abs(float64(to.Value)-float64(from.Value)))
			return bound{size, size}
		}
	case "matches":
		if size, isFixed := e.patterns[n.Right]; isFixed {
			return bound{operands.cost + operands.size*float64(size+1), scalarSize}
		}
	}
	return unbounded
}

// maxGrowth is how much larger than its arguments a function's result can be, as when text is escaped.
const maxGrowth = 8

// The built-in functions whose work is linear in their arguments, and those that loop over a list once.
var (
	givesScalar = setOf("len type abs ceil floor round int float indexOf lastIndexOf hasPrefix hasSuffix max min sum mean now duration")
	givesPart   = setOf("trimPrefix trimSuffix first last get take keys values reverse concat")
	givesMore   = setOf("string upper lower split splitAfter toJSON fromJSON toBase64 fromBase64")
	loops       = setOf("all none any one count sum filter map find findIndex findLast findLastIndex")
)

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

func (e estimator) builtin(n *ast.BuiltinNode) bound {
	if loops[n.Name] && len(n.Arguments) == 2 {
		return e.loop(n.Name, n.Arguments[0], n.Arguments[1])
	}
	arguments := e.linear(n.Arguments...)
	switch {
	case givesScalar[n.Name]:
		return arguments.scalar()
	case givesPart[n.Name], n.Name == "trim" && len(n.Arguments) == 1:
		return arguments
	case givesMore[n.Name]:
		return arguments.grow(maxGrowth)
	case n.Name == "date", n.Name == "timezone":
		return bound{arguments.grow(maxGrowth).cost + timeZoneCost, scalarSize}
	default:
		return unbounded
	}
}

func (e estimator) loop(name string, list, body ast.Node) bound {
	items := e.of(list)
	e.item = items.size
	round := e.of(body)
	rounds := items.size // a loop over a text takes each of its bytes
	whole := bound{items.cost + rounds*(round.cost+round.size), scalarSize}
	switch name {
	case "map":
		whole.size = rounds * round.size
	case "filter", "find", "findLast":
		whole.size = items.size
	}
	return whole
}
