package mail

import (
	"errors"
	"fmt"
	htmltemplate "html/template"
	"io"
	"sync"
	texttemplate "text/template"
	"text/template/parse"
	"time"
)

// Limits on the work of a user's template. Go's templates have none, and a loop need not write anything.
const (
	baseActions    = 5000 // besides one pass over the template itself
	actionsPerItem = 1000
	maxRenderTime  = 2 * time.Second  // for a few actions on huge texts
	maxBuiltBytes  = 4 * MaxPartBytes // of all the texts that printf and its like return
	maxEscapeSteps = 1_000_000        // see tooHardToEscape
)

// limitError says which limit a template went past.
type limitError string

func (e limitError) Error() string { return string(e) }

// limitedTemplate is a user's template that counts its own work. It renders one email at a time.
type limitedTemplate struct {
	template executor
	actions  int // in the source

	mu          sync.Mutex
	actionsLeft int
	bytesLeft   int
	deadline    time.Time
}

// countAction is the name of the function that is called ahead of each action.
const countAction = "_countAction"

func parseLimited(part Part, source string) (*limitedTemplate, error) {
	t := new(limitedTemplate)
	trees := map[string]*parse.Tree{}
	if part == HTML {
		parsed, err := htmltemplate.New("mail").Funcs(t.functions()).Parse(source)
		if err != nil {
			return nil, err
		}
		for _, defined := range parsed.Templates() {
			trees[defined.Name()] = defined.Tree
		}
		t.template = parsed
	} else {
		parsed, err := texttemplate.New("mail").Funcs(t.functions()).Parse(source)
		if err != nil {
			return nil, err
		}
		for _, defined := range parsed.Templates() {
			trees[defined.Name()] = defined.Tree
		}
		t.template = parsed
	}
	if part == HTML && tooHardToEscape(trees) {
		return nil, errors.New("its ranges and templates are nested too deeply")
	}
	for _, tree := range trees {
		if tree != nil {
			t.instrument(tree.Root)
		}
	}
	return t, nil
}

// Execute implements executor. Its data is a Report.
func (t *limitedTemplate) Execute(w io.Writer, data any) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.actionsLeft = t.actions + baseActions + actionsPerItem*len(data.(Report).Items)
	t.bytesLeft, t.deadline = maxBuiltBytes, time.Now().Add(maxRenderTime)
	return t.template.Execute(w, data)
}

func (t *limitedTemplate) countAction() (bool, error) {
	t.actionsLeft--
	switch {
	case t.actionsLeft < 0:
		return false, limitError(fmt.Sprintf("it repeats more than %d actions, and %d for each item", baseActions, actionsPerItem))
	case time.Now().After(t.deadline):
		return false, limitError(fmt.Sprintf("it runs for more than %v", maxRenderTime))
	default:
		return false, nil
	}
}

// instrument puts {{if _countAction}}{{end}} ahead of each action, and into each round of a range.
func (t *limitedTemplate) instrument(list *parse.ListNode) {
	if list == nil {
		return
	}
	var nodes []parse.Node
	for _, node := range list.Nodes {
		if branch := branchOf(node); branch != nil {
			t.instrument(branch.List)
			t.instrument(branch.ElseList)
		}
		if loop, isRange := node.(*parse.RangeNode); isRange {
			loop.List.Nodes = append([]parse.Node{countingNode(loop.Pos)}, loop.List.Nodes...)
		}
		if node.Type() != parse.NodeText {
			nodes = append(nodes, countingNode(node.Position()))
			t.actions++
		}
		nodes = append(nodes, node)
	}
	list.Nodes = nodes
}

func countingNode(at parse.Pos) parse.Node {
	call := &parse.CommandNode{NodeType: parse.NodeCommand, Pos: at, Args: []parse.Node{parse.NewIdentifier(countAction).SetPos(at)}}
	return &parse.IfNode{BranchNode: parse.BranchNode{
		NodeType: parse.NodeIf, Pos: at,
		Pipe: &parse.PipeNode{NodeType: parse.NodePipe, Pos: at, Cmds: []*parse.CommandNode{call}},
		List: &parse.ListNode{NodeType: parse.NodeList, Pos: at},
	}}
}

// branchOf returns the lists of an if, a range or a with, and nil for any other node.
func branchOf(node parse.Node) *parse.BranchNode {
	switch n := node.(type) {
	case *parse.IfNode:
		return &n.BranchNode
	case *parse.RangeNode:
		return &n.BranchNode
	case *parse.WithNode:
		return &n.BranchNode
	default:
		return nil
	}
}

// tooHardToEscape reports whether html/template could take long to prepare a template. It goes through the body
// of each range and each called template up to twice, which doubles its work with every level of nesting.
func tooHardToEscape(trees map[string]*parse.Tree) bool {
	steps, open := 0.0, map[string]bool{}
	var visit func(list *parse.ListNode, passes float64)
	visitTemplate := func(name string, passes float64) {
		if tree := trees[name]; tree != nil && !open[name] {
			open[name] = true
			visit(tree.Root, passes)
			open[name] = false
		}
	}
	visit = func(list *parse.ListNode, passes float64) {
		for i := 0; list != nil && i < len(list.Nodes) && steps <= maxEscapeSteps; i++ {
			steps += passes
			switch node := list.Nodes[i].(type) {
			case *parse.TemplateNode:
				visitTemplate(node.Name, 2*passes)
			case *parse.RangeNode:
				visit(node.List, 2*passes)
				visit(node.ElseList, passes)
			case *parse.IfNode, *parse.WithNode:
				visit(branchOf(node).List, passes)
				visit(branchOf(node).ElseList, passes)
			}
		}
	}
	visitTemplate("mail", 1)
	return steps > maxEscapeSteps
}
