package repository

import (
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// MaxPayloadDocuments bounds what is reviewed or published in one piece, such as a folder of assets.
const MaxPayloadDocuments = 10_000

// Payload is what a review and an activation cover: a document and its descendants, without child pages.
type Payload struct {
	Path      string
	Root      *content.Node
	Revision  string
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
				return nil, TooLarge(documentPath)
			}
			if part := Get(r, content.Join(documents[i].Path, child.Name)); part != nil {
				documents = append(documents, part)
			}
		}
	}
	payload := &Payload{Path: documentPath, Root: assemble(documents), documents: documents}
	if latest := history.Get(r, root.Revision); len(documents) == 1 && latest != nil {
		payload.Revision = latest.NameIn(r) // which has been worked out already
	} else {
		payload.Revision = RevisionOf(payload.Root)
	}
	return payload, nil
}

// TooLarge is the error for a payload of more than MaxPayloadDocuments.
func TooLarge(path string) error {
	return fault.Invalid.New("%s holds more than %d nodes and assets, too many to review or publish as one payload; choose something below it", path, MaxPayloadDocuments)
}

// RevisionOf names a tree by its content; see history.NameOf.
func RevisionOf(root *content.Node) string { return history.NameOf(root) }
