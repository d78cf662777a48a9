package repository

import "time"

// A rebuild of the index reads every document. It falls due in the middle of a bulk run, whose speed it
// would halve and whose remaining edits would outdate it again. So it waits for a pause in such work.
const (
	lullLength   = 2 * time.Second
	lullPatience = 10 * time.Minute // after which it goes ahead all the same
)

// lull watches for that pause. Its zero value has not begun to wait.
type lull struct {
	began   time.Time
	changes int64     // the store's count of background changes
	changed time.Time // when that was last found to have risen
}

func (l *lull) hasCome(changes int64, now time.Time) bool {
	if l.began.IsZero() {
		*l = lull{began: now, changes: changes, changed: now}
	}
	if changes != l.changes {
		l.changes, l.changed = changes, now
	}
	return now.Sub(l.changed) >= lullLength || now.Sub(l.began) >= lullPatience
}
