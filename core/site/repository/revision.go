package repository

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple keptPayload keptPart
//msgp:ignore Revision
//msgp:newtime
//msgp:timezone utc

// Revision is a payload as it once was, kept under a label.
type Revision struct {
	Name  string
	Root  *content.Node
	Label string
	Time  time.Time
	By    string
}

// keptPayload is how a Revision is stored: it points at a revision of each of the payload's documents.
type keptPayload struct {
	Node  content.ID // of the payload's root, so that it follows a move
	Name  string
	Parts []keptPart // parents first
	Label string
	Time  time.Time
	By    string
}

type keptPart struct {
	Path                string // relative to the payload
	Revision            history.Ref
	Order, ContentOrder uint64
}

var keptPayloads = storage.NewTable("kept payload", func(k *keptPayload) string { return string(k.Node[:]) + k.Name })

// tree returns nil if a part has been erased or thinned out. It may be called on nil.
func (k *keptPayload) tree(r storage.Reader) *content.Node {
	if k == nil {
		return nil
	}
	documents := make([]*Document, len(k.Parts))
	for i, part := range k.Parts {
		root := history.Read(r, part.Revision)
		if root == nil {
			return nil
		}
		documents[i] = &Document{Path: content.Join("/", part.Path), Root: root, Info: &Info{Order: part.Order, ContentOrder: part.ContentOrder}}
	}
	return assemble(documents)
}

func (w Writer) version(path, label string) error {
	payload, err := LoadPayload(w.Tx, path)
	if err == nil {
		w.keepAs(payload, label)
	}
	return err
}

func (w Writer) keepAs(payload *Payload, label string) {
	kept := &keptPayload{Node: payload.Root.ID, Name: payload.Revision, Label: label, Time: w.Time, By: w.By}
	for _, d := range payload.documents {
		relative := d.Path[min(len(d.Path), len(content.Below(payload.Path))):]
		kept.Parts = append(kept.Parts, keptPart{relative, d.Revision, d.Order, d.ContentOrder})
	}
	if w.stage != nil {
		w.stage.later = append(w.stage.later, func(w Writer) error { kept.store(w.Tx); return nil })
	} else {
		kept.store(w.Tx)
	}
}

func (k *keptPayload) store(tx *storage.Tx) {
	if k.Label != content.BeforeNewOriginal && k.Label != content.BeforeWriteback {
		for _, part := range k.Parts {
			history.Hold(tx, part.Revision)
		}
	}
	keptPayloads.Put(tx, k)
}

// Kept returns a payload as it was in the revision with that name, or nil. If that was not kept under a
// label, it is one of the payload's own document, without parts.
func Kept(r storage.Reader, payload *Payload, name string) *content.Node {
	if name == "" {
		return nil
	}
	if tree := keptPayloads.Get(r, string(payload.Root.ID[:])+name).tree(r); tree != nil {
		return tree
	}
	return history.Find(r, payload.documents[0].Revision, name).Root(r)
}

// Revisions returns a payload's kept revisions, newest first.
func Revisions(r storage.Reader, payload *Payload) (revisions []*Revision) {
	for _, k := range keptPayloads.Scan(r, storage.Range{Prefix: string(payload.Root.ID[:])}) {
		if tree := k.tree(r); tree != nil {
			revisions = append(revisions, &Revision{Name: k.Name, Root: tree, Label: k.Label, Time: k.Time, By: k.By})
		}
	}
	slices.SortStableFunc(revisions, func(a, b *Revision) int { return b.Time.Compare(a.Time) })
	return revisions
}
