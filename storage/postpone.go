package storage

import (
	"errors"
	"time"
)

// A postponed change is tried again after a pause that grows. Asking again works alike whether what
// it waits for happens in this process or in another.
const (
	firstPause   = 5 * time.Millisecond
	longestPause = 200 * time.Millisecond
)

var errPostponed = errors.New("the change has to wait for another")

// Postpone ends a change that cannot be made yet. Whatever the change goes on to do, the commit loop
// takes all of it back, serves others, and runs its function again later.
func (tx *Tx) Postpone() {
	tx.postponed = true
	tx.fail(errPostponed)
}

func (db *DB) retryLater(u update) {
	again := update{change: u.change, done: u.done, priority: u.priority, pause: min(max(2*u.pause, firstPause), longestPause)}
	time.AfterFunc(again.pause, func() { db.enqueue(again) })
}
