// Package live holds the public side: what is published at each path, the log of how it came to be,
// and the outbox of paths whose targets have yet to hear of it. Anyone may read it. Only Apply
// changes it, and Apply takes a review.Clearance.
package live

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Publication address
//msgp:newtime
//msgp:timezone utc

// Publication is the revision of a document that is public. It stays at its path, whatever happens
// to the content there, until it is withdrawn or replaced.
type Publication struct {
	Path     string
	Ref      history.Ref
	Revision string
	Children []string // the names of its jcr:content and its parts, in order
	Time     time.Time
	By       string
	OffTime  time.Time

	// What follows from its nodes, so that few callers need to read them.
	InSite   bool     // it belongs to a Markdown site
	SiteFile string   // its one file there, or "" for a bare folder
	IsFile   bool     // it has bytes of its own, as an asset does
	Uses     []string // the documents that it shows or links to
	IsPage   bool     // so it is no part of what is above it, whatever has become of its draft
	Owner    string   // the page that it was a part of when it was published on its own, or ""
}

// Root returns the document as it was published.
func (p *Publication) Root(r storage.Reader) *content.Node {
	root := history.Read(r, p.Ref)
	if root == nil {
		return nil
	}
	named := *root
	named.Name = content.Name(p.Path)
	return &named
}

// address says where a document is published. It is a table and not an index because the commit loop
// looks it up for each first publication, and a scan there waits for the disk.
type address struct {
	Document uint64
	Path     string
}

var (
	publications      = storage.NewTable("live document", func(p *Publication) string { return p.Path }).Remembered()
	publicationCount  = publications.Counter("nothing", func(_ *Publication, keys *storage.Keys) { keys.Add("") })
	publicationsByUse = publications.Index("use", func(p *Publication, keys *storage.Keys) {
		for _, used := range p.Uses {
			keys.Add(content.Below(used))
		}
	})
	publicationsByOwner = publications.Index("owner", func(p *Publication, keys *storage.Keys) {
		if p.Owner != "" {
			keys.Add(p.Owner)
		}
	})
	addresses = storage.NewTable("live address", func(a *address) string { return storage.Ascending(a.Document) })

	// Publications is keyed by path.
	Publications ReadOnly[Publication] = withStage{Guard(publications)}
	// Expiring has the publications in the order of their offTimes.
	Expiring = scheduler.Declare(publications, "off times", func(p *Publication) time.Time { return p.OffTime })
)

// PublishedCount returns the number of published documents.
func PublishedCount(r storage.Reader) int {
	if stageIsShown(r) {
		return publicationCount.Sum(r) + CurrentStage(r).Added
	}
	return publicationCount.Sum(r)
}

// AddressOf returns the path at which a document is published, or "". That differs from its path in
// the repository after a move.
func AddressOf(r storage.Reader, document uint64) string {
	if stageIsShown(r) {
		return stagedAddressOf(r, document, storedAddressOf(r, document))
	}
	return storedAddressOf(r, document)
}

// RevisionOf returns the revision of a document that is live, at whatever address, or the zero Ref.
func RevisionOf(r storage.Reader, document uint64) history.Ref {
	if path := AddressOf(r, document); path != "" {
		if publication := Publications.Get(r, path); publication != nil {
			return publication.Ref
		}
	}
	return history.Ref{}
}

func storedAddressOf(r storage.Reader, document uint64) string {
	if found := addresses.Get(r, storage.Ascending(document)); found != nil {
		return found.Path
	}
	return ""
}

// PartAt returns what is live at a path, unless that is a page. Pages are published and withdrawn by themselves.
func PartAt(r storage.Reader, path string) *Publication {
	if publication := Publications.Get(r, path); publication != nil && !publication.IsPage {
		return publication
	}
	return nil
}

// LooseParts returns the paths of the parts of a live page or folder that may have been published on their own.
func LooseParts(r storage.Reader, top *Publication) (paths []string) {
	if top.IsPage {
		for _, path := range publicationsByOwner.Entries(r, storage.Range{Prefix: storage.Fields(top.Path)}) {
			paths = append(paths, path)
		}
	} else if !top.IsFile {
		for path, below := range Publications.Scan(r, storage.Range{Prefix: content.Below(top.Path)}.After(top.Path)) {
			if !below.IsPage && !content.Within(below.Owner, top.Path) {
				paths = append(paths, path)
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return hasPageBetween(r, top.Path, path) })
}

// hasPageBetween reports whether a page is live below top and above a path, which is then a part of that page.
func hasPageBetween(r storage.Reader, top, path string) bool {
	for above := content.Parent(path); above != top; above = content.Parent(above) {
		if publication := Publications.Get(r, above); publication != nil && publication.IsPage {
			return true
		}
	}
	return false
}

// PublishedTree returns the node at path as it was published, with its parts, or nil.
func PublishedTree(r storage.Reader, path string) *content.Node {
	documentPath, inner := content.Split(path)
	publication := Publications.Get(r, documentPath)
	if publication == nil {
		return nil
	}
	root := publication.Root(r)
	if root == nil || inner != "" {
		return root.Find(inner)
	}
	body := root.Child(content.ContentName)
	root.Children = nil
	for _, name := range publication.Children {
		child := body
		if name != content.ContentName {
			child = PublishedTree(r, content.Join(path, name))
		}
		if child != nil {
			root.Children = append(root.Children, child)
		}
	}
	return root
}

// PublishedRevision returns the revision of what PublishedTree gives for a document, or "".
func PublishedRevision(r storage.Reader, path string) string {
	publication := Publications.Get(r, path)
	switch {
	case publication == nil:
		return ""
	case slices.ContainsFunc(publication.Children, func(name string) bool { return name != content.ContentName }):
		return history.NameOf(PublishedTree(r, path))
	default:
		return publication.Revision
	}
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

// UsersOf returns the live pages that show or link to exactly one path, sorted.
func UsersOf(r storage.Reader, path string) []string {
	return users(r, storage.Fields(content.Below(path)), func(user string) bool { return user == path })
}

// UsersWithin returns the live pages outside a subtree that show or link to anything in it, sorted.
func UsersWithin(r storage.Reader, root string) []string {
	return users(r, content.Below(root), func(user string) bool { return content.Within(user, root) })
}

func users(r storage.Reader, prefix string, skip func(user string) bool) (paths []string) {
	for _, user := range publicationsByUse.Entries(r, storage.Range{Prefix: prefix}) {
		if !skip(user) {
			paths = append(paths, user)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
