package repository

import (
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Revision Binding
//msgp:newtime
//msgp:timezone utc

// Revision is a payload as it once was.
type Revision struct {
	Name  string
	Root  *content.Node
	Label string
	Time  time.Time
	By    string
}

// Revisions are keyed by node id, so that they follow a move.
var revisions = storage.NewTable("revision", func(r *Revision) string { return string(r.Root.ID[:]) + r.Name })

// Binding is the assets that a revision covers: each one's revision by its path.
type Binding struct {
	Key    string // the payload's node id and the revision
	Assets map[string]string
}

var bindings = storage.NewTable("binding", func(b *Binding) string { return b.Key })

// KeptAssets returns the revisions, by path, of the assets that were bound to a kept revision.
func KeptAssets(r storage.Reader, payload *Payload, revision string) map[string]string {
	if binding := bindings.Get(r, string(payload.Root.ID[:])+revision); binding != nil {
		return binding.Assets
	}
	return nil
}

// Keep stores the present revision of a payload and its bound assets, unless it is kept already.
func (w Writer) Keep(payload *Payload, label string) {
	if Kept(w.Tx, payload, payload.Revision) == nil {
		w.keepAs(payload, label)
	}
	if len(payload.Assets) == 0 {
		return
	}
	binding := &Binding{Key: string(payload.Root.ID[:]) + payload.Revision, Assets: map[string]string{}}
	for _, asset := range payload.Assets {
		w.Keep(asset, label)
		binding.Assets[asset.Path] = asset.Revision
	}
	bindings.Put(w.Tx, binding)
}

func (w Writer) keepAs(payload *Payload, label string) {
	revisions.Put(w.Tx, &Revision{Name: OwnRevision(payload.Revision), Root: payload.Root, Label: label, Time: w.Time, By: w.By})
}

// Kept returns one of a payload's kept revisions, or nil.
func Kept(r storage.Reader, payload *Payload, name string) *content.Node {
	if revision := revisions.Get(r, string(payload.Root.ID[:])+OwnRevision(name)); revision != nil {
		return revision.Root
	}
	return nil
}

// AllRevisions visits the kept revisions of every payload, removed ones included.
func AllRevisions(r storage.Reader) iter.Seq2[string, *Revision] {
	return revisions.Scan(r, storage.Range{})
}

// Revisions returns a payload's kept revisions, newest first.
func Revisions(r storage.Reader, payload *Payload) (kept []*Revision) {
	for _, revision := range revisions.Scan(r, storage.Range{Prefix: string(payload.Root.ID[:])}) {
		kept = append(kept, revision)
	}
	slices.SortStableFunc(kept, func(a, b *Revision) int { return b.Time.Compare(a.Time) })
	return kept
}
