package workspace

import (
	"context"
	"fmt"
	"time"

	"github.com/wftui/wftui/core/ops/upgrade"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

// upgradeNoticeInterval is the least time between two lines of progress.
const upgradeNoticeInterval = 2 * time.Second

// upgrade brings a store that an older wftui wrote up to date, and says how far it has come.
func (w *Workspace) upgrade(ctx context.Context, db *storage.DB) error {
	var lastNotice time.Time
	report := func(progress storage.UpgradeProgress) {
		switch {
		case lastNotice.IsZero():
			fmt.Fprintf(w.Notices, "wftui: upgrading the workspace from format %d to %d; if this is interrupted, the next start goes on with it\n", progress.From, storage.Format)
			w.Logger.Info("upgrading the store", "from", progress.From, "to", storage.Format)
		case time.Since(lastNotice) >= upgradeNoticeInterval:
			fmt.Fprintf(w.Notices, "wftui: step %d of %d, %s: %s\n", progress.Step, progress.Steps, progress.Name, text.Count(progress.Records, "record"))
		default:
			return
		}
		lastNotice = time.Now()
	}
	if err := upgrade.Run(ctx, db, storage.UpgradeOptions{Now: w.Clock.Now(), Report: report}); err != nil || lastNotice.IsZero() {
		return err
	}
	fmt.Fprintln(w.Notices, "wftui: the upgrade has finished")
	w.Logger.Info("upgraded the store", "format", storage.Format)
	return nil
}
