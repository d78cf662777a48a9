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

// source is an index.Source that is built for one query. It hands out copies, since the reader edits them.
type source struct {
	tree            *Tree
	paths, postings []string // sorted
}

func indexOf(t *Tree) source {
	s := source{tree: t}
	for path := range t.root.Walk("/") {
		if _, inner := content.Split(path); inner != "" {
			continue
		}
		s.paths = append(s.paths, path)
		for _, term := range index.Terms(t.Document(path)) {
			s.postings = append(s.postings, term+"\x00"+path)
		}
	}
	slices.Sort(s.paths)
	slices.Sort(s.postings)
	return s
}

func (s source) Document(path string) (*content.Node, error) { return s.tree.Document(path), nil }

func (s source) Paths(from string, limit int) ([]string, error) {
	first, _ := slices.BinarySearch(s.paths, from)
	return slices.Clone(s.paths[first : first+min(len(s.paths)-first, limit)]), nil
}

func (s source) Postings(from, to string, limit int) ([]string, error) {
	first, _ := slices.BinarySearch(s.postings, from)
	end, _ := slices.BinarySearch(s.postings, to)
	return slices.Clone(s.postings[first : first+max(0, min(end-first, limit))]), nil
}
