// Package upgrade lists the migrations that bring an older workspace or backup to storage.Format.
//
// What a change to stored data needs:
//
//	a new, changed or removed index or counter   nothing: an upgrade derives them all again
//	a new table, or a field whose zero will do   nothing
//	a field or a table that must be filled       a migration, written beside the table and listed here
//	a table that is no longer wanted             its declaration stays, with Table.Retired
//
// Indexes are derived before any migration runs, so their functions must accept the older records.
package upgrade

import (
	"context"

	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/translation"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/inbox"
	"github.com/wftui/wftui/storage"
)

// OldestFormat is the first that was released.
const OldestFormat = 1

// migrations run in this order. Each may rely on those above it.
var migrations = []storage.Migration{
	// Format 2: content, then publishing, then workflows.
	{Format: 2, Name: "pages", Run: repository.Migrate},
	{Format: 2, Name: "translations", Run: translation.Migrate},
	{Format: 2, Name: "publications", Run: engine.MigratePublishing},
	{Format: 2, Name: "inbox", Run: inbox.Migrate}, // last, since it copies from pages and instances
}

// Run upgrades a store that has just been opened, if it needs that.
func Run(ctx context.Context, db *storage.DB, options storage.UpgradeOptions) error {
	return db.Upgrade(ctx, storage.UpgradePlan{Migrations: migrations, Derived: format1Derived}, options)
}

// Loaded upgrades the records that have just been loaded from a backup of some format.
func Loaded(ctx context.Context, db *storage.DB, format int, options storage.UpgradeOptions) error {
	err := db.Update(ctx, func(tx *storage.Tx) error {
		storage.MarkLoaded(tx, format)
		return nil
	})
	if err != nil {
		return err
	}
	return Run(ctx, db, options)
}
