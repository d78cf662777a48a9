package engine

import (
	"slices"

	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// view is the content as one proposal's steps see it: one consistent state of the store, with their
// own edits on top. It remembers what they read, so that the commit can check it.
type view struct {
	db       *storage.DB
	cache    *repository.Cache
	priority storage.Priority
	draft    *storage.ConsistentDraft // nil until something is read, as many steps read nothing
	listings map[string][]string      // the stored children of each node whose children were listed
}

// tx returns the view's draft. Use it below a fault.Recover; see storage.ConsistentDraft.
func (v *view) tx() *storage.Tx {
	if v.draft == nil {
		v.draft = v.db.ConsistentDraft(v.priority, v.changed)
		v.cache.Serve(&v.draft.Tx)
	}
	return &v.draft.Tx
}

// children lists a node's children with the draft's edits, and remembers them without.
func (v *view) children(path string) ([]string, error) {
	tx := v.tx()
	if _, listed := v.listings[path]; !listed {
		if v.listings == nil {
			v.listings = map[string][]string{}
		}
		err := v.draft.Stored(func(stored storage.Reader) error {
			v.listings[path] = repository.ChildNames(stored, path)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return repository.ChildNames(tx, path), nil
}

// changed reports whether any content that was read is different now.
func (v *view) changed(now storage.Reader) bool {
	if v.draft == nil {
		return false
	}
	for path, names := range v.listings {
		if !slices.Equal(names, repository.ChildNames(now, path)) {
			return true
		}
	}
	return v.outdated() || repository.Outdated(v.tx(), now)
}

// outdated reports whether the view has itself run into such a change, and so can read no further.
func (v *view) outdated() bool { return v.draft != nil && v.draft.Outdated() }

func (v *view) close() {
	if v.draft != nil {
		v.draft.Close()
	}
}
