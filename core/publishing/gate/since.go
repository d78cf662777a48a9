package gate

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// The ways in which manifests differ besides their content. Each is about a whole document.
const (
	moved     content.DifferenceKind = "moved"
	takenBack content.DifferenceKind = "withdrawn or rolled back" // by someone else, which the request would undo
	withdrawn content.DifferenceKind = "to be withdrawn"
	deleted   content.DifferenceKind = "to be deleted"
)

// Differences lists what a reader of an earlier manifest would find otherwise in a later one. Paths are
// relative to payload where they lie in it.
func Differences(r storage.Reader, earlier, later *manifest.Manifest, payload string) (found []content.Difference) {
	add := func(entry manifest.Entry, differences ...content.Difference) {
		for _, difference := range differences {
			difference.Path = content.Join(entry.Path, difference.Path)
			if content.Within(difference.Path, payload) {
				difference.Path = strings.TrimPrefix(difference.Path[len(payload):], "/")
			}
			found = append(found, difference)
		}
	}
	before := published(earlier)
	for _, entry := range later.Entries {
		if entry.Action != manifest.Publish {
			continue
		}
		was, known := before[entry.Document]
		delete(before, entry.Document)
		if known && was.Path != entry.Path && entry.Reason != manifest.Part {
			add(entry, content.Difference{Kind: moved, Before: was.Path, After: entry.Path})
		}
		if known && was.TakenBack < entry.TakenBack {
			add(entry, content.Difference{Kind: takenBack})
		}
		if was.Revision != entry.Revision {
			add(entry, content.Diff(history.Read(r, RefOf(was)), history.Read(r, RefOf(entry)))...)
		}
		if order := among(was.Children, entry.Children); !slices.Equal(order, among(entry.Children, was.Children)) {
			add(entry, reordering(order, entry.Children))
		}
	}
	for _, entry := range earlier.Entries {
		if _, gone := before[entry.Document]; gone && entry.Action == manifest.Publish {
			add(entry, content.Difference{Kind: content.Removed})
		}
	}
	for _, entry := range earlier.Unshown(later) {
		if entry.Action == manifest.Withdraw {
			add(entry, content.Difference{Kind: withdrawn})
		}
	}
	for _, document := range later.Deletes {
		if !earlier.ListsDeleted([]uint64{document}) {
			arrived := manifest.Entry{Path: repository.PathOf(r, document)}
			add(arrived, content.Difference{Kind: deleted})
		}
	}
	return found
}

func published(m *manifest.Manifest) map[uint64]manifest.Entry {
	byDocument := map[uint64]manifest.Entry{}
	for _, entry := range m.Entries {
		if entry.Action == manifest.Publish {
			byDocument[entry.Document] = entry
		}
	}
	return byDocument
}

func reordering(before, after []string) content.Difference {
	return content.Difference{Kind: content.Reordered, Before: strings.Join(before, ", "), After: strings.Join(among(after, before), ", ")}
}

// Tree returns a document with its parts as a manifest publishes them, or nil if it does not.
func Tree(r storage.Reader, m *manifest.Manifest, document uint64) *content.Node {
	byPath := map[string]manifest.Entry{}
	for _, entry := range published(m) {
		byPath[entry.Path] = entry
	}
	var assemble func(entry manifest.Entry) *content.Node
	assemble = func(entry manifest.Entry) *content.Node {
		root := history.Read(r, RefOf(entry))
		if root == nil {
			return nil
		}
		tree := *root
		tree.Name, tree.Children = content.Name(entry.Path), nil
		for _, name := range entry.Children {
			child := root.Child(name)
			if child == nil {
				child = assemble(byPath[content.Join(entry.Path, name)])
			}
			if child != nil {
				tree.Children = append(tree.Children, child)
			}
		}
		return &tree
	}
	return assemble(published(m)[document])
}
