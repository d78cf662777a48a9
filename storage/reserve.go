package storage

// onDisk is a Store on this machine's disk, which it must not fill.
type onDisk interface {
	// Room says why no new work should be stored.
	Room() error
}

// Room fails while changes are refused, unless they call UseReserve. Work that acts outside and then
// records that asks first, or it would be repeated for as long as the disk is full.
func (db *DB) Room() error {
	if store, ok := db.store.(onDisk); ok {
		return store.Room()
	}
	return nil
}

// UseReserve lets this change through when the disk is nearly full. It is for those that give space
// back, or that record what has already happened outside.
func (tx *Tx) UseReserve() { tx.onReserve = true }
