package repository

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Writer changes content in a transaction, in somebody's name.
type Writer struct {
	Tx    *storage.Tx
	By    string
	Actor string // the administrator who acts as By
	Time  time.Time
	Cause history.Cause
	Stamp bool // set cq:lastModified on the pages that change, as for a person's edit
	// Limited names those among By and the credited who may not read everything, so that new links to assets count as theirs.
	Limited []string
	// Relinks says that new links replace those that go, and so are by the same people.
	Relinks bool
	// Changed, if set, is told of each path whose document an edit is about to change. There is no After yet.
	Changed func(EditedDocument)
	// ForRelease is passed on to a stage's Aftermath.
	ForRelease bool
	// Surveyed spares a move or a removal the walk over its subtree, of which Changed then does not hear.
	// See Stage.Expect.
	Surveyed *Extent
	// Credited, CoAuthors and Forms: see history.Origin.
	Credited  string
	CoAuthors []string
	Forms     history.Forms

	stage   *Stage            // whose draft Tx is
	carried map[string]string // the Referrers of the document that nodes are being moved from
}

// Apply carries out an edit, whose paths need not be clean. After an error the transaction holds
// part of the edit, and must be given up.
func (w Writer) Apply(edit content.Edit) error {
	path, err := content.CleanPath(edit.Path)
	if err != nil {
		return err
	}
	if err := w.await(path, edit.Op != content.OpSet); err != nil {
		return err
	}
	switch edit.Op {
	case content.OpSet:
		err = w.set(path, edit)
	case content.OpAdd:
		err = placer{Writer: w}.add(path, edit.Node)
	case content.OpMerge:
		err = placer{Writer: w}.merge(path, edit.Node)
	case content.OpRemove:
		err = w.remove(path)
	case content.OpMove:
		err = w.move(path, edit)
	case content.OpVersion:
		err = w.version(path, cmp.Or(edit.Label, "version"))
	default:
		err = fault.Invalid.New("%q is not a kind of edit", edit.Op)
	}
	return cmp.Or(w.Tx.Err(), err)
}

// at is lookUp for a path that is about to be written.
func (w Writer) at(path string) place {
	if w.stage == nil {
		noteRead(w.Tx, path)
	}
	return lookUp(w.Tx, path)
}

// rewrite replaces the node at path, which exists, with what change makes of it. Nil removes a node
// inside a document.
func (w Writer) rewrite(path string, change func(*content.Node) *content.Node) {
	documentPath, inner := content.Split(path)
	p := w.at(documentPath)
	before := p.info.Read(w.Tx)
	if before == nil {
		return
	}
	if root := rewritten(before, inner, change); root != before {
		w.save(p, *p.info, notingFile(before, root))
	}
}

// notingFile has an edited picture say that its file may still hold the old metadata, if nothing else would.
func notingFile(before, after *content.Node) *content.Node {
	if before.Type != content.AssetType || after.Child(content.ContentName) == nil {
		return after
	}
	assumed := content.AssumedInFile(before, after)
	if assumed == "" {
		return after
	}
	return rewritten(after, content.ContentName, func(body *content.Node) *content.Node {
		noted := *body
		noted.Props = content.Properties{}
		maps.Copy(noted.Props, body.Props)
		noted.Props[content.InFileProp] = content.String(assumed)
		return &noted
	})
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
	copied.Children[i] = child
	if child == nil {
		copied.Children = slices.Delete(copied.Children, i, i+1)
	}
	return &copied
}

func (w Writer) stamps(info *Info) bool { return w.Stamp && info.IsPage() && info.HasContent }

func (w Writer) stamped(body *content.Node) *content.Node {
	copied := *body
	copied.Props = make(content.Properties, len(body.Props)+2)
	maps.Copy(copied.Props, body.Props)
	copied.Props[content.ModifiedProp] = content.Date(w.Time)
	copied.Props[content.ModifiedByProp] = content.String(w.By)
	return &copied
}
