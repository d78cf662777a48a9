package translation

import (
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Migrate is the storage.Migration for format 1, which marked the text to translate by a revision's label.
func Migrate(u *storage.Upgrade) error {
	const label = "to translate"
	return repository.Format1Revisions.Migrate(u, func(tx *storage.Tx, old *repository.Format1Revision) error {
		if old.Label != label {
			return nil
		}
		revision := repository.AdoptFormat1(tx, content.Join("/", old.Root.Name), old.Root, old.Time, old.By)
		if newest := sources.Get(tx, storage.Ascending(revision.Document)); newest == nil || old.Time.After(newest.Since) {
			history.Hold(tx, revision)
			sources.Put(tx, &source{Copy: revision.Document, Revision: revision, First: revision, Since: old.Time})
		}
		return nil
	})
}
