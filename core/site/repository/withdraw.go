package repository

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple leftBehind

// leftBehind is where a document was published when it was moved. Those paths may have been withdrawn
// or taken over since.
type leftBehind struct {
	NodeID []byte
	Paths  []string
}

var leftBehindByMoves = storage.NewTable("publication left behind", func(l *leftBehind) string { return string(l.NodeID) })

func (w Writer) leavePublicationsBehind(from string) {
	for _, path := range PublishedWithin(w.Tx, from) {
		left := &leftBehind{NodeID: Publications.Get(w.Tx, path).Root.ID[:], Paths: []string{path}}
		if earlier := leftBehindByMoves.Get(w.Tx, string(left.NodeID)); earlier != nil {
			left.Paths = slices.Compact(append(left.Paths, earlier.Paths...))
		}
		leftBehindByMoves.Put(w.Tx, left)
	}
}

// WithdrawFormer withdraws a payload's documents from where they were published before they were moved,
// and returns those paths.
func (w Writer) WithdrawFormer(path string) (withdrawn []string) {
	for _, document := range payloadDocuments(w.Tx, path) {
		left := leftBehindByMoves.Get(w.Tx, string(document.Root.ID[:]))
		if left == nil {
			continue
		}
		for _, former := range left.Paths {
			if live := Publications.Get(w.Tx, former); former != document.Path && live != nil && live.Root.ID == document.Root.ID {
				w.withdrawStale(former)
				withdrawn = append(withdrawn, former)
			}
		}
		leftBehindByMoves.Delete(w.Tx, string(left.NodeID))
	}
	return withdrawn
}

// payloadDocuments gives only the first of a payload that is too large to have been published whole.
func payloadDocuments(r storage.Reader, path string) []*Document {
	document := Documents.Get(r, path)
	if document == nil {
		return nil
	} else if document.HasParts {
		if payload, err := LoadPayload(r, path); err == nil {
			return payload.documents
		}
	}
	return []*Document{document}
}

// withdrawStale is withdraw, but spares the parts that are publications of what is at their paths now.
func (w Writer) withdrawStale(path string) {
	if !OtherPublished(w.Tx, path) {
		return
	}
	publication := Publications.Get(w.Tx, path)
	for _, name := range publication.Children {
		w.withdrawStale(content.Join(path, name))
	}
	w.unpublish(publication)
}

// OtherPublished reports whether what is published at a path is another node than the one there now, if any.
func OtherPublished(r storage.Reader, path string) bool {
	publication, document := Publications.Get(r, path), Documents.Get(r, path)
	return publication != nil && (document == nil || document.Root.ID != publication.Root.ID)
}

// PublishedWithin returns the paths that are published at or below root, whether or not they have content.
func PublishedWithin(r storage.Reader, root string) (paths []string) {
	if Publications.Get(r, root) != nil {
		paths = append(paths, root)
	}
	for path := range Publications.Scan(r, storage.Range{Prefix: content.Below(root)}.After(root)) {
		paths = append(paths, path)
	}
	return paths
}

// WithdrawOrphans withdraws all that is published within a path that has been deleted or moved. No
// content leads to those publications any more.
func (w Writer) WithdrawOrphans(root string) {
	if Get(w.Tx, root) == nil {
		for _, path := range PublishedWithin(w.Tx, root) {
			w.withdraw(path)
		}
	}
}

// withdraw removes a publication and the parts published with it. Child pages stay.
func (w Writer) withdraw(path string) {
	publication := Publications.Get(w.Tx, path)
	if publication == nil {
		return
	}
	// A folder that has only lost its index file still has its other files, which other pages may need.
	node := Node(w.Tx, path)
	lostIndex := publication.Root.IsMarkdown() && node != nil && !node.IsMarkdown()
	for _, name := range publication.Children {
		if part := content.Join(path, name); !lostIndex || Node(w.Tx, part) == nil {
			w.withdraw(part)
		}
	}
	w.unpublish(publication)
}

func (w Writer) unpublish(publication *Publication) {
	Publications.Delete(w.Tx, publication.Path)
	w.queueDelivery(publication.Path, publication.former())
}
