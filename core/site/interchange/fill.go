package interchange

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// absentBinary is the value of a binary property that files mention without its bytes.
var absentBinary = content.Value{Type: content.TypeBinary}

func isAbsentBinary(v content.Value) bool { return v.Type == content.TypeBinary && v.Text() == "" }

// filler completes what files describe with what they cannot say.
type filler struct {
	isJSON      bool // which can carry no file, and not every type
	absentBytes int  // counts the binaries that could not be filled in
}

// fill returns incoming without placeholders or absent binaries, which it takes from known. That may be nil.
func (f *filler) fill(known, incoming *content.Node, defaultType string) *content.Node {
	if incoming.Type == "" && known != nil {
		return f.fillPlaceholder(known, incoming)
	}
	filled := &content.Node{Name: incoming.Name, Type: cmp.Or(incoming.Type, defaultType), Props: f.properties(known, incoming.Props)}
	if len(incoming.Children) > 0 {
		find := childFinder(known)
		filled.Children = make([]*content.Node, len(incoming.Children))
		for i, child := range incoming.Children {
			filled.Children[i] = f.fill(find(child.Name), child, content.UnstructuredType)
		}
	}
	if f.isJSON && known != nil {
		find := childFinder(incoming)
		for _, child := range known.Children {
			if _, _, isFile := child.File(); isFile && find(child.Name) == nil {
				filled.Children = append(filled.Children, child)
			}
		}
	}
	return filled
}

// fillPlaceholder returns known with only those children replaced that the placeholder has.
func (f *filler) fillPlaceholder(known, placeholder *content.Node) *content.Node {
	filled := &content.Node{Name: known.Name, Type: known.Type, Props: known.Props}
	inKnown, inPlaceholder := childFinder(known), childFinder(placeholder)
	for _, child := range known.Children {
		if incoming := inPlaceholder(child.Name); incoming != nil {
			child = f.fill(child, incoming, content.UnstructuredType)
		}
		filled.Children = append(filled.Children, child)
	}
	for _, child := range placeholder.Children {
		if inKnown(child.Name) == nil {
			filled.Children = append(filled.Children, f.fill(nil, child, content.UnstructuredType))
		}
	}
	return filled
}

func (f *filler) properties(known *content.Node, incoming content.Properties) content.Properties {
	kept := content.Properties{}
	if known != nil {
		for name, value := range known.Props {
			if other, stated := incoming[name]; f.cannotSay(value, other, stated) {
				kept[name] = value
			}
		}
	}
	absent := 0
	for name, value := range incoming {
		if isAbsentBinary(value) && kept[name].Type != content.TypeBinary {
			absent++
		}
	}
	if absent+len(kept) == 0 {
		return incoming
	}
	f.absentBytes += absent
	filled := make(content.Properties, len(incoming))
	maps.Copy(filled, incoming)
	maps.Copy(filled, kept)
	maps.DeleteFunc(filled, func(_ string, value content.Value) bool { return isAbsentBinary(value) })
	return filled
}

// cannotSay reports whether what the files have in place of a known value is their best attempt at it.
func (f *filler) cannotSay(known, incoming content.Value, stated bool) bool {
	if known.Type == content.TypeBinary {
		return isAbsentBinary(incoming) || f.isJSON && !stated
	}
	losesItsType := known.Type == content.TypeDecimal || known.Type == content.TypeWeakReference || len(known.Items) == 0 ||
		known.Type == content.TypeString && incoming.Type == content.TypeDate
	if !f.isJSON || !stated || !losesItsType || known.List != incoming.List {
		return false
	}
	converted, err := content.ParseList(incoming.Type, known.Items)
	return err == nil && slices.Equal(converted.Items, incoming.Items)
}
