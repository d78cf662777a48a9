package repository

import (
	"context"
	"iter"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/storage"
)

var documentsByTerm = Documents.Index("term", func(d *Document, keys *storage.Keys) {
	for _, term := range index.Terms(d.Root) {
		keys.Add(term)
	}
})

// Select yields the paths that a query selects, each once. An error comes last. No scan is open
// while the caller has a path, so it may read and write in between.
func Select(ctx context.Context, r storage.Reader, q *query.Query, options query.Options) iter.Seq2[string, error] {
	return q.Paths(ctx, Source(r), options)
}

// Source returns the content for one run of a query.
func Source(r storage.Reader) index.Source {
	return &source{reader: r, scanned: map[string]*Document{}}
}

type source struct {
	reader  storage.Reader
	scanned map[string]*Document // what the latest call of Paths has decoded anyway
}

func (s *source) Document(path string) (*content.Node, error) {
	document, ok := s.scanned[path]
	if !ok {
		document = Get(s.reader, path)
	}
	if document == nil {
		return nil, s.reader.Err()
	}
	return document.Root, s.reader.Err()
}

func (s *source) Paths(from string, limit int) ([]string, error) {
	clear(s.scanned)
	paths := make([]string, 0, limit)
	if from == "/" { // the root exists even before it is stored
		paths, from = append(paths, from), storage.Range{}.After(from).From
	}
	for path, document := range Documents.Scan(s.reader, storage.Range{From: from}) {
		s.scanned[path] = document
		if paths = append(paths, path); len(paths) >= limit {
			break
		}
	}
	return paths, s.reader.Err()
}

func (s *source) Postings(from, to string, limit int) ([]string, error) {
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	var keys []string
	for key := range documentsByTerm.Entries(s.reader, storage.Range{Prefix: from[:shared], From: from}) {
		if key >= to {
			break
		}
		if keys = append(keys, key); len(keys) == limit {
			break
		}
	}
	return keys, s.reader.Err()
}
