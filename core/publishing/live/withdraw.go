package live

import (
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

var publicationsByNode = Publications.Index("node", func(p *Publication, keys *storage.Keys) { keys.Add(string(p.Root.ID[:])) })

// WithdrawFormer withdraws a payload's documents from where they were published before they were moved,
// and returns those paths.
func (w Writer) WithdrawFormer(path string) (withdrawn []string) {
	root := repository.Node(w.Tx, path)
	if payload, err := repository.LoadPayload(w.Tx, path); err == nil {
		root = payload.Root
	}
	var visit func(path string, node *content.Node)
	visit = func(path string, node *content.Node) {
		var former []string
		for _, at := range publicationsByNode.Entries(w.Tx, storage.Range{Prefix: storage.Fields(string(node.ID[:]))}) {
			former = append(former, at)
		}
		for _, at := range former {
			if at != path && Publications.Get(w.Tx, at) != nil {
				w.withdrawStale(at)
				withdrawn = append(withdrawn, at)
			}
		}
		for _, child := range node.Children {
			if child.Name != content.ContentName {
				visit(content.Join(path, child.Name), child)
			}
		}
	}
	if root != nil {
		visit(path, root)
	}
	return withdrawn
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
	publication, node := Publications.Get(r, path), repository.Node(r, path)
	return publication != nil && (node == nil || node.ID != publication.Root.ID)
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
	if repository.Node(w.Tx, root) == nil {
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
	node := repository.Node(w.Tx, path)
	lostIndex := publication.Root.IsMarkdown() && node != nil && !node.IsMarkdown()
	for _, name := range publication.Children {
		if part := content.Join(path, name); !lostIndex || repository.Node(w.Tx, part) == nil {
			w.withdraw(part)
		}
	}
	w.unpublish(publication)
}

func (w Writer) unpublish(publication *Publication) {
	Publications.Delete(w.Tx, publication.Path)
	w.queueDelivery(publication.Path, publication.former())
}
