package history

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Get returns a revision, or nil if there is none or it has been thinned out.
func Get(r storage.Reader, ref Ref) *Revision {
	if ref.IsZero() {
		return nil
	}
	if v := revisions.Get(r, ref.key()); v != nil && !v.Body.BaseOnly {
		return v
	}
	return nil
}

// Read returns a document as it was in a revision: its root, whose only child, if any, is jcr:content.
// It is nil where Get is.
func Read(r storage.Reader, ref Ref) *content.Node { return Get(r, ref).Root(r) }

// Root is Read for a revision that is at hand. It may be called on nil.
func (v *Revision) Root(r storage.Reader) *content.Node {
	if v == nil {
		return nil
	}
	if root := v.root.Load(); root != nil {
		return root
	}
	root, err := v.decode(r)
	if err != nil {
		v.fail(r, err)
		return nil
	}
	v.root.CompareAndSwap(nil, root)
	return v.root.Load()
}

func (v *Revision) fail(r storage.Reader, damage error) {
	storage.Fail(r, fmt.Errorf("a stored revision of %s is damaged: %w", v.Path, damage))
}

// Decoded is Root if the nodes are at hand, and otherwise nil.
func (v *Revision) Decoded() *content.Node { return v.root.Load() }

func (v *Revision) decode(r storage.Reader) (*content.Node, error) {
	if !v.sharesBody() {
		return v.decodeOwn(r)
	}
	shared := v.base(r).Root(r)
	if shared == nil {
		return nil, errNoBase
	}
	if shared.Name == nameAt(v.Path) {
		return shared, nil
	}
	renamed := *shared
	renamed.Name = nameAt(v.Path)
	return &renamed, nil
}

func (v *Revision) decodeOwn(r storage.Reader) (*content.Node, error) {
	var encoded string
	switch tree := v.atHand().(type) {
	case *content.Node:
		return tree, nil
	case *packed:
		encoded = tree.encoded
	default:
		var err error
		if encoded, err = v.encoded(r); err != nil {
			return nil, err
		}
	}
	root, err := decode(encoded, nameAt(v.Path))
	if err == nil {
		lately.put(v, root)
	}
	return root, err
}

func nameAt(path string) string {
	if path == "/" {
		return ""
	}
	return content.Name(path)
}

// Prefetch says which revisions are about to be read; see storage.Table.Prefetch.
func Prefetch(r storage.Reader, refs []Ref) {
	if !storage.IsDistant(r) {
		return
	}
	revisions.Prefetch(r, slices.Values(keysOf(refs)))
	var bases []Ref
	for _, ref := range refs {
		if v := Get(r, ref); v != nil && v.Body.Base != 0 {
			bases = append(bases, Ref{ref.Document, v.Body.Base})
		}
	}
	revisions.Prefetch(r, slices.Values(keysOf(bases)))
}

// Recall hands a transaction a document's latest revision, which nothing rewrites; see storage.Table.Recall.
func Recall(tx *storage.Tx, latest *Revision) { revisions.Recall(tx, latest) }

func keysOf(refs []Ref) []string {
	keys := make([]string, len(refs))
	for i, ref := range refs {
		keys[i] = ref.key()
	}
	return keys
}

// List visits a document's revisions from head backwards.
func List(r storage.Reader, head Ref) iter.Seq[*Revision] {
	return values(revisions.Scan(r, storage.Range{Prefix: storage.Ascending(head.Document), From: head.key()}))
}

// OfRun visits the revisions that a bulk run has written: document by document, and newest first.
func OfRun(r storage.Reader, run uint64) iter.Seq[*Revision] {
	return func(yield func(*Revision) bool) {
		const atOnce = 128
		var keys []string
		for _, key := range revisionsByRun.Entries(r, storage.Range{Prefix: storage.Fields(storage.Ascending(run))}) {
			keys = append(keys, key)
		}
		for some := range slices.Chunk(keys, atOnce) {
			revisions.Prefetch(r, slices.Values(some))
			for _, key := range some {
				if v := revisions.Get(r, key); v != nil && !yield(v) {
					return
				}
			}
		}
	}
}

