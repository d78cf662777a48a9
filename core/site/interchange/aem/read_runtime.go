package aem

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// maxSplitDepth is as deep as splits can nest in a model file.
const maxSplitDepth = 24

var errTooDeep = fmt.Errorf("its splits nest more than %d deep", maxSplitDepth)

// graph turns nodes and transitions into nested lists.
type graph struct {
	nodes   map[string]*content.Node
	leaving map[string][]*content.Node
	visited map[string]bool
}

// readRuntime also returns the titles of the steps that nothing leads to.
func readRuntime(runtime *content.Node) (d definition, unreachable []string, err error) {
	meta := runtime.Child("metaData")
	d = definition{
		title: property(runtime, "title"), description: property(runtime, "description"),
		settings: meta, variables: cmp.Or(meta.Child("variables"), runtime.Child("variables")),
	}
	g := graph{nodes: map[string]*content.Node{}, leaving: map[string][]*content.Node{}, visited: map[string]bool{}}
	var first string
	for _, node := range children(runtime.Child("nodes")) {
		if g.nodes[node.Name] != nil {
			return d, nil, fmt.Errorf("two of its nodes have the id %q", node.Name)
		}
		if g.nodes[node.Name] = node; g.kind(node.Name) == start {
			first = cmp.Or(first, node.Name)
		}
	}
	if first == "" {
		return d, nil, errors.New("it has no START node")
	}
	for _, transition := range children(runtime.Child("transitions")) {
		from, to := property(transition, "from"), property(transition, "to")
		if g.nodes[from] == nil || g.nodes[to] == nil {
			return d, nil, fmt.Errorf("its transition from %q to %q names a node that it does not have", from, to)
		}
		g.leaving[from] = append(g.leaving[from], transition)
	}
	for at := first; at != "" && at != endKey && err == nil; { // a join without a split joins nothing
		var elements []*element
		elements, at, err = g.sequence(at, 0)
		d.elements = append(d.elements, elements...)
		at = g.pass(at)
	}
	for _, node := range children(runtime.Child("nodes")) {
		if !g.visited[node.Name] && !g.isMarker(node.Name) {
			unreachable = append(unreachable, cmp.Or(property(node, "title"), node.Name))
		}
	}
	return d, unreachable, err
}

func (g *graph) kind(id string) kind { return kind(strings.ToUpper(property(g.nodes[id], "type"))) }

func (g *graph) isJoin(id string) bool { return g.kind(id) == orJoin || g.kind(id) == andJoin }

func (g *graph) isMarker(id string) bool {
	return g.isJoin(id) || g.kind(id) == start || g.kind(id) == end
}

func (g *graph) next(id string) string {
	if len(g.leaving[id]) == 0 {
		return endKey
	}
	return property(g.leaving[id][0], "to")
}

// pass returns what follows a join, or else its argument.
func (g *graph) pass(id string) string {
	if !g.isJoin(id) {
		return id
	}
	g.visited[id] = true
	return g.next(id)
}

// landing returns the key of the element at which a jump to a node arrives.
func (g *graph) landing(id string) string {
	for hops := 0; g.isMarker(id) && len(g.leaving[id]) < 2 && hops < maxSplitDepth+2; hops++ {
		id = g.next(id)
	}
	return id
}

// sequence reads from a node up to a join or endKey, which it returns. That is "" after an edge.
func (g *graph) sequence(at string, depth int) (elements []*element, stop string, err error) {
	if depth > maxSplitDepth {
		return nil, "", errTooDeep
	}
	for {
		switch kind := g.kind(at); {
		case at == "":
			return elements, "", nil
		case at == endKey || kind == end:
			return elements, endKey, nil
		case g.visited[at]:
			return append(elements, &element{kind: edge, target: g.landing(at)}), "", nil
		case g.isJoin(at):
			return elements, at, nil
		}
		g.visited[at] = true
		split := &element{kind: orSplit, key: at}
		switch kind := g.kind(at); kind {
		case orSplit, andSplit:
			split.kind = kind
		default:
			if kind != start {
				elements, split.key = append(elements, g.step(at)), ""
			}
			if len(g.leaving[at]) < 2 {
				at = g.next(at)
				continue
			}
		}
		elements = append(elements, split)
		if at, err = g.branch(split, at, depth); err != nil {
			return nil, "", err
		}
	}
}

func (g *graph) step(id string) *element {
	node := g.nodes[id]
	e := &element{kind: g.kind(id), key: id, title: property(node, "title"), description: property(node, "description"), meta: node.Child("metaData")}
	e.calls, e.target = e.get(string(e.kind)), g.landing(e.get("TARGET_NODE_ID"))
	return e
}

// branch reads a split's arms, and returns where the model goes on.
func (g *graph) branch(split *element, id string, depth int) (string, error) {
	var join string
	var stops []string
	for _, transition := range g.leaving[id] {
		elements, stop, err := g.sequence(property(transition, "to"), depth+1)
		if err != nil {
			return "", err
		}
		meta := transition.Child("metaData")
		split.arms = append(split.arms, &arm{
			name: property(meta, "branchName"), rule: cmp.Or(property(transition, "rule"), property(meta, "expression")),
			isDefault: flag(meta, "isDefault"), elements: elements,
		})
		if stops = append(stops, stop); join == "" || join == endKey && stop != "" {
			join = stop
		}
	}
	for i, stop := range stops {
		if stop != join && stop != "" {
			split.arms[i].elements = append(split.arms[i].elements, &element{kind: edge, target: g.landing(stop)})
		}
	}
	return g.pass(join), nil
}
