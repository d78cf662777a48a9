package live

import (
	"time"

	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple restoreNote

// restoreNote says when this workspace was last restored from a backup.
type restoreNote struct{ Time time.Time }

const restoreKey = "last"

var restoreNotes = storage.NewTable("restore note", func(*restoreNote) string { return restoreKey }).Local()

// NoteRestore records that the targets may hold what the store has never heard of.
func NoteRestore(tx *storage.Tx, now time.Time) { restoreNotes.Put(tx, &restoreNote{Time: now}) }

// WasRestored reports whether NoteRestore has been called.
func WasRestored(r storage.Reader) bool { return restoreNotes.Get(r, restoreKey) != nil }
