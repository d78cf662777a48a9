package history

import (
	"iter"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// MaxBytes bounds the encoded nodes of one document.
const MaxBytes = storage.MaxRecordBytes

// Append adds a revision with new nodes. It follows previous, which is nil for a document's first.
// The caller has filled in all but Hash and Body, and leaves the revision alone from then on.
//
// In a draft the nodes are not encoded, since it is never stored; but see Sealed.
func Append(tx *storage.Tx, v, previous *Revision, root *content.Node) {
	v.root.Store(root)
	if storage.IsDraft(tx) {
		v.Body = Body{Length: unsealed}
	} else {
		v.seal(tx, previous)
		lately.put(v, root)
	}
	revisions.Insert(tx, v)
}

// AppendEvent is Append for a revision that leaves the nodes as they are, which it does not read.
func AppendEvent(tx *storage.Tx, v, previous *Revision) {
	v.share(previous)
	revisions.Insert(tx, v)
}

// unsealed is the Length of a body that has not been encoded.
const unsealed = -1

func (v *Revision) share(previous *Revision) {
	v.Hash, v.Body = previous.Hash, Body{Base: previous.Number, Length: previous.Body.Length, Size: previous.Body.Size}
	if previous.sharesBody() {
		v.Body.Base = previous.Body.Base
	}
}

// NameIn is Name for a revision that may be a draft's.
func (v *Revision) NameIn(r storage.Reader) string {
	if v.Body.Length == unsealed {
		return NameOf(v.Root(r))
	}
	return v.Name()
}

// AppendedSince visits the revisions that a draft has appended since a savepoint, oldest first.
func AppendedSince(draft *storage.Tx, since storage.Savepoint) iter.Seq[*Revision] {
	return func(yield func(*Revision) bool) {
		for key := range revisions.WrittenSince(draft, since) {
			if !yield(revisions.Get(draft, key)) {
				return
			}
		}
	}
}

// Sealed encodes the revisions that a draft has appended to one document, oldest first, and returns them
// ready for Insert. The reader holds the revisions before them. It may run beside the draft.
func Sealed(r storage.Reader, drafted []*Revision) []*Revision {
	sealed := make([]*Revision, len(drafted))
	var previous *Revision
	if first := drafted[0]; first.Action != Created {
		previous = Get(r, Ref{first.Document, first.Number - 1})
	}
	for i, draft := range drafted {
		v := &Revision{Ref: draft.Ref, Origin: draft.Origin, Action: draft.Action, Path: draft.Path, From: draft.From, Left: draft.Left, IsPage: draft.IsPage}
		switch {
		case draft.sharesBody() && previous == nil:
			storage.Fail(r, errNoBase)
		case draft.sharesBody():
			v.share(previous)
		default:
			v.root.Store(draft.root.Load())
			if i > 0 { // what it would be a difference from cannot be read yet
				previous = nil
			}
			v.seal(r, previous)
			v.root.Store(nil) // it would stay in the commit loop's cache for nothing
		}
		sealed[i], previous = v, v
	}
	return sealed
}

// Insert stores a revision that was Sealed, or shows one draft a revision of another.
func Insert(tx *storage.Tx, v *Revision) { revisions.Insert(tx, v) }

// Delete removes revisions that nothing refers to, and that no others are differences from.
func Delete(tx *storage.Tx, refs []Ref) { revisions.DeleteAll(tx, keysOf(refs)) }
