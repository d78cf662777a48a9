package history

import (
	"errors"

	"github.com/wftui/wftui/core/site/content"
)

var errBadNodes = errors.New("its nodes cannot be decoded")

// decoder reads what encode wrote. Every text is a part of one string, and nodes and items are cut from
// larger slices, so a document costs few allocations besides its maps.
type decoder struct {
	rest    string
	damaged bool

	nodes    []content.Node
	children []*content.Node
	items    []string

	oneItem    [1]string // of a borrowed value
	spareItems int       // the most that a new stock of items has to spare
}

func decode(encoded, name string) (*content.Node, error) {
	d := decoder{rest: encoded, spareItems: 256}
	root := d.node(name, content.ID{}, 0)
	if d.damaged || d.rest != "" {
		return nil, errBadNodes
	}
	return root, nil
}

func (d *decoder) node(name string, parent content.ID, depth int) *content.Node {
	n := &cut(&d.nodes, 1, len(d.rest)/256)[0]
	n.Name = name
	d.own(n, parent)
	d.damaged = d.damaged || depth > content.MaxDepth
	if count := d.count(); count > 0 {
		n.Children = cut(&d.children, count, len(d.rest)/256)
		for i := 0; i < count && !d.damaged; i++ {
			n.Children[i] = d.node(d.text(), n.ID, depth+1)
		}
	}
	return n
}

// own reads a node's id, type and properties.
func (d *decoder) own(n *content.Node, parent content.ID) {
	n.ID = d.id(parent)
	n.Type = d.text()
	if count := d.count(); count > 0 {
		n.Props = make(content.Properties, count)
		for range count {
			name := d.text()
			n.Props[name] = d.value()
		}
	}
}

func (d *decoder) id(parent content.ID) content.ID {
	id := parent
	if d.byte() == relatedID {
		copy(id[content.FamilyBytes:], d.take(len(id)-content.FamilyBytes))
	} else {
		copy(id[:], d.take(len(id)))
	}
	return id
}

func (d *decoder) value() content.Value {
	kind, count := d.byte(), 1
	value := content.Value{Type: content.Type(kind &^ listFlag), List: kind&listFlag != 0}
	if value.List {
		count = d.count()
	}
	value.Items = cut(&d.items, count, min(len(d.rest)/64, d.spareItems))
	for i := range value.Items {
		value.Items[i] = d.text()
	}
	if value.Type == content.TypeBinary {
		value.Size = int64(d.number())
	}
	d.damaged = d.damaged || value.Type > content.TypeBinary
	return value
}

// borrowedValue is value for a caller that is done with it before the next.
func (d *decoder) borrowedValue() content.Value {
	if d.rest == "" || content.Type(d.rest[0]) >= content.TypeBinary { // or a list
		return d.value()
	}
	kind := content.Type(d.byte())
	d.oneItem[0] = d.text()
	return content.Value{Type: kind, Items: d.oneItem[:]}
}

// cut takes n elements off a stock. If that has too few, it gets a new one with some to spare.
func cut[T any](stock *[]T, n, spare int) []T {
	if len(*stock) < n {
		*stock = make([]T, n+min(spare, 256))
	}
	taken := (*stock)[:n:n]
	*stock = (*stock)[n:]
	return taken
}

func (d *decoder) take(n int) (taken string) {
	if n > len(d.rest) {
		d.damaged = true
		return ""
	}
	taken, d.rest = d.rest[:n], d.rest[n:]
	return taken
}

func (d *decoder) byte() byte {
	if taken := d.take(1); taken != "" {
		return taken[0]
	}
	return 0
}

func (d *decoder) number() (n uint64) {
	for shift := 0; shift < 64; shift += 7 {
		b := d.byte()
		n |= uint64(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return n
}

// count reads how many of something follow. Each takes at least a byte, which bounds what damage can allocate.
func (d *decoder) count() int {
	n := d.number()
	if d.damaged || n > uint64(len(d.rest)) {
		d.damaged = true
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	if rest := d.rest; len(rest) > 0 && rest[0] < 0x80 && int(rest[0]) < len(rest) { // nearly all have a one-byte length
		end := 1 + int(rest[0])
		d.rest = rest[end:]
		return rest[1:end]
	}
	return d.take(d.count())
}
