package modeledit

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

// move takes a part out, and puts it at a path in the tree that is left.
func (d *Document) move(from, to api.ModelPath) (api.ModelPath, error) {
	part, err := d.take(from)
	if err != nil {
		return nil, err
	}
	return d.insert(to, part)
}

// shift moves a part one place up or down. At its branch's end, a step goes on to the next branch, or
// leaves the split.
func (d *Document) shift(path api.ModelPath, by int) (api.ModelPath, error) {
	list := parent(path)
	if to := last(path) + by; to >= 0 && to < d.count(list) {
		return d.move(path, child(list, to))
	}
	if !path.IsStep() || len(list) == 0 {
		return nil, fault.Conflict.New("it cannot go further that way")
	}
	switch next := child(parent(list), last(list)+by); {
	case last(next) < 0 || last(next) >= d.count(parent(list)):
		return d.unnest(path, max(0, by))
	case by < 0:
		return d.move(path, child(next, d.count(next)))
	default:
		return d.move(path, child(next, 0))
	}
}

// unnest puts a step before its split, with offset 0, or after it, with 1.
func (d *Document) unnest(path api.ModelPath, offset int) (api.ModelPath, error) {
	if len(path) == 1 {
		return nil, fault.Conflict.New("the step is not in a branch")
	}
	split := parent(parent(path))
	return d.move(path, child(parent(split), last(split)+offset))
}

func (d *Document) nest(path api.ModelPath) (api.ModelPath, error) {
	before, after := child(parent(path), last(path)-1), child(parent(path), last(path)+1)
	switch {
	case d.count(before) > 0:
		branch := child(before, d.count(before)-1)
		return d.move(path, child(branch, d.count(branch)))
	case d.count(after) > 0: // once the step is taken out, the split after it has the step's path
		return d.move(path, child(path, 0, 0))
	}
	return nil, fault.Conflict.New("no `or` or `and` is directly before or after the step")
}
