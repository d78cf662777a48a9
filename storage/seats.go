package storage

// seats limits how many snapshots of a shared store background work holds. Each is a connection, and a
// person would otherwise queue for one behind all the steps of a bulk run. Nil sets no limit.
type seats chan struct{}

func (s seats) snapshot(store Backend) Snapshot {
	if s == nil {
		return store.Snapshot()
	}
	s <- struct{}{}
	return seatedSnapshot{store.Snapshot(), s}
}

type seatedSnapshot struct {
	Snapshot
	seats seats
}

func (s seatedSnapshot) Close() {
	s.Snapshot.Close()
	<-s.seats
}
