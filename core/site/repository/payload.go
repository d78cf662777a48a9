package repository

import (
	"slices"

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
	Assets    []*Payload  // see Bind
	Withheld  []string    // referenced, but missing or not to be shown
	documents []*Document // its own, and then those of its Assets
	own       int         // how many are its own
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
	payload := &Payload{Path: documentPath, Root: assemble(documents), documents: documents, own: len(documents)}
	if latest := history.Get(r, root.Revision); len(documents) == 1 && latest != nil {
		payload.Revision = latest.NameIn(r) // which has been worked out already
	} else {
		payload.Revision = RevisionOf(payload.Root)
	}
	return payload, nil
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

// RevisionOf names a tree by its content; see history.NameOf.
func RevisionOf(root *content.Node) string { return history.NameOf(root) }
