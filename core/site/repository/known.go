package repository

import (
	"cmp"
	"iter"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// LastPath returns where a document is, or else where Undelete finds it, with its parent's number.
// The path is "" for a document that has been erased.
func LastPath(r storage.Reader, number uint64) (path string, parent uint64) {
	for depth := 0; number != rootNumber; depth++ {
		at := locations.Get(r, storage.Ascending(number))
		if at == nil || depth > 2*content.MaxDepth {
			return "", 0
		}
		path, number, parent = "/"+at.Name+path, at.Parent, cmp.Or(parent, at.Parent)
	}
	return cmp.Or(path, "/"), parent
}

// Known is a document that is at a path, or has been removed from there.
type Known struct {
	Path string
	*Info
	Removed bool // by itself, or with something above it
}

// KnownAt returns the document at a path, if there is one, and then those that are Deleted there.
func KnownAt(r storage.Reader, path string) (known []Known) {
	if info := lookUp(r, path).info; info != nil {
		known = append(known, Known{Path: path, Info: info})
	}
	for _, info := range Deleted(r, path) {
		known = append(known, Known{Path: path, Info: info, Removed: true})
	}
	return known
}

// WithDescendants visits a document and all that is or was below it, parents first. Nothing is read
// but their entries.
func (k Known) WithDescendants(r storage.Reader) iter.Seq[Known] {
	return func(yield func(Known) bool) {
		for waiting := []Known{k}; len(waiting) > 0; {
			next := waiting[len(waiting)-1]
			if !yield(next) {
				return
			}
			waiting = append(waiting[:len(waiting)-1], next.knownChildren(r)...)
		}
	}
}

func (k Known) knownChildren(r storage.Reader) (children []Known) {
	if !k.HasChildren {
		return nil
	}
	below := storage.Range{Prefix: storage.Ascending(k.Number())}
	for _, e := range entries.Scan(r, below) {
		if info := e.visible(r); info != nil {
			children = append(children, Known{Path: content.Join(k.Path, e.Name), Info: info, Removed: k.Removed})
		}
	}
	for _, g := range graves.Scan(r, below) {
		if !isPending(r, g.Stage) {
			children = append(children, Known{Path: content.Join(k.Path, g.Name), Info: g.Info, Removed: true})
		}
	}
	return children
}

// HasMoreBelow reports whether more than some number of documents are below one, which may have been
// removed with them.
func (i *Info) HasMoreBelow(r storage.Reader, most int) bool {
	return !walker{r, func(string, *Info) bool {
		most--
		return most >= 0
	}}.walk("", i, "")
}

// info finds the document, whether or not it has been removed.
func (l *location) info(r storage.Reader) *Info {
	key := entryKey(l.Parent, l.Name)
	if info := entries.Get(r, key).visible(r); info != nil && info.Number() == l.Document {
		return info
	}
	for _, g := range graves.Scan(r, storage.Range{Prefix: storage.Fields(key)}) {
		if g.Info.Number() == l.Document && !isPending(r, g.Stage) {
			return g.Info
		}
	}
	return nil
}

// ByNumber describes a document whether or not it has been removed, or returns nil.
func ByNumber(r storage.Reader, number uint64) *Info {
	if at := locations.Get(r, storage.Ascending(number)); at != nil {
		return at.info(r)
	}
	return nil
}

// RemovalOf returns the revision that removed a document, or else the nearest thing above it. It is nil for
// a document that is not removed.
func RemovalOf(r storage.Reader, info *Info) *history.Revision {
	for info != nil {
		if head := history.Get(r, info.Revision); head != nil && head.Action == history.Removed {
			return head
		}
		_, parent := LastPath(r, info.Number())
		info = ByNumber(r, parent)
	}
	return nil
}

// LastDeleted returns the document that was last deleted from a path, without its parts, or nil.
func LastDeleted(r storage.Reader, path string) *Payload {
	for _, info := range Deleted(r, path) {
		if last := info.document(r, path); last != nil {
			return &Payload{Path: path, Root: last.Root, Revision: info.latest(r).Name(), documents: []*Document{last}}
		}
	}
	return nil
}

// ShortestName is how many letters of a revision's name will do.
const ShortestName = 8

// FindRevision returns the newest revision with a name among the documents that are KnownAt a path, or nil.
func FindRevision(r storage.Reader, path, name string) *history.Revision {
	if len(name) < ShortestName {
		return nil
	}
	for _, known := range KnownAt(r, path) {
		for v := range history.List(r, known.Revision) {
			if strings.HasPrefix(v.Name(), strings.ToLower(name)) {
				return v
			}
		}
	}
	return nil
}
