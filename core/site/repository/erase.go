package repository

import (
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple erasure

// erasure is a removed document that nothing leads to any more, and whose records are still to be deleted.
type erasure struct{ Document uint64 }

var erasures = storage.NewTable("entry erasure", func(e *erasure) string { return storage.Ascending(e.Document) })

// Erase puts the documents that are Deleted at a path beyond reach, with all that was below them.
// EraseSome then deletes their records.
func Erase(tx *storage.Tx, path string) error {
	if err := (Writer{Tx: tx}).await(path, true); err != nil {
		return err
	}
	for _, found := range formerly(tx, path) {
		if found.grave != nil {
			graves.Delete(tx, found.grave.key())
		} else {
			entries.Delete(tx, entryKey(found.parent, place{path: path}.name()))
		}
		doom(tx, found.info)
	}
	return nil
}

func doom(tx *storage.Tx, info *Info) {
	erasures.Put(tx, &erasure{info.Number()})
	locations.Delete(tx, storage.Ascending(info.Number()))
}

// EraseSome deletes as many records of erased documents as suit one commit, and reports whether there may
// be more. Found is given each revision just before it goes.
func EraseSome(tx *storage.Tx, found func(*history.Revision)) (more bool) {
	const atOnce = 128
	var documents []uint64
	for _, e := range erasures.Scan(tx, storage.Range{}) {
		documents = append(documents, e.Document)
		if len(documents) == atOnce {
			break
		}
	}
	room := atOnce
	for _, document := range documents {
		room -= doomChildren(tx, document, room)
		room -= history.Erase(tx, document, room, found)
		if room == 0 {
			break
		}
		search.Forget(tx, document)
		erasures.Delete(tx, storage.Ascending(document))
	}
	return len(documents) > 0
}

func doomChildren(tx *storage.Tx, parent uint64, limit int) (count int) {
	below := storage.Range{Prefix: storage.Ascending(parent)}
	for key, e := range entries.Scan(tx, below) {
		if count == limit {
			return count
		}
		count++
		entries.Delete(tx, key)
		if info := e.visible(tx); info != nil {
			doom(tx, info)
		}
	}
	for key, g := range graves.Scan(tx, below) {
		if count == limit {
			return count
		}
		count++
		graves.Delete(tx, key)
		doom(tx, g.Info)
	}
	return count
}

// IsErasing reports whether EraseSome has anything to do.
func IsErasing(r storage.Reader) bool {
	for range erasures.Scan(r, storage.Range{}) {
		return true
	}
	return false
}
