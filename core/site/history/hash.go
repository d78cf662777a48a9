package history

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/tinylib/msgp/msgp"

	"github.com/wftui/wftui/core/site/content"
)

// NameOf hashes all that a reader of the tree could see, apart from stamps and the root's name.
// Undoing an edit therefore brings the earlier name back. 128 bits keep an author from making two texts
// with one name. Stored approvals hold these names, so the way to make them can never change.
func NameOf(root *content.Node) string {
	hash := hashOf(root)
	return hex.EncodeToString(hash[:])
}

func hashOf(root *content.Node) [16]byte {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendCanonical((*buffer)[:0], root)
	sum := sha256.Sum256(*buffer)
	return [16]byte(sum[:16])
}

func appendCanonical(b []byte, n *content.Node) []byte {
	b = msgp.AppendString(b, n.Type)
	var room [24]string
	for _, name := range n.Props.AppendNames(room[:0]) {
		if content.IsStamp(name) {
			continue
		}
		value := n.Props[name]
		b = msgp.AppendBool(msgp.AppendUint8(msgp.AppendString(b, name), uint8(value.Type)), value.List)
		b = msgp.AppendArrayHeader(b, uint32(len(value.Items)))
		for _, item := range value.Items {
			b = msgp.AppendString(b, item)
		}
	}
	b = msgp.AppendArrayHeader(b, uint32(len(n.Children)))
	for _, child := range n.Children {
		b = appendCanonical(msgp.AppendString(b, child.Name), child)
	}
	return b
}
