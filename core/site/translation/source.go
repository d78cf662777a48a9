// Package translation remembers which text a language copy was made from, and turns the XLIFF that
// comes back for it into edits. Package xliff has the file format.
package translation

import (
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/translation/xliff"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple source
//msgp:newtime
//msgp:timezone utc

// source is the revision of a language copy that holds the text to translate. Only content.OpTranslate
// changes it, so no later edit or version of the copy can.
type source struct {
	Revision history.Ref
	Since    time.Time
}

// sources are keyed by the number of the copy's document, so they follow a move.
var sources = storage.NewTable("translation source", func(s *source) string { return storage.Ascending(s.Revision.Document) })

func keep(tx *storage.Tx, revision history.Ref, now time.Time) {
	history.Hold(tx, revision)
	sources.Put(tx, &source{Revision: revision, Since: now})
}

// Source returns the language copy at a path as it was when it was last made or updated.
func Source(r storage.Reader, path string) (*content.Node, error) {
	document, _ := content.Split(path)
	if info := repository.Stat(r, document); info != nil {
		if kept := sources.Get(r, storage.Ascending(info.Revision.Document)); kept != nil {
			return history.Read(r, kept.Revision), r.Err()
		}
	}
	return nil, xliff.NotACopy(path)
}

// Edits returns what a translation, as XLIFF, does to a language copy, or why it does not fit.
func Edits(r storage.Reader, path, written string) ([]content.Edit, error) {
	untranslated, err := Source(r, path)
	if err != nil {
		return nil, err
	}
	document, _ := content.Split(path)
	return xliff.Import(document, untranslated, written)
}

// Migrate is the storage.Migration for format 1, which marked the text to translate by a revision's label.
func Migrate(u *storage.Upgrade) error {
	const label = "to translate"
	return repository.Format1Revisions.Migrate(u, func(tx *storage.Tx, old *repository.Format1Revision) error {
		if old.Label != label {
			return nil
		}
		revision := repository.AdoptFormat1(tx, content.Join("/", old.Root.Name), old.Root, old.Time, old.By)
		if newest := sources.Get(tx, storage.Ascending(revision.Document)); newest == nil || old.Time.After(newest.Since) {
			keep(tx, revision, old.Time)
		}
		return nil
	})
}
