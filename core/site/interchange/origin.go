package interchange

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/fnv"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// fingerprint stands for the files of a document. The zero value matches none.
type fingerprint [16]byte

// origin is what a document remembers of its last import. It is stored as the document's Source.
type origin struct {
	originHeader
	// base is what the import's files said, encoded, if the document that it left differs from that.
	base []byte
}

// originHeader has a fixed size. Its fields are stored in this order.
type originHeader struct {
	Format   Format
	IsFolder bool // of a Markdown site, without a file of its own
	Files    fingerprint
	Path     uint64 // a hash, by which a document that has been moved or copied since is known
	Order    uint64 // a hash of the order of children that the files gave
	Nodes    uint32
}

// originOf returns the zero origin for a document that no import has written.
func originOf(record Record) (o origin) {
	size, err := binary.Decode(record.Source, binary.BigEndian, &o.originHeader)
	if err != nil {
		return origin{}
	}
	o.base = record.Source[size:]
	return o
}

// isOf reports whether a package from AEM has brought the document to a path.
func (o origin) isOf(path string) bool { return o.Format == FileVault && o.Path == hashOfNames(path) }

// isMovedTo reports whether the document at a path had another in the package from AEM that brought it.
func (o origin) isMovedTo(path string) bool { return o.Format == FileVault && !o.isOf(path) }

func (o origin) encode() []byte {
	header, _ := binary.Append(nil, binary.BigEndian, o.originHeader) // which fails only for a type without a fixed size
	return append(header, o.base...)
}

func hashOfNames(names ...string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(names, "/"))) // a hash takes all bytes
	return hash.Sum64()
}

// fingerprint reads the part's files unless their sums are known.
func (p part) fingerprint() (fingerprint, error) {
	described := []byte(p.context)
	for _, f := range p.files {
		sum, err := f.findSum()
		if err != nil {
			return fingerprint{}, err
		}
		// The files of a part lie close together, so a name from the first one's folder tells them apart wherever that is.
		name := f.name
		if f.folder != nil {
			name = strings.TrimPrefix(f.folder.path, p.files[0].folder.path) + name
		}
		described = append(described, "\x00"+name+"\x00"+sum...)
		if f.isExecutable != nil && *f.isExecutable {
			described = append(described, "\x00executable"...)
		}
	}
	sum := sha256.Sum256(described)
	return fingerprint(sum[:len(fingerprint{})]), nil
}

// baseOf returns a document as the files of its last import described it, or nil if that is no longer known.
func (o origin) baseOf(imported func() *content.Node) *content.Node {
	if len(o.base) == 0 {
		return imported()
	}
	var base content.Node
	if _, err := base.UnmarshalMsg(o.base); err != nil {
		return nil
	}
	return &base
}