// MovedFrom visits the revisions that have moved a document away from a path, or from below it.
func MovedFrom(r storage.Reader, path string) iter.Seq[*Revision] {
	return values(revisionsByDeparture.Scan(r, storage.Range{Prefix: content.Below(path)}))
}

// MovedFromExactly is MovedFrom without what is below the path.
func MovedFromExactly(r storage.Reader, path string) iter.Seq[*Revision] {
	return values(revisionsByDeparture.Scan(r, storage.Range{Prefix: storage.Fields(content.Below(path))}))
}

// Latest returns a document's newest revision, or nil. That may be of a big change that is still pending.
func Latest(r storage.Reader, document uint64) *Revision {
	for v := range values(revisions.Scan(r, storage.Range{Prefix: storage.Ascending(document)})) {
		return v
	}
	return nil
}

// All visits the revisions of all documents. Among them are those of deleted documents, and of big
// changes that have not been committed yet.
func All(r storage.Reader) iter.Seq[*Revision] { return values(revisions.Scan(r, storage.Range{})) }

// WithBinaries is All for the revisions that wrote nodes with a binary, and gives those nodes.
func WithBinaries(r storage.Reader) iter.Seq2[*Revision, *content.Node] {
	return func(yield func(*Revision, *content.Node) bool) {
		for v := range All(r) {
			if !v.Body.HasBinaries {
				continue
			}
			if root := v.Root(r); root == nil || !yield(v, root) {
				return
			}
		}
	}
}

// Verify says what is wrong with a revision: its nodes cannot be read, or are not those that were hashed.
func (v *Revision) Verify(r storage.Reader) error {
	encoded, err := v.encoded(r)
	if err != nil {
		return err
	}
	if _, err := decode(encoded, ""); err != nil {
		return err
	}
	if hash, _ := examine(encoded); hash != v.Hash {
		return errors.New("its nodes do not have its hash")
	}
	return nil
}

func values(scan iter.Seq2[string, *Revision]) iter.Seq[*Revision] {
	return func(yield func(*Revision) bool) {
		scan(func(_ string, v *Revision) bool { return v.Body.BaseOnly || yield(v) })
	}
}

// Since returns the revisions that lead from since to head, newest first, and so all who have had a hand
// in the difference. If since is zero or of another document, that is all of them up to head.
func Since(r storage.Reader, head, since Ref) (later []*Revision) {
	const few = 16 // are read one by one, since in the commit loop a scan waits for the disk
	if since.Document != head.Document {
		since = Ref{}
	}
	if head.Number > since.Number+few {
		for v := range List(r, head) {
			if v.Number <= since.Number {
				break
			}
			later = append(later, v)
		}
		return later
	}
	for ref := head; ref.Number > since.Number; ref.Number-- {
		if v := Get(r, ref); v != nil {
			later = append(later, v)
		}
	}
	return slices.Clip(later)
}

// Find returns the newest revision up to head that has a Name, or nil.
func Find(r storage.Reader, head Ref, name string) *Revision {
	for v := range List(r, head) {
		if v.Name() == name {
			return v
		}
	}
	return nil
}

// Hold keeps a revision for good, whatever the retention. Whoever stores a Ref calls it in the same
// commit: for what is reviewed, released or published.
func Hold(tx *storage.Tx, ref Ref) {
	if !ref.IsZero() && !Held(tx, ref) {
		pins.Put(tx, &Pin{ref})
	}
}

// Held reports whether Hold has been called for a revision.
func Held(r storage.Reader, ref Ref) bool { return pins.Get(r, ref.key()) != nil }

// Observe calls observe with each revision that a commit has added; see storage.Table.Observe.
func Observe(db *storage.DB, observe func(added []*Revision)) (stop func()) {
	return revisions.Observe(db, func(changes []storage.Change[Revision]) {
		added := make([]*Revision, 0, len(changes))
		for _, change := range changes {
			if change.Old == nil {
				added = append(added, change.New)
			}
		}
		observe(added)
	})
}
