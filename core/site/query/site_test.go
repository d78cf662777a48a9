package query_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/query/index"
)

var now = time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)

// site is an index.Source in memory, which counts what is read from it.
type site struct {
	documents map[string]*content.Node
	paths     []string
	postings  map[string][]index.Run // of the documents' places in paths

	documentsRead, keysRead int
}

func newSite(root *content.Node) *site {
	s := &site{documents: map[string]*content.Node{}}
	for path, n := range root.Walk("/") {
		if _, inner := content.Split(path); inner != "" {
			continue
		}
		document := *n
		document.Children = slices.DeleteFunc(slices.Clone(n.Children), func(c *content.Node) bool { return c.Name != content.ContentName })
		s.documents[path] = &document
	}
	s.paths, s.postings = slices.Sorted(maps.Keys(s.documents)), map[string][]index.Run{}
	for i, path := range s.paths {
		index.Terms(nil, s.documents[path], func(term []byte) {
			s.postings[string(term)] = append(s.postings[string(term)], index.Run{First: uint64(i), Last: uint64(i)})
		})
	}
	return s
}

func (s *site) Document(path string) (*content.Node, error) {
	s.documentsRead++
	return s.documents[path], nil
}

func (s *site) List(from string, limit int) (listed []index.Listed, err error) {
	first, _ := slices.BinarySearch(s.paths, from)
	for i := first; i < len(s.paths) && len(listed) < limit; i++ {
		listed = append(listed, index.Listed{Path: s.paths[i], Number: uint64(i)})
	}
	s.keysRead += len(listed)
	return listed, nil
}

func (s *site) PathsOf(documents index.Set) (paths []string, err error) {
	for number := range documents.All() {
		paths = append(paths, s.paths[number])
	}
	s.keysRead += len(paths)
	return paths, nil
}

func (s *site) Postings(from, to string) (index.Set, error) {
	var runs []index.Run
	for term, documents := range s.postings {
		if from <= term && term < to {
			runs = append(runs, documents...)
			s.keysRead++
		}
	}
	return index.NewSet(runs), nil
}

func (s *site) IsLonePage(string) bool { return false }

func (s *site) Unindexed() (index.Set, error) { return nil, nil }

// nodeOf reads a tree from JSON, with children in the order of their names. A text that starts
// with {Date} is one.
func nodeOf(t *testing.T, name, source string) *content.Node {
	t.Helper()
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(source), &members); err != nil {
		t.Fatal(err)
	}
	n := &content.Node{Name: name, Type: content.UnstructuredType, Props: content.Properties{}}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if bytes.HasPrefix(members[key], []byte("{")) {
			n.Children = append(n.Children, nodeOf(t, key, string(members[key])))
			continue
		}
		v, err := content.FromJSON(data.Value(members[key]))
		if date, ok := strings.CutPrefix(v.Text(), "{Date}"); ok {
			v, err = content.Parse(content.TypeDate, date)
		}
		switch {
		case err != nil:
			t.Fatal(err)
		case key == content.PrimaryTypeProp:
			n.Type = v.Text()
		default:
			n.Props[key] = v
		}
	}
	return n
}

func parse(t *testing.T, statement string) *query.Query {
	t.Helper()
	q, err := query.Parse(query.Request{Statement: statement, Now: now, Bindings: map[string]string{"title": "News"}})
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	return q
}

func (s *site) run(t *testing.T, q *query.Query, options query.Options) []string {
	t.Helper()
	var paths []string
	for path, err := range q.Paths(t.Context(), s, options) {
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return paths
}
