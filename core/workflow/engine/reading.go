package engine

import (
	"slices"

	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// reading is what calls have read, in a draft that also holds their edits. A step that reads nothing
// costs no draft.
type reading struct {
	db       *storage.DB
	draft    *storage.Tx
	listings map[string][]string // the stored children of each node whose children were listed
}

func (r *reading) tx() *storage.Tx {
	if r.draft == nil {
		r.draft = r.db.Draft()
	}
	return r.draft
}

// children lists a node's children with the draft's edits, and remembers them without.
func (r *reading) children(path string) (names []string, err error) {
	if _, listed := r.listings[path]; !listed {
		if r.listings == nil {
			r.listings = map[string][]string{}
		}
		err = r.db.View(func(stored storage.Reader) error {
			r.listings[path] = repository.ChildNames(stored, path)
			return nil
		})
	}
	return repository.ChildNames(r.tx(), path), err
}

// outdated reports whether any content that was read has changed since.
func (r *reading) outdated(now storage.Reader) bool {
	for path, names := range r.listings {
		if !slices.Equal(names, repository.ChildNames(now, path)) {
			return true
		}
	}
	return r.draft != nil && repository.Outdated(r.draft, now)
}
