package interchange

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// vault splits a package into its documents.
type vault struct {
	blobs     Blobs
	filterSum string
}

// vaultEntry is a file or a folder that describes a node. A node may have several.
type vaultEntry struct {
	node      string
	file      *file   // X.xml, or the bytes of the file X
	isDocView bool    // it is X.xml
	folder    *folder // X, or beside the file X its sidecar
}

func (e vaultEntry) invalid(cause error) error {
	if e.file != nil {
		return e.file.invalid(cause)
	}
	return fault.Invalid.New("%s: %v", e.folder.path, cause)
}

// isBinaryProperty reports whether a file holds a property of its folder's node. A file with a sidecar is data, whatever its name.
func isBinaryProperty(f *file) bool {
	return strings.HasSuffix(f.name, binarySuffix) && f.folder.folder(f.name+sidecarSuffix) == nil
}

// entriesOf lists what describes the children of a folder's node.
func entriesOf(f *folder) (entries []vaultEntry, err error) {
	if f == nil || len(f.folders) == 0 && len(f.files) == 1 && f.files[0].name == nodeFile {
		return nil, nil
	}
	for _, name := range f.names() {
		if file := f.file(name); file != nil && name != nodeFile && !isBinaryProperty(file) {
			entry := vaultEntry{node: nodeNameOfFile(name), file: file, folder: f.folder(name + sidecarSuffix)}
			if entry.folder == nil {
				if entry.isDocView, err = isDocViewFile(file); err != nil {
					return nil, err
				}
			}
			if entry.isDocView {
				entry.node = nodeNameOfFile(strings.TrimSuffix(name, docViewSuffix))
			}
			entries = append(entries, entry)
		}
		base, isSidecar := strings.CutSuffix(name, sidecarSuffix)
		if sub := f.folder(name); sub != nil && (!isSidecar || f.file(base) == nil) {
			entries = append(entries, vaultEntry{node: nodeNameOfFile(base), folder: sub})
		}
	}
	return entries, nil
}

// part returns the document that holds the node at path. inline is what its parent's files say of it, or nil.
func (v *vault) part(path string, entries []vaultEntry, inline *content.Node) part {
	p := part{context: v.filterSum, mustRead: inline != nil}
	p.path, _ = content.Split(path)
	var children []vaultEntry
	for _, entry := range entries {
		below, err := entriesOf(entry.folder)
		if err != nil {
			return failedPart(p.path, err)
		}
		p.files = entry.appendOwnFiles(p.files)
		for _, child := range below {
			if child.node == content.ContentName || path != p.path {
				p.files = child.appendAllFiles(p.files)
			} else {
				children = append(children, child)
			}
		}
	}
	p.isBranch = len(children) > 0
	p.read = func() (*document, error) { return readVaultDocument(path, entries, inline, v.blobs) }
	p.below = func(read *document) []part { return v.children(p.path, children, read) }
	return p
}

// failedPart reports a mistake that was found while listing.
func failedPart(path string, err error) part {
	return part{path: path, kind: badPart, read: func() (*document, error) { return nil, err }}
}

func (e vaultEntry) appendOwnFiles(files []*file) []*file {
	if e.file != nil {
		files = append(files, e.file)
	}
	if e.folder == nil {
		return files
	}
	for _, f := range e.folder.files {
		if f.name == nodeFile || isBinaryProperty(f) {
			files = append(files, f)
		}
	}
	return files
}

func (e vaultEntry) appendAllFiles(files []*file) []*file {
	if e.file != nil {
		files = append(files, e.file)
	}
	if e.folder != nil {
		files = e.folder.appendFiles(files)
	}
	return files
}

// children come in the order that the parent's XML gives, and after that by file name. parent is nil if it was not read.
func (v *vault) children(path string, entries []vaultEntry, parent *document) (parts []part) {
	if parent == nil {
		parent = &document{}
	}
	if len(entries)+len(parent.inline) == 0 {
		return nil
	}
	names, byName := slices.Clone(parent.order), map[string][]vaultEntry{}
	for _, entry := range entries {
		names, byName[entry.node] = append(names, entry.node), append(byName[entry.node], entry)
	}
	done := map[string]bool{}
	for _, name := range names {
		if done[name] || byName[name] == nil && parent.inline[name] == nil {
			continue
		}
		done[name] = true
		if child, err := childPath(path, name); err != nil { // the parser has checked the names in XML
			parts = append(parts, failedPart(path, byName[name][0].invalid(err)))
		} else {
			parts = append(parts, v.part(child, byName[name], parent.inline[name]))
		}
	}
	return parts
}
