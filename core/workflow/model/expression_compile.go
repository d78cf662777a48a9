package model

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/parser"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/regex"
	"github.com/wftui/wftui/core/text"
)

// CompileExpression checks and compiles expr code.
func CompileExpression(source string) (*Expression, error) {
	e, mistake := new(compiler).compile(source)
	if e == nil {
		return nil, fault.Invalid.New("%s; %s", mistake.Message, mistake.Suggestion)
	}
	return e, nil
}

// compiler compiles the expressions of one model, whose patterns share a limit.
type compiler struct{ patternSize int }

// compile returns the expression, or else its mistake without a line.
func (c *compiler) compile(source string) (*Expression, Problem) {
	e := &Expression{Source: source}
	if tree, err := parser.Parse(source); err == nil { // expr.Compile reports the error
		e.cost.root = tree.Node
		ast.Walk(&tree.Node, surveyor{e})
	}
	for _, size := range e.cost.patterns {
		c.patternSize += size
	}
	if len(e.cost.patterns) > 0 && c.patternSize > regex.MaxSize {
		return nil, Problem{
			Message:    fmt.Sprintf("with their repeats written out, the patterns up to here have more than %d parts", regex.MaxSize),
			Suggestion: "write + or * in place of large counts such as {1000}",
		}
	}
	program, err := expr.Compile(source,
		expr.Env(environment{}),
		expr.MaxNodes(maxExpressionNodes),
		expr.DisableBuiltin("now"),
		expr.Function("duration", parseDuration, new(func(string) time.Duration)),
		expr.Function("urlEscape", urlEscape, new(func(any) string)),
		expr.Patch(rewriter{}))
	if err != nil {
		cause := withoutSnippet(err)
		return nil, Problem{
			Message:    fmt.Sprintf("the expression `%.80s` does not compile: %s", oneLine(source), cause),
			Suggestion: expressionAdvice(source, cause),
		}
	}
	e.program = program
	return e, Problem{}
}

// surveyor notes what an expression reads, and how large its patterns are.
type surveyor struct{ *Expression }

func (s surveyor) Visit(node *ast.Node) {
	s.vars.note(*node, "vars")
	s.props.note(*node, "props")
	match, isBinary := (*node).(*ast.BinaryNode)
	if !isBinary || match.Operator != "matches" {
		return
	}
	if pattern, isFixed := fixedText(match.Right); isFixed {
		if s.cost.patterns == nil {
			s.cost.patterns = map[ast.Node]int{}
		}
		s.cost.patterns[match.Right] = regex.Size(pattern)
	}
}

// fixedText returns the value of a literal, or of literals joined with +, which expr also works out while it compiles.
func fixedText(node ast.Node) (value string, isFixed bool) {
	switch n := node.(type) {
	case *ast.StringNode:
		return n.Value, true
	case *ast.BinaryNode:
		left, leftIsFixed := fixedText(n.Left)
		right, rightIsFixed := fixedText(n.Right)
		return left + right, n.Operator == "+" && leftIsFixed && rightIsFixed
	default:
		return "", false
	}
}

// parseDuration replaces expr's own, which knows no days.
func parseDuration(args ...any) (any, error) { return text.ParseDuration(fmt.Sprint(args[0])) }

// urlEscape makes a value one segment of a URL's path, or one value in its query.
func urlEscape(args ...any) (any, error) {
	value, err := data.Of(args[0])
	if segment := value.String(); segment == "." || segment == ".." { // servers resolve these even when escaped
		return nil, fmt.Errorf("%q cannot be a part of a URL", segment)
	}
	return strings.ReplaceAll(url.QueryEscape(value.String()), "+", "%20"), err
}

func expressionAdvice(source, cause string) string {
	name, unknown := strings.CutPrefix(cause, "unknown name ")
	switch {
	case strings.HasPrefix(source, "${"):
		return "leave out ${ and }, which are only for `args`"
	case unknown && name == "secrets":
		return "a secret stands alone in its braces, like Bearer ${secrets.crm}"
	case !unknown:
		return `write it like vars.urgency == "high" && props["jcr:title"] != nil`
	}
	names := []string{"vars", "props", "payload", "initiator"}
	if strings.Contains(source, name+"(") {
		names = builtin.Names
	}
	if closest, found := text.Closest(name, names); found {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	return fmt.Sprintf("write vars.%s for a variable, props.%s for a property or %q for text", name, name, name)
}

// mayBeBool is false if the compiler can tell that the result is something else.
func (e *Expression) mayBeBool() bool {
	t := e.program.Node().Type()
	return t == nil || t.Kind() == reflect.Bool || t.Kind() == reflect.Interface
}

// rewriter adapts an expression while it compiles: it makes loops count their iterations, and lets a
// missing value pass for false in logic.
type rewriter struct{}

func (rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		iterate := &ast.CallNode{Callee: &ast.IdentifierNode{Value: "$iterate"}}
		n.Node = &ast.SequenceNode{Nodes: []ast.Node{iterate, n.Node}}
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			falseIfMissing(&n.Node)
		}
	case *ast.BinaryNode:
		if slices.Contains([]string{"&&", "and", "||", "or"}, n.Operator) {
			falseIfMissing(&n.Left)
			falseIfMissing(&n.Right)
		}
	case *ast.ConditionalNode:
		falseIfMissing(&n.Cond)
	}
}

func falseIfMissing(operand *ast.Node) {
	switch (*operand).(type) {
	case *ast.MemberNode, *ast.ChainNode:
		ast.Patch(operand, &ast.BinaryNode{Operator: "??", Left: *operand, Right: &ast.BoolNode{}})
	}
}
