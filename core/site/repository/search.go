package repository

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

// Select yields the paths that a query selects, each once. An error comes last. No scan is open
// while the caller has a path, so it may read and write in between.
func Select(ctx context.Context, r storage.Reader, q *query.Query, options query.Options) iter.Seq2[string, error] {
	return q.Paths(ctx, Source(r), options)
}

// Source returns the content for one run of a query.
func Source(r storage.Reader) index.Source { return &source{reader: r} }

type source struct {
	reader storage.Reader

	// What the latest call of List found, which a query goes on to read in that order.
	listed     []place
	prefetched int // up to where in listed
}

func (s *source) Document(path string) (*content.Node, error) {
	i, found := s.findListed(path)
	if !found {
		return Stat(s.reader, path).Read(s.reader), s.reader.Err()
	}
	if i >= s.prefetched && storage.IsDistant(s.reader) {
		s.prefetched = i + prefetchNodes(s.reader, s.listed[i:])
	}
	return s.listed[i].info.Read(s.reader), s.reader.Err()
}

func (s *source) IsLonePage(path string) bool {
	if i, found := s.findListed(path); found {
		return s.listed[i].info.LonePage
	}
	info := Stat(s.reader, path)
	return info != nil && info.LonePage
}

// findListed finds nothing for a draft, which must note each document that it reads.
func (s *source) findListed(path string) (position int, found bool) {
	if storage.IsDraft(s.reader) {
		return 0, false
	}
	return slices.BinarySearchFunc(s.listed, path, func(p place, path string) int { return strings.Compare(p.path, path) })
}

// isLonePage works out Info.LonePage.
func isLonePage(root *content.Node) bool {
	return root.Type == content.PageType && !slices.ContainsFunc(root.Children, holdsPage)
}

func holdsPage(n *content.Node) bool {
	return query.IsOfType(n, content.PageType) || slices.ContainsFunc(n.Children, holdsPage)
}

func (s *source) List(from string, limit int) ([]index.Listed, error) {
	s.listed, s.prefetched = s.listed[:0], 0
	listed := make([]index.Listed, 0, limit)
	add := func(path string, info *Info) bool {
		s.listed = append(s.listed, place{path: path, info: info})
		listed = append(listed, index.Listed{Path: path, Number: info.Number()})
		return len(listed) < limit
	}
	root := lookUp(s.reader, "/").info
	if rest, ok := strings.CutPrefix(from, "/"); ok && (rest != "" || add("/", root)) {
		walker{s.reader, add}.walk("/", root, rest)
	}
	return listed, s.reader.Err()
}

func (s *source) PathsOf(documents index.Set) (paths []string, err error) {
	const atOnce = 256
	for numbers := range slices.Chunk(slices.Collect(documents.All()), atOnce) {
		prefetchLocations(s.reader, numbers)
		for _, number := range numbers {
			if path := PathOf(s.reader, number); path != "" {
				paths = append(paths, path)
			}
		}
	}
	return paths, s.reader.Err()
}

func prefetchLocations(r storage.Reader, numbers []uint64) {
	if !storage.IsDistant(r) {
		return
	}
	keys := make([]string, len(numbers))
	for i, number := range numbers {
		keys[i] = storage.Ascending(number)
	}
	locations.Prefetch(r, slices.Values(keys))
	entries.Prefetch(r, func(yield func(string) bool) {
		for _, key := range keys {
			if at := locations.Get(r, key); at != nil && !yield(entryKey(at.Parent, at.Name)) {
				return
			}
		}
	})
}

func (s *source) Postings(from, to string) (index.Set, error) {
	return search.Postings(s.reader, from, to)
}

// Unindexed includes the root, which exists before it is stored.
func (s *source) Unindexed() (index.Set, error) {
	return search.Unindexed(s.reader).Union(index.Set{{First: rootNumber, Last: rootNumber}}), s.reader.Err()
}

// Locate returns the paths of the nodes with an id, written as a UUID. There can be several when
// content with a jcr:uuid was imported twice.
func Locate(r storage.Reader, id string) (paths []string) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return nil
	}
	wanted := content.ID(parsed)
	unindexed := search.Unindexed(r)
	indexed, err := search.Postings(r, index.IDTerm(wanted), index.IDTerm(wanted)+"\x00")
	storage.Fail(r, err)
	for number := range indexed.Union(unindexed).All() {
		holder := PathOf(r, number)
		if holder == "" {
			continue
		}
		root := lookUp(r, holder).info.Read(r)
		if root == nil {
			return nil
		}
		for path, node := range root.Walk(holder) {
			if imported, ok := node.ImportedID(); node.ID == wanted || ok && imported == wanted {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return paths
}

// heads implements search.Heads.
func heads(r storage.Reader) iter.Seq[history.Ref] {
	return func(yield func(history.Ref) bool) {
		for _, e := range entries.Scan(r, storage.Range{}) {
			if info := e.visible(r); info != nil && !yield(info.Revision) {
				return
			}
		}
		for _, g := range graves.Scan(r, storage.Range{}) {
			if !isPending(r, g.Stage) && !yield(g.Info.Revision) {
				return
			}
		}
	}
}

// Reindex builds the search index anew, while writes and queries go on.
func Reindex(ctx context.Context, db *storage.DB) error { return search.Rebuild(ctx, db, heads) }
