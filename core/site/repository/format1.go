package repository

import (
	"cmp"
	"path"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple format1Document Format1Revision format1Adoption
//msgp:newtime
//msgp:timezone utc

// Format 1 kept each document whole under its path, and a copy of a payload for each kept revision.
type (
	format1Document struct {
		Path                string
		Root                *content.Node
		Order, ContentOrder uint64
		HasParts            bool
		Edit                uint64
		Editor              string
		OtherEdit           uint64
		Referrers           map[string]string
	}
	// Format1Revision is for migrations.
	Format1Revision struct {
		Name  string
		Root  *content.Node
		Label string
		Time  time.Time
		By    string
	}
	// format1Adoption remembers, during the upgrade, what a node id or a copy has become.
	format1Adoption struct {
		Key []byte
		Ref history.Ref
	}
)

var (
	format1Documents = storage.NewTable("document", func(d *format1Document) string { return d.Path }).Retired(2)
	// Format1Revisions is for migrations. Its keys are a payload's node id and the revision's name.
	Format1Revisions = storage.NewTable("revision", func(r *Format1Revision) string { return string(r.Root.ID[:]) + r.Name }).Retired(2)
	format1Adoptions = storage.NewTable("upgrade adoption", func(a *format1Adoption) string { return string(a.Key) }).Local().Retired(2)
	// format1Keeps is keyed by a kept revision's name, and then its document.
	format1Keeps = storage.NewTable("upgrade keep", func(a *format1Adoption) string { return string(a.Key) }).Local().Retired(2)
)

const format1Orders storage.Sequence = "order"

// format1Head numbers a document's present state. The copies of it take their times in milliseconds as
// their numbers, and so come before it and in order, whenever they are found.
const format1Head = 1 << 43

// Migrate is the storage.Migration that brings documents and kept revisions from format 1.
func Migrate(u *storage.Upgrade) error {
	err := u.Once(func(tx *storage.Tx) error {
		orderNumbers.Take(tx, format1Orders.Next(tx)*orderGap)
		return nil
	})
	if err == nil {
		err = format1Documents.Migrate(u, func(tx *storage.Tx, d *format1Document) error { d.migrate(tx, u.Now); return nil })
	}
	if err == nil {
		err = Format1Revisions.Migrate(u, func(tx *storage.Tx, r *Format1Revision) error { r.migrate(tx); return nil })
	}
	if err == nil {
		err = search.CatchUp(u.Context, u.DB, 1)
	}
	return err
}

// migrate relies on the order of paths, in which a parent comes first.
func (d *format1Document) migrate(tx *storage.Tx, now time.Time) {
	w, root := Writer{Tx: tx}, *d.Root
	p := lookUp(tx, d.Path)
	root.Name = p.name()
	info := &Info{
		Revision: history.Ref{Document: format1Number(tx, root.ID), Number: format1Head}, Type: root.Type, Extent: measure(&root),
		LonePage: isLonePage(&root),
		Order:    d.Order * orderGap, ContentOrder: d.ContentOrder * orderGap, HasContent: len(root.Children) > 0, HasParts: d.HasParts,
		Edit: d.Edit, Editor: d.Editor, OtherEdit: d.OtherEdit, Referrers: d.Referrers,
	}
	// Its cq:lastModified does not say since when the page has been like this: imports and steps left that alone.
	adopt(tx, info.Revision, d.Path, &root, now, d.Editor)
	search.Note(tx, search.State{}, search.State{Ref: info.Revision})
	w.link(p, info)
	w.count(1)
}

func (r *Format1Revision) migrate(tx *storage.Tx) {
	kept := &keptPayload{Node: r.Root.ID, Name: r.Name, Label: r.Label, Time: r.Time, By: r.By}
	// Format 1 did not note where the payload was, so it is taken to have been beside where it is now.
	root := content.Join(content.Parent(cmp.Or(PathOf(tx, format1Number(tx, r.Root.ID)), "/")), r.Root.Name)
	var split func(relative string, tree *content.Node, order int)
	split = func(relative string, tree *content.Node, order int) {
		ref := AdoptFormat1(tx, content.Join(root, relative), tree, r.Time, r.By)
		kept.Parts = append(kept.Parts, keptPart{relative, ref, uint64(order), uint64(max(0, tree.ChildIndex(content.ContentName)))})
		for i, child := range tree.Children {
			if child.Name != content.ContentName {
				split(path.Join(relative, child.Name), child, i)
			}
		}
	}
	split("", r.Root, 0)
	kept.store(tx)
	top := kept.Parts[0].Revision
	format1Keeps.Put(tx, &format1Adoption{Key: []byte(storage.Fields(r.Name) + storage.Ascending(top.Document)), Ref: top})
}

// Format1Document is for migrations. It returns the document that was reviewed at a path in a revision at some
// time, or else the one that is there now, or 0. An instance that had ended did not follow its page's moves.
func Format1Document(r storage.Reader, path, revision string, at time.Time) (document uint64) {
	if info := lookUp(r, path).info; info != nil {
		document = info.Number()
	}
	if format1Keeps.Get(r, storage.Fields(revision)+storage.Ascending(document)) != nil {
		return document
	}
	// Several pages can have the same content. The one meant had that name, and was kept nearest to that time.
	var meant *history.Revision
	for _, keep := range format1Keeps.Scan(r, storage.Range{Prefix: storage.Fields(revision)}) {
		kept := history.Get(r, keep.Ref)
		if kept == nil {
			continue
		}
		isNamed := func(v *history.Revision) bool { return content.Name(v.Path) == content.Name(path) }
		isNearer := meant == nil || kept.Time.Sub(at).Abs() < meant.Time.Sub(at).Abs()
		if meant == nil || isNamed(kept) && !isNamed(meant) || isNamed(kept) == isNamed(meant) && isNearer {
			meant = kept
		}
	}
	if meant == nil {
		return document
	}
	return meant.Document
}

// Format1State returns a document as the upgrade found it, or nil.
func Format1State(r storage.Reader, document uint64) *history.Revision {
	return history.Get(r, history.Ref{Document: document, Number: format1Head})
}

// AdoptFormat1 is for migrations. It makes a revision of a copy that format 1 held of a document, and holds
// it. Children other than jcr:content are left out. All copies whose roots have one id, and the document
// with that id if there still is one, get the same number; equal copies get the same revision.
func AdoptFormat1(tx *storage.Tx, path string, copied *content.Node, at time.Time, by string) history.Ref {
	root := *copied
	root.Name, root.Children = place{path: path}.name(), nil
	if body := copied.Child(content.ContentName); body != nil {
		root.Children = []*content.Node{body}
	}
	var ref history.Ref
	if earlier := format1Adoptions.Get(tx, copyKey(&root)); earlier != nil {
		ref = earlier.Ref
	} else {
		ref = history.Ref{Document: format1Number(tx, root.ID), Number: uint64(min(max(1, at.UnixMilli()), format1Head/2))}
		for history.Get(tx, ref) != nil {
			ref.Number++
		}
		adopt(tx, ref, path, &root, at, by)
	}
	history.Hold(tx, ref)
	return ref
}

// Format1Editor returns who last edited a revision from format 1, or "" if that is not known. A copy's By
// is only who had it kept, say by scheduling it.
func Format1Editor(r storage.Reader, revision *history.Revision) string {
	if revision.Number == format1Head {
		return revision.By
	}
	if root := history.Read(r, revision.Ref); root != nil {
		return root.Body().Props[content.ModifiedByProp].Text()
	}
	return ""
}

func adopt(tx *storage.Tx, ref history.Ref, path string, root *content.Node, at time.Time, by string) {
	origin := history.Origin{Time: at, By: by, Cause: history.Cause{Kind: history.Upgrade}}
	v := &history.Revision{Ref: ref, Origin: origin, Action: history.Edited, Path: path, IsPage: root.Type == content.PageType}
	history.Append(tx, v, nil, root)
	format1Adoptions.Put(tx, &format1Adoption{Key: []byte(copyKey(root)), Ref: ref})
}

// copyKey has the stamp too, which a revision's name leaves out.
func copyKey(root *content.Node) string {
	return string(root.ID[:]) + history.NameOf(root) + storage.Fields(root.Name, root.Body().Props[content.ModifiedProp].Text())
}

// format1Number returns the number of the document whose root has an id. Only the tree's root had none.
func format1Number(tx *storage.Tx, id content.ID) uint64 {
	if id == (content.ID{}) {
		return rootNumber
	}
	known := format1Adoptions.Get(tx, string(id[:]))
	if known == nil {
		known = &format1Adoption{Key: id[:], Ref: history.Ref{Document: rootNumber + documentNumbers.Next(tx)}}
		format1Adoptions.Put(tx, known)
	}
	return known.Ref.Document
}
