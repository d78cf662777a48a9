package repository

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Writer changes content in a transaction, in somebody's name.
type Writer struct {
	Tx    *storage.Tx
	By    string
	Time  time.Time
	Stamp bool // set cq:lastModified on the pages that change, as for a person's edit
	// Limited says that By may not read everything, so that their references to assets count as theirs.
	Limited bool
}

// Apply carries out an edit, whose paths need not be clean. After an error the transaction holds
// part of the edit, and must be given up.
func (w Writer) Apply(edit content.Edit) error {
	path, err := content.CleanPath(edit.Path)
	if err != nil {
		return err
	}
	switch edit.Op {
	case content.OpSet:
		return w.set(path, edit)
	case content.OpAdd:
		return placer{Writer: w}.add(path, edit.Node)
	case content.OpMerge:
		return placer{Writer: w}.merge(path, edit.Node)
	case content.OpRemove:
		return w.remove(path)
	case content.OpMove:
		return w.move(path, edit.To, edit.Before)
	case content.OpVersion:
		payload, err := LoadPayload(w.Tx, path)
		if err == nil {
			w.keepAs(payload, cmp.Or(edit.Label, "version"))
		}
		return err
	default:
		return fault.Invalid.New("%q is not a kind of edit", edit.Op)
	}
}

// rewrite replaces the node at path, which exists, with what change makes of it. Nil removes a node
// inside a document.
func (w Writer) rewrite(path string, change func(*content.Node) *content.Node) {
	documentPath, inner := content.Split(path)
	document := *Get(w.Tx, documentPath)
	if root := rewritten(document.Root, inner, change); root != document.Root {
		document.Root = root
		w.save(&document)
	}
}

// rewritten copies only the nodes on the way to the change.
func rewritten(n *content.Node, relative string, change func(*content.Node) *content.Node) *content.Node {
	if relative == "" {
		return change(n)
	}
	name, rest, _ := strings.Cut(relative, "/")
	i := n.ChildIndex(name)
	child := rewritten(n.Children[i], rest, change)
	if child == n.Children[i] {
		return n
	}
	copied := *n
	copied.Children = slices.Clone(n.Children)
	if copied.Children[i] = child; child == nil {
		copied.Children = slices.Delete(copied.Children, i, i+1)
	}
	return &copied
}

// save stores an edited copy of a document.
func (w Writer) save(document *Document) {
	if document.Editor != w.By {
		document.Editor, document.OtherEdit = w.By, document.Edit
	}
	document.Edit = editNumbers.Next(w.Tx)
	if w.Stamp && document.Root.Type == content.PageType && len(document.Root.Children) > 0 {
		document.Root = rewritten(document.Root, content.ContentName, w.stamped)
	}
	document.Referrers = w.referrers(document)
	Documents.Put(w.Tx, document)
	if document.Path == "/" || childKind(document.Root) == pageChild {
		return
	}
	if parent := *Get(w.Tx, content.Parent(document.Path)); !parent.HasParts {
		parent.HasParts = true
		Documents.Put(w.Tx, &parent)
	}
}

// touch records an edit of the document's payload that leaves the document itself as it is.
func (w Writer) touch(path string) {
	w.save(new(*Get(w.Tx, path)))
}

func (w Writer) stamped(body *content.Node) *content.Node {
	copied := *body
	copied.Props = content.Properties{}
	maps.Copy(copied.Props, body.Props)
	copied.Props[content.ModifiedProp] = content.Date(w.Time)
	copied.Props[content.ModifiedByProp] = content.String(w.By)
	return &copied
}
