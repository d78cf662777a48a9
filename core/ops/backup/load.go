package backup

import (
	"context"
	"io"
	"time"

	"github.com/wftui/wftui/core/ops/upgrade"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/storage"
)

// Load replaces every record with those of a verified backup, in many commits, and derives the indexes
// and counters again. An older format is then upgraded. The caller has set the Stage to Unfinished, and
// keeps other writers out.
func (w Workspace) Load(ctx context.Context, from io.Reader, now time.Time) error {
	for _, table := range storage.Portable(upgrade.OldestFormat) {
		if err := w.repeat(ctx, table.Clear); err != nil {
			return err
		}
	}
	contents, err := w.read(ctx, from, members{
		records: func(table storage.AnyTable, run []byte) error {
			return w.DB.Update(ctx, func(tx *storage.Tx) error { return table.Load(tx, run) })
		},
		binary: func(bytes io.Reader) error {
			_, err := w.Binaries.Store(bytes)
			return err
		},
		file: func(name string, bytes io.Reader) error { return w.Files.Restore(name, bytes) },
	})
	if err != nil {
		return err
	}
	if err := upgrade.Loaded(ctx, w.DB, contents.Format, storage.UpgradeOptions{Now: now}); err != nil {
		return err
	}
	return w.redeliver(ctx, now)
}

// repeat commits a change until it reports that it found nothing to do.
func (w Workspace) repeat(ctx context.Context, change func(*storage.Tx) bool) (err error) {
	for more := true; more && err == nil; {
		err = w.DB.Update(ctx, func(tx *storage.Tx) error {
			more = change(tx)
			return nil
		})
	}
	return err
}

// redeliver queues all that is published, since the targets are empty or have moved on since the backup.
func (w Workspace) redeliver(ctx context.Context, now time.Time) error {
	const atOnce = 2048
	var last string
	return w.repeat(ctx, func(tx *storage.Tx) bool {
		if last == "" {
			live.NoteRestore(tx, now)
		}
		var paths []string
		for path := range live.Publications.Scan(tx, storage.Range{}.After(last)) {
			if paths = append(paths, path); len(paths) == atOnce {
				break
			}
		}
		for _, path := range paths {
			live.Redeliver(tx, path, now)
		}
		if len(paths) > 0 {
			tx.After(func() { last = paths[len(paths)-1] })
		}
		return len(paths) > 0
	})
}
