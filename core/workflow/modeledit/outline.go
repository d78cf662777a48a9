package modeledit

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/model"
)

// Kinds lists the kinds of step.
func Kinds() (choices []api.ModelChoice) {
	for _, kind := range model.Kinds() {
		choices = append(choices, api.ModelChoice{Value: string(kind.Kind), Help: kind.Help})
	}
	return choices
}

func infoOf(kind string) *model.KindInfo { return model.Kind(kind).Info() }
func isKind(key string) bool             { return infoOf(key).Kind != "" }
func isSplit(kind string) bool           { return infoOf(kind).Value == model.BranchList }
func isTask(kind string) bool            { return infoOf(kind).Awaits.Any(model.AwaitsPerson) }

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
	whole := api.ModelPart{Path: api.ModelPath{}, Title: cmp.Or(scalar(d.root, "title"), scalar(d.root, "id")), Line: 1, LastLine: len(d.lines)}
	return appendInner([]api.ModelPart{whole}, d.root, whole)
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
