package history

import (
	"errors"

	"github.com/cespare/xxhash/v2"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// ReadLazily is Read for a caller that needs only a document's top, or one pass over it, as publishing
// does. It builds no nodes below jcr:content.
func ReadLazily(r storage.Reader, ref Ref) content.LazyTree { return Get(r, ref).Lazily(r) }

// ReadOutline returns the Outline of what ReadLazily does, or nil.
func ReadOutline(r storage.Reader, ref Ref) *content.Node { return Get(r, ref).Outline(r) }

// Outline is ReadOutline for a revision that is at hand. It may be called on nil.
func (v *Revision) Outline(r storage.Reader) *content.Node {
	if tree := v.Lazily(r); tree != nil {
		return tree.Outline()
	}
	return nil
}

// Lazily is ReadLazily for a revision that is at hand. It may be called on nil.
func (v *Revision) Lazily(r storage.Reader) content.LazyTree {
	if v == nil {
		return nil
	}
	if v.Decoded() != nil || v.Body.HasBinaries || v.sharesBody() {
		if root := v.Root(r); root != nil {
			return root
		}
		return nil
	}
	if tree := v.atHand(); tree != nil {
		return tree
	}
	tree, err := v.pack(r)
	if err != nil {
		v.fail(r, err)
		return nil
	}
	v.packed.Store(tree)
	lately.put(v, tree)
	return tree
}

// atHand returns the revision's nodes if they have lately been read in either way, and otherwise nil.
func (v *Revision) atHand() content.LazyTree {
	if tree := v.packed.Load(); tree != nil {
		return tree
	}
	return lately.get(v)
}

// packed is a document that is visited in its encoded form.
type packed struct {
	encoded string
	outline *content.Node
}

// pack checks the encoded nodes against their sum, since a visit has no way to report damage.
func (v *Revision) pack(r storage.Reader) (*packed, error) {
	encoded, err := v.encoded(r)
	if err != nil {
		return nil, err
	}
	if xxhash.Sum64String(encoded) != v.Body.Sum {
		return nil, errors.New("its nodes do not have their checksum")
	}
	d := decoder{rest: encoded, spareItems: 16}
	return &packed{encoded: encoded, outline: d.outline(nameAt(v.Path))}, nil
}

// Outline implements content.LazyTree.
func (p *packed) Outline() *content.Node { return p.outline }

// Visit implements content.Tree.
func (p *packed) Visit(visitor content.Visitor) {
	d := decoder{rest: p.encoded}
	d.visit(visitor, p.outline.Name, content.ID{})
}

// outline decodes a document's root and its one child, if it has one.
func (d *decoder) outline(name string) *content.Node {
	root := &content.Node{Name: name}
	d.own(root, content.ID{})
	if d.count() > 0 {
		body := &content.Node{Name: d.text()}
		d.own(body, root.ID)
		root.Children = []*content.Node{body}
	}
	return root
}

// visit reads a node and those below it. With a nil visitor it passes over them.
func (d *decoder) visit(visitor content.Visitor, name string, parent content.ID) {
	id := d.id(parent)
	if nodeType := d.text(); visitor != nil && !visitor.Enter(id, name, nodeType) {
		visitor = nil
	}
	for range d.count() {
		name, value := d.text(), d.borrowedValue()
		if visitor != nil {
			visitor.Property(name, value)
		}
	}
	for range d.count() {
		d.visit(visitor, d.text(), id)
	}
	if visitor != nil {
		visitor.Leave()
	}
}
