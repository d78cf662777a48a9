package history

import (
	"encoding/binary"

	"github.com/wftui/wftui/core/site/content"
)

// A document's nodes are encoded depth first, with numbers as varints and each text after its length:
//
//	node      id, type, number of properties, properties by name, number of children, each one's name and node
//	id        ownID and 16 bytes; or relatedID and 2 bytes, if the rest is as in its parent's
//	property  name; its type, plus listFlag; for a list, its length; its items; for a binary, its size
//
// Nothing depends on what comes elsewhere, so an edit changes only its own bytes, and the difference is small.
// The root's name is left out, so that a move changes nothing.
const (
	ownID     = 0
	relatedID = 1
	listFlag  = 0x80
)

func encode(b []byte, root *content.Node) []byte { return appendNode(b, root, content.ID{}) }

func appendNode(b []byte, n *content.Node, parent content.ID) []byte {
	if n.ID.Family() == parent.Family() {
		b = append(append(b, relatedID), n.ID[content.FamilyBytes:]...)
	} else {
		b = append(append(b, ownID), n.ID[:]...)
	}
	b = appendText(b, n.Type)
	b = binary.AppendUvarint(b, uint64(len(n.Props)))
	var room [24]string
	for _, name := range n.Props.AppendNames(room[:0]) {
		b = appendValue(appendText(b, name), n.Props[name])
	}
	b = binary.AppendUvarint(b, uint64(len(n.Children)))
	for _, child := range n.Children {
		b = appendNode(appendText(b, child.Name), child, n.ID)
	}
	return b
}

func appendValue(b []byte, value content.Value) []byte {
	if value.List {
		b = binary.AppendUvarint(append(b, byte(value.Type)|listFlag), uint64(len(value.Items)))
		for _, item := range value.Items {
			b = appendText(b, item)
		}
	} else {
		b = appendText(append(b, byte(value.Type)), value.Text())
	}
	if value.Type == content.TypeBinary {
		b = binary.AppendUvarint(b, uint64(value.Size))
	}
	return b
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}
