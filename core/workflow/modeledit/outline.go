package modeledit

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
)

// Kinds lists the kinds of step.
var Kinds = []api.ModelChoice{
	{Value: "participant", Help: "A task for a user or a group"},
	{Value: "process", Help: "Run a built-in or plugin step"},
	{Value: "or", Help: "Take one of several branches"},
	{Value: "and", Help: "Run branches at once, then join them"},
	{Value: "goto", Help: "Jump to another step"},
	{Value: "wait", Help: "Wait for a while, or until a time"},
	{Value: "chooser", Help: "A task for whomever a chooser names"},
	{Value: "container", Help: "Run another model, and wait for it"},
	{Value: "external", Help: "Start an outside job, and wait for its callback"},
}

func isKind(key string) bool {
	return slices.ContainsFunc(Kinds, func(kind api.ModelChoice) bool { return kind.Value == key })
}

func isSplit(kind string) bool { return kind == "or" || kind == "and" }

// kindOf returns "" for a step that does not say what it does.
func kindOf(step *yaml.Node) string {
	for i := 0; step.Kind == yaml.MappingNode && i < len(step.Content); i += 2 {
		if isKind(step.Content[i].Value) {
			return step.Content[i].Value
		}
	}
	return ""
}

// Name returns the id that the text gives its model, and the line of that.
func (d *Document) Name() (id string, line int) {
	return scalar(d.root, "id"), cmp.Or(get(d.root, "id"), d.root).Line
}

// Parts lists the model, its steps and their branches in the order written.
func (d *Document) Parts() []api.ModelPart {
	model := api.ModelPart{Path: api.ModelPath{}, Title: cmp.Or(scalar(d.root, "title"), scalar(d.root, "id")), Line: 1, LastLine: len(d.lines)}
	return appendInner([]api.ModelPart{model}, d.root, model)
}

// deepestPath is past the nesting that a model may have. A text that goes deeper is not followed.
const deepestPath = 64

func appendInner(parts []api.ModelPart, n *yaml.Node, outer api.ModelPart) []api.ModelPart {
	list := listOf(n, outer.Path)
	for i := 0; list != nil && i < len(list.Content) && len(outer.Path) < deepestPath; i++ {
		item := list.Content[i]
		part := api.ModelPart{Path: child(outer.Path, i), Kind: outer.Kind, Line: item.Line, LastLine: lastLine(item)}
		if part.Path.IsStep() {
			describeStep(&part, item)
		} else {
			describeBranch(&part, item)
		}
		parts = appendInner(append(parts, part), item, part)
	}
	return parts
}

func describeStep(part *api.ModelPart, step *yaml.Node) {
	part.Kind, part.Title = kindOf(step), cmp.Or(scalar(step, "title"), scalar(step, "id"))
	switch {
	case step.Kind == yaml.AliasNode:
		part.Summary = "*" + step.Value
	case part.Kind == "wait" && get(get(step, "wait"), "until") != nil:
		part.Summary = "until " + scalar(get(step, "wait"), "until")
	case part.Kind != "" && !isSplit(part.Kind):
		part.Picks, part.Summary = part.Kind, strings.TrimSpace(scalar(step, part.Kind)+" "+condition(step))
	}
}

func describeBranch(part *api.ModelPart, branch *yaml.Node) {
	part.Title, part.Summary = cmp.Or(scalar(branch, "route"), scalar(branch, "title")), condition(branch)
	if scalar(branch, "default") == "true" {
		part.Summary = strings.TrimSpace(part.Summary + " otherwise")
	}
	if part.Kind == "or" {
		part.Picks = "rule"
	}
}

func condition(n *yaml.Node) string {
	if code := cmp.Or(scalar(n, "when"), scalar(n, "rule"), scalar(n, "script")); code != "" {
		return "if " + strings.Join(strings.Fields(code), " ")
	}
	return ""
}

// Targets lists the steps whose id is written, for a text that cannot be read as a model.
func (d *Document) Targets() (targets []api.ModelChoice) {
	for _, part := range d.Parts() {
		if n, _ := d.find(part.Path); part.Path.IsStep() && scalar(n, "id") != "" {
			targets = append(targets, api.ModelChoice{Value: scalar(n, "id"), Help: part.Title})
		}
	}
	return targets
}

// PartAt returns the position of the innermost part that has a line.
func PartAt(parts []api.ModelPart, line int) int {
	for i, part := range slices.Backward(parts) {
		if part.Line <= line && line <= part.LastLine {
			return i
		}
	}
	return 0
}
