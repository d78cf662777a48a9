package storage

// UpdateBehind is Update for background work, which yields to changes that somebody waits for.
func (db *DB) UpdateBehind(change func(tx *Tx) error) error {
	done := make(chan error, 1)
	db.Submit(Background, change, func(err error) { done <- err })
	return <-done
}

// BackgroundChanges counts the background changes that this process has asked for. While it rises, some big
// job is under way.
func (db *DB) BackgroundChanges() int64 { return db.progress.background.Load() }

// Piece returns how much of a big job one change should take on, given what it takes on Badger. A shared
// store needs about four times as long to write it, and people's changes wait meanwhile.
func (db *DB) Piece(usual int) int {
	if db.IsShared() {
		return max(1, usual/4)
	}
	return usual
}
