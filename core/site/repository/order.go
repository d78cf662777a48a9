package repository

import (
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// New documents get orders far apart, so that one can be put between two without renumbering the rest.
// Where a gap is used up, a few siblings are spread out.
const (
	orderGap    = 1 << 20
	smallestGap = 1 << 8 // that spreading out leaves
)

// nextOrder returns an order after all that have been given.
func (w Writer) nextOrder() uint64 { return w.take(orderNumbers, orderGap) }

// reorder puts a child ahead of one of its siblings.
func (w Writer) reorder(parent, name, before string) error {
	if before == name || content.CheckName(before) != nil || !Exists(w.Tx, content.Join(parent, before)) {
		return fault.NotFound.New("%s has no other child named %q", parent, before)
	}
	if _, inner := content.Split(parent); inner != "" {
		w.rewrite(parent, func(n *content.Node) *content.Node {
			copied, i := *n, n.ChildIndex(name)
			copied.Children = slices.Delete(slices.Clone(n.Children), i, i+1)
			copied.Children = slices.Insert(copied.Children, copied.ChildIndex(before), n.Children[i])
			return &copied
		})
		return nil
	}
	if name != content.ContentName {
		if err := w.noteReordering(content.Join(parent, name)); err != nil {
			return err
		}
	}
	after, moving := w.makeRoom(parent, name, before)
	for _, child := range moving {
		if err := w.setOrder(parent, child, after.next(w)); err != nil {
			return err
		}
	}
	if name == content.ContentName || !lookUp(w.Tx, content.Join(parent, name)).info.IsPage() {
		w.touch(parent)
	}
	return nil
}

// noteReordering keeps in a document's history the order that it is about to lose.
func (w Writer) noteReordering(path string) error {
	p := w.at(path)
	if p.info == nil {
		return NotFound(path)
	}
	w.put(p, w.noteMove(p, path))
	return nil
}

// returnToOrder gives a document the order that it once had among its siblings.
func (w Writer) returnToOrder(path string, order uint64) error {
	if err := w.noteReordering(path); err != nil {
		return err
	}
	p := lookUp(w.Tx, path)
	if !p.info.IsPage() {
		w.touch(content.Parent(path))
	}
	return w.setOrder(content.Parent(path), p.name(), freeOrder(w.Tx, p, order))
}

// freeOrder returns the first order from wanted on that none of a place's siblings has.
func freeOrder(r storage.Reader, p place, wanted uint64) uint64 {
	for sibling := range Children(r, content.Parent(p.path), wanted) {
		if sibling.Position > wanted {
			break
		}
		if sibling.Name != p.name() {
			wanted++
		}
	}
	return wanted
}

// spacing hands out rising orders. With no step, they come after all others.
type spacing struct{ last, step uint64 }

func (s *spacing) next(w Writer) uint64 {
	if s.step == 0 {
		return w.nextOrder()
	}
	s.last += s.step
	return s.last
}

// makeRoom returns the children that need new orders for name to come ahead of before, and those orders.
func (w Writer) makeRoom(parent, name, before string) (_ *spacing, moving []string) {
	info := lookUp(w.Tx, parent).info
	high := info.ContentOrder
	if before != content.ContentName {
		high = lookUp(w.Tx, content.Join(parent, before)).info.Order
	}
	low, reached := high-min(high, orderGap), false
	moving = []string{name}
	for child := range info.children(w.Tx, low) {
		reached = reached || child.Name == before
		switch step := (child.Position - low) / uint64(len(moving)+1); {
		case child.Name == name:
		case !reached:
			low = child.Position
		case step >= smallestGap, step > 0 && len(moving) == 1:
			return &spacing{low, step}, moving
		default:
			moving = append(moving, child.Name)
		}
	}
	return &spacing{}, moving
}

func (w Writer) setOrder(parent, child string, order uint64) error {
	path, _ := content.Split(content.Join(parent, child))
	if err := w.await(path, false); err != nil {
		return err
	}
	p := lookUp(w.Tx, path)
	info := *p.info
	if child == content.ContentName {
		info.ContentOrder = order
	} else {
		info.Order = order
	}
	w.put(p, &info)
	return nil
}
