package storage

import (
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"
)

// StallAfter is how long changes may wait, with none of them answered, before the commit loop counts as stalled.
const StallAfter = 15 * time.Second

// progress is what the watchdog knows of the commit loop.
type progress struct {
	submitted, answered atomic.Int64 // changes
	background          atomic.Int64 // those of the submitted that nobody waits for
	idle                atomic.Int64 // a time.Duration: how long changes have waited with none answered
}

// Stalled fails while the commit loop is stalled. Reads still work then, but no write is answered.
func (db *DB) Stalled() error {
	idle := time.Duration(db.progress.idle.Load())
	if idle < StallAfter {
		return nil
	}
	return fmt.Errorf("the commit loop is stalled: no write has been answered for %v", idle)
}

// watchForStalls runs until the commit loop stops. It counts ticks and does not read the clock, so
// that a suspended process does not look stalled when it wakes.
func (db *DB) watchForStalls() {
	const period = time.Second
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	var answeredBefore int64
	for {
		select {
		case <-db.stopped:
			return
		case <-ticker.C:
		}
		answered := db.progress.answered.Load()
		waiting := db.progress.submitted.Load() - answered
		if waiting == 0 || answered != answeredBefore {
			answeredBefore = answered
			if idle := time.Duration(db.progress.idle.Swap(0)); idle >= StallAfter {
				slog.Info("the commit loop is moving again", "stalled_for", idle)
			}
			continue
		}
		if idle := time.Duration(db.progress.idle.Add(int64(period))); idle == StallAfter || idle%time.Minute == 0 {
			slog.Error("the commit loop is stalled", "for", idle, "waiting_changes", waiting)
		}
	}
}
