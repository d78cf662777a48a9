package repository

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// MaxPayloadDocuments bounds what is reviewed or published in one piece, such as a folder of assets.
const MaxPayloadDocuments = 10_000

// Payload is what a review and an activation cover: a document and its descendants, without child pages.
type Payload struct {
	Path      string
	Root      *content.Node
	Revision  string
	Assets    []*Payload // see Bind
	Withheld  []string   // referenced, but missing or not to be shown
	documents []*Document
}

// LoadPayload returns the payload that path is, or is inside.
func LoadPayload(r storage.Reader, path string) (*Payload, error) {
	documentPath, inner := content.Split(path)
	root := Get(r, documentPath)
	if root == nil || root.Root.Find(inner) == nil {
		return nil, NotFound(path)
	}
	documents := []*Document{root}
	for i := 0; i < len(documents); i++ {
		if !documents[i].HasParts {
			continue
		}
		for child := range documents[i].children(r, 0) {
			if child.IsPage || child.Name == content.ContentName {
				continue
			}
			if len(documents) == MaxPayloadDocuments {
				return nil, fault.Invalid.New("%s holds more than %d nodes and assets, too many to review or publish as one payload; choose something below it", documentPath, MaxPayloadDocuments)
			}
			if part := Get(r, content.Join(documents[i].Path, child.Name)); part != nil {
				documents = append(documents, part)
			}
		}
	}
	tree := assemble(documents)
	return &Payload{Path: documentPath, Root: tree, Revision: RevisionOf(tree), documents: documents}, nil
}

// LastEdit returns the number of the payload's latest edit.
func (p *Payload) LastEdit() (number uint64) {
	for _, document := range p.documents {
		number = max(number, document.Edit)
	}
	return number
}

// EditedByOthers reports whether anyone but editor has edited the payload after an edit number.
func (p *Payload) EditedByOthers(editor string, after uint64) bool {
	return slices.ContainsFunc(p.documents, func(d *Document) bool {
		return d.OtherEdit > after || d.Edit > after && d.Editor != editor
	})
}

// RevisionOf hashes all that a reader of the tree could see, apart from stamps and the root's name.
// Undoing an edit therefore brings the earlier revision back. 128 bits keep an author from making
// two texts with one revision.
func RevisionOf(root *content.Node) string {
	sum := sha256.Sum256(appendCanonical(nil, root))
	return hex.EncodeToString(sum[:16])
}

func appendCanonical(b []byte, n *content.Node) []byte {
	b = msgp.AppendString(b, n.Type)
	for _, name := range slices.Sorted(maps.Keys(n.Props)) {
		if value := n.Props[name]; !content.IsStamp(name) {
			b = msgp.AppendBool(msgp.AppendUint8(msgp.AppendString(b, name), uint8(value.Type)), value.List)
			b = msgp.AppendArrayHeader(b, uint32(len(value.Items)))
			for _, item := range value.Items {
				b = msgp.AppendString(b, item)
			}
		}
	}
	b = msgp.AppendArrayHeader(b, uint32(len(n.Children)))
	for _, child := range n.Children {
		b = appendCanonical(msgp.AppendString(b, child.Name), child)
	}
	return b
}
