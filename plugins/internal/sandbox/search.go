package sandbox

import (
	"context"
	"slices"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/query/index"
)

// Select returns the paths that a statement selects, with the query engine that wftui itself uses.
func (t *Tree) Select(ctx context.Context, statement string, now time.Time) (paths []string, err error) {
	parsed, err := query.Parse(query.Request{Statement: statement, Now: now})
	if err != nil {
		return nil, err
	}
	for path, err := range parsed.Paths(ctx, indexOf(t), query.Options{}) {
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// source is an index.Source without an index, so every query reads all documents. It hands out copies,
// since the reader edits them.
type source struct {
	tree  *Tree
	paths []string // sorted; a document's number is its place here
}

func indexOf(t *Tree) source {
	s := source{tree: t}
	for path := range t.root.Walk("/") {
		if _, inner := content.Split(path); inner == "" {
			s.paths = append(s.paths, path)
		}
	}
	slices.Sort(s.paths)
	return s
}

func (s source) Document(path string) (*content.Node, error) { return s.tree.Document(path), nil }

func (s source) List(from string, limit int) (listed []index.Listed, err error) {
	first, _ := slices.BinarySearch(s.paths, from)
	for i := first; i < len(s.paths) && len(listed) < limit; i++ {
		listed = append(listed, index.Listed{Path: s.paths[i], Number: uint64(i)})
	}
	return listed, nil
}

func (s source) PathsOf(documents index.Set) (paths []string, err error) {
	for number := range documents.All() {
		paths = append(paths, s.paths[number])
	}
	return paths, nil
}

func (s source) Postings(_, _ string) (index.Set, error) { return nil, nil }

func (s source) Unindexed() (index.Set, error) {
	return index.Set{{Last: uint64(len(s.paths) - 1)}}, nil
}

func (source) IsLonePage(string) bool { return false }
