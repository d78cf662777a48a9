package repository

import (
	"iter"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Below visits the documents below path, in order of path, without reading their nodes.
func Below(r storage.Reader, path string) iter.Seq2[string, *Info] {
	return func(yield func(string, *Info) bool) {
		if info := Stat(r, path); info != nil {
			walker{r, yield}.walk(content.Below(path), info, "")
		}
	}
}

// Descendants is Below with each document's nodes.
func Descendants(r storage.Reader, path string) iter.Seq2[string, *Document] {
	const atOnce = 64
	return func(yield func(string, *Document) bool) {
		var waiting []place
		flush := func() bool {
			for fetched := 0; len(waiting) > 0; fetched, waiting = fetched-1, waiting[1:] {
				if fetched == 0 {
					fetched = prefetchNodes(r, waiting)
				}
				if document := waiting[0].info.document(r, waiting[0].path); document == nil || !yield(document.Path, document) {
					return false
				}
			}
			return true
		}
		for path, info := range Below(r, path) {
			waiting = append(waiting, place{path: path, info: info})
			if len(waiting) == atOnce && !flush() {
				return
			}
		}
		flush()
	}
}

// Survey measures the node at path with all its descendants. It reads only their entries.
func Survey(r storage.Reader, path string) Extent {
	if _, inner := content.Split(path); inner != "" {
		return Extent{Nodes: measure(Node(r, path)).Nodes}
	}
	return survey(r, path, func(place) {})
}

// survey measures the subtree of a document, and visits each of its places.
func survey(r storage.Reader, path string, visit func(place)) Extent {
	root := lookUp(r, path)
	if root.info == nil {
		return Extent{}
	}
	all := root.info.Extent
	visit(root)
	for below, info := range Below(r, path) {
		all.include(below[len(content.Below(path))-1:], info.Extent)
		visit(place{path: below, info: info})
	}
	return all
}

// include adds what lies at a path that starts with a slash, relative to the root.
func (e *Extent) include(at string, other Extent) {
	e.Documents += other.Documents
	e.Nodes += other.Nodes
	e.Bytes += other.Bytes
	e.Depth = max(e.Depth, strings.Count(at, "/")+other.Depth)
	e.PathBytes = max(e.PathBytes, len(at)+other.PathBytes)
}

// measure returns the Extent of a document's nodes, which may be nil.
func measure(n *content.Node) Extent {
	const nodeBytes, valueBytes, itemBytes = 24, 4, 3 // besides the texts
	if n == nil {
		return Extent{}
	}
	e := Extent{Documents: 1, Nodes: 1, Bytes: nodeBytes + len(n.Name) + len(n.Type)}
	for name, value := range n.Props {
		e.Bytes += valueBytes + len(name)
		for _, item := range value.Items {
			e.Bytes += itemBytes + len(item)
		}
	}
	for _, child := range n.Children {
		inner := measure(child)
		e.Nodes, e.Bytes = e.Nodes+inner.Nodes, e.Bytes+inner.Bytes
		e.Depth, e.PathBytes = max(e.Depth, 1+inner.Depth), max(e.PathBytes, 1+len(child.Name)+inner.PathBytes)
	}
	return e
}

// walker visits documents in the order of their paths. That is nearly the order of a depth-first walk by
// name, but a slash sorts after some characters: "a-b" comes between "a" and "a/b".
type walker struct {
	r     storage.Reader
	yield func(string, *Info) bool
}

// subtree is the documents below a child, which wait for their turn.
type subtree struct {
	prefix string // the child's name and a slash
	info   *Info
}

// walk visits what lies below a document, whose descendants' paths start with prefix, and continue with
// from or something later. It reports whether the caller wants more.
func (w walker) walk(prefix string, parent *Info, from string) bool {
	if !parent.HasChildren {
		return true
	}
	waiting := w.straddling(parent, from) // the one that is due first comes last
	walkUpTo := func(name string) bool {
		for ; len(waiting) > 0 && waiting[len(waiting)-1].prefix < name; waiting = waiting[:len(waiting)-1] {
			next := waiting[len(waiting)-1]
			rest, inside := strings.CutPrefix(from, next.prefix)
			if !inside {
				rest = ""
			}
			if !w.walk(prefix+next.prefix, next.info, rest) {
				return false
			}
		}
		return true
	}
	key := storage.Ascending(parent.Number())
	for _, e := range entries.Scan(w.r, storage.Range{Prefix: key, From: key + from}) {
		info := e.visible(w.r)
		if info == nil {
			continue
		}
		if !walkUpTo(e.Name) || !w.yield(prefix+e.Name, info) {
			return false
		}
		if info.HasChildren {
			waiting = append(waiting, subtree{e.Name + "/", info})
		}
	}
	return walkUpTo("\xff")
}

// straddling returns the children that come before from, while some of their descendants may not.
func (w walker) straddling(parent *Info, from string) (found []subtree) {
	for i := 1; i < len(from) && from[i-1] != '/'; i++ {
		if from[i] > '/' {
			continue
		}
		if info := entries.Get(w.r, entryKey(parent.Number(), from[:i])).visible(w.r); info != nil {
			found = append(found, subtree{from[:i] + "/", info})
		}
	}
	return found
}
