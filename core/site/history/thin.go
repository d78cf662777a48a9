package history

import (
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/storage"
)

// Thinning lists the revisions of one document that can go.
type Thinning struct {
	deleted []Ref // newest first, so that none goes before those that are differences from it
	hidden  []Ref // see Body.BaseOnly
}

// Len counts the revisions.
func (t Thinning) Len() int { return len(t.deleted) + len(t.hidden) }

// author is all that tells who had a hand in a revision.
type author struct {
	by, actor, credited, coAuthors string
	kind                           Kind
}

// PlanThinning picks up to limit of the revisions before head that were replaced before a time. It spares
// one that the caller names, those that are held, and moves, by which an import finds its pages. Between those it
// spares each author's latest, since nobody may approve what they had a hand in.
func PlanThinning(r storage.Reader, head, spared Ref, replacedBefore time.Time, limit int) (t Thinning) {
	bases, shared := map[uint64]bool{}, map[uint64]bool{} // of the revisions that stay
	authors := map[author]bool{}
	var replaced time.Time
	for _, v := range revisions.Scan(r, storage.Range{Prefix: storage.Ascending(head.Document), From: head.key()}) {
		if Held(r, v.Ref) {
			clear(authors)
		}
		who := author{v.By, v.Actor, v.Credited, strings.Join(slices.Concat(v.CoAuthors, v.Forms.Reviewers), "\n"), v.Cause.Kind}
		needed := v.Ref == head || v.Ref == spared || v.From != "" || shared[v.Number] || !replaced.Before(replacedBefore)
		stays := !v.Body.BaseOnly && (needed || Held(r, v.Ref) || !authors[who])
		if !v.Body.BaseOnly {
			replaced = v.Time
		}
		switch {
		case stays:
			authors[who] = true
			shared[v.Body.Base] = shared[v.Body.Base] || v.sharesBody()
		case t.Len() == limit:
			return t
		case !bases[v.Number]:
			t.deleted = append(t.deleted, v.Ref)
			continue
		case !v.Body.BaseOnly:
			t.hidden = append(t.hidden, v.Ref)
		}
		bases[v.Body.Base] = true
	}
	return t
}

// Apply thins the document, unless one of the revisions has been held since it was planned. A later
// revision cannot need any of them, since it builds only on what the head does.
func (t Thinning) Apply(tx *storage.Tx) {
	for _, refs := range [][]Ref{t.deleted, t.hidden} {
		for _, ref := range refs {
			if Held(tx, ref) {
				return
			}
		}
	}
	Delete(tx, t.deleted)
	for _, ref := range t.hidden {
		if v := Get(tx, ref); v != nil {
			base := &Revision{Ref: v.Ref, Path: v.Path, Hash: v.Hash, Body: v.Body}
			base.Body.BaseOnly = true
			revisions.Put(tx, base)
		}
	}
}

// Erase deletes up to limit of a document's revisions, held or not, and counts them. The newest go first,
// so that those that remain can be read. Found is given each just before.
func Erase(tx *storage.Tx, document uint64, limit int, found func(*Revision)) (erased int) {
	var keys []string
	for key, v := range revisions.Scan(tx, storage.Range{Prefix: storage.Ascending(document)}) {
		if len(keys) == limit {
			break
		}
		found(v)
		keys = append(keys, key)
	}
	revisions.DeleteAll(tx, keys)
	pins.DeleteAll(tx, keys)
	return len(keys)
}
