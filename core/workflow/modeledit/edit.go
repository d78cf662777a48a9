package modeledit

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/step"
)

// Apply makes an edit of the tree, and returns the new text with the path of the part that it concerns.
func Apply(edit api.ModelEdit, handlers step.Registry) (source string, at api.ModelPath, err error) {
	d, err := Load(edit.Source)
	if err == nil {
		_, err = d.find(edit.Path)
	}
	if err != nil {
		return "", nil, err
	}
	d.markBlankLines(d.root)
	at, err = d.change(edit, handlers)
	if err == nil {
		source, err = d.text()
	}
	return source, at, err
}

func (d *Document) change(edit api.ModelEdit, handlers step.Registry) (api.ModelPath, error) {
	switch path := edit.Path; {
	case edit.Verb == api.EditSet:
		return path, d.set(path, edit.Values, handlers)
	case edit.Verb == api.EditAddStep:
		return d.addStep(path, edit.Kind, edit.Value)
	case edit.Verb == api.EditAddBranch:
		return d.addBranch(path)
	case len(path) == 0:
		return nil, fault.Invalid.New("that applies to a step or a branch, not to the model itself")
	case edit.Verb == api.EditRemove:
		return d.remove(path)
	case edit.Verb == api.EditUp:
		return d.shift(path, -1)
	case edit.Verb == api.EditDown:
		return d.shift(path, 1)
	case !path.IsStep():
		return nil, fault.Invalid.New("that applies to a step, not to a branch")
	case edit.Verb == api.EditNest:
		return d.nest(path)
	case edit.Verb == api.EditUnnest:
		return d.unnest(path, 1)
	case edit.Verb == api.EditWrap:
		return d.wrap(path, edit.Kind)
	}
	return nil, fault.Invalid.New("%.80q is not an edit", edit.Verb)
}

// insert puts a part at a path, or last in its list if the path is beyond that.
func (d *Document) insert(path api.ModelPath, part *yaml.Node) (api.ModelPath, error) {
	list, err := d.open(parent(path))
	if err != nil {
		return nil, err
	}
	at := min(last(path), len(list.Content))
	list.Content = slices.Insert(list.Content, at, part)
	return child(parent(path), at), nil
}

func (d *Document) take(path api.ModelPath) (*yaml.Node, error) {
	list, err := d.open(parent(path))
	if err != nil {
		return nil, err
	}
	part := list.Content[last(path)]
	list.Content = slices.Delete(list.Content, last(path), last(path)+1)
	return part, nil
}

func (d *Document) remove(path api.ModelPath) (api.ModelPath, error) {
	if _, err := d.take(path); err != nil {
		return nil, err
	}
	if left := d.count(parent(path)); left > 0 {
		return child(parent(path), min(last(path), left-1)), nil
	}
	return parent(path), nil
}

// count is the number of steps or branches in the part at a path, which may not exist.
func (d *Document) count(path api.ModelPath) int {
	if n, err := d.find(path); err == nil && listOf(n, path) != nil {
		return len(listOf(n, path).Content)
	}
	return 0
}

func (d *Document) kindAt(path api.ModelPath) string {
	if n, err := d.find(path); err == nil {
		return kindOf(n)
	}
	return ""
}

func (d *Document) addStep(path api.ModelPath, kind, value string) (api.ModelPath, error) {
	at := child(path, 0)
	if path.IsStep() {
		at = child(parent(path), last(path)+1)
	}
	switch {
	case isSplit(kind):
		return d.insert(at, d.newSplit(at, kind))
	case isKind(kind):
		return d.insert(at, mapping(kind, textNode(value)))
	}
	return nil, fault.Invalid.New("%.80q is not a kind of step", kind)
}

// newSplit has two branches, and these steps in the first. After a task, they are its routes.
func (d *Document) newSplit(at api.ModelPath, kind string, steps ...*yaml.Node) *yaml.Node {
	first, second := mapping("steps", sequence(steps...)), mapping("steps", sequence())
	switch before := d.kindAt(child(parent(at), last(at)-1)); {
	case kind == "and":
	case isTask(before):
		put(first, "route", textNode("Approve"))
		put(second, "route", textNode("Reject"))
	default:
		put(first, "when", textNode(""))
		put(second, "default", untypedNode("true"))
	}
	return mapping(kind, sequence(first, second))
}

func (d *Document) addBranch(path api.ModelPath) (api.ModelPath, error) {
	switch {
	case path.IsStep() && isSplit(d.kindAt(path)):
		return d.insert(child(path, d.count(path)), mapping("steps", sequence()))
	case len(path) < 2:
		return nil, fault.Invalid.New("only an `or` or an `and` has branches")
	case path.IsStep():
		path = parent(path)
	}
	return d.insert(child(parent(path), last(path)+1), mapping("steps", sequence()))
}

func (d *Document) wrap(path api.ModelPath, kind string) (api.ModelPath, error) {
	if !isSplit(kind) {
		return nil, fault.Invalid.New("a step can be put into an `or` or an `and`, not %.80q", kind)
	}
	wrapped, err := d.take(path)
	if err != nil {
		return nil, err
	}
	at, err := d.insert(path, d.newSplit(path, kind, wrapped))
	return child(at, 0), err
}
