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
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = encode((*buffer)[:0], root)
	hash, _ := examine(asString(*buffer))
	return hex.EncodeToString(hash[:])
}

// examine returns the hash of sound encoded nodes, and whether they hold a binary. It works from that form
// because the properties are in order there.
func examine(encoded string) (hash [16]byte, hasBinaries bool) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	c := canonicalForm{decoder: decoder{rest: encoded}}
	*buffer = c.appendNode((*buffer)[:0])
	sum := sha256.Sum256(*buffer)
	return [16]byte(sum[:16]), c.hasBinaries
}

// canonicalForm turns encoded nodes into the bytes that are hashed.
type canonicalForm struct {
	decoder
	hasBinaries bool
}

func (c *canonicalForm) appendNode(b []byte) []byte {
	c.id(content.ID{})
	b = msgp.AppendString(b, c.text())
	for range c.count() {
		name, value := c.text(), c.borrowedValue()
		c.hasBinaries = c.hasBinaries || value.Type == content.TypeBinary
		if content.IsStamp(name) {
			continue
		}
		b = msgp.AppendBool(msgp.AppendUint8(msgp.AppendString(b, name), uint8(value.Type)), value.List)
		b = msgp.AppendArrayHeader(b, uint32(len(value.Items)))
		for _, item := range value.Items {
			b = msgp.AppendString(b, item)
		}
	}
	children := c.count()
	b = msgp.AppendArrayHeader(b, uint32(children))
	for range children {
		b = c.appendNode(msgp.AppendString(b, c.text()))
	}
	return b
}
