package storage

import "slices"

// turnTaker is the commit loop on a Shared store. Each batch is one turn, so changes run one at a
// time across all processes, just as they do in one.
type turnTaker struct {
	*DB
	tx Tx
	b  batch
}

func (db *DB) turnLoop() {
	defer close(db.stopped)
	t := &turnTaker{DB: db}
	for {
		db.mu.Lock()
		waiting, closing := len(db.queues[Urgent])+len(db.queues[Background]) > 0, db.closing
		db.mu.Unlock()
		switch {
		case waiting:
			t.commit()
		case closing:
			return
		default:
			t.listen()
		}
	}
}

func (t *turnTaker) listen() {
	select {
	case <-t.wake:
	case <-t.shared.Stirred():
		if news, err := t.shared.News(); err == nil { // else it is stirred again soon
			t.hear(news)()
		}
	}
}

func (t *turnTaker) commit() {
	b := &t.b
	turn, news, err := t.shared.Begin()
	b.updates, _ = t.take(b.updates[:0]) // only now, to include all that came during the wait
	if err != nil {
		b.finish(t.DB, err)
		return
	}
	announceNews := t.hear(news)
	b.journal.wanted = len(news.Processes) > 1
	t.tx.snapshot = turn
	b.apply(t.DB, &t.tx, 0)
	if err = b.collect(t.DB, &t.tx); err == nil {
		err = b.applyDeltas(turn)
	}
	if err == nil && len(b.writes) > 0 {
		err = turn.Commit(b.writes, b.journal.entry)
	}
	turn.Close()
	if err != nil {
		t.tx = Tx{} // its overlays hold what was never stored
	}
	announceNews()
	b.finish(t.DB, err)
}

// hear brings the overlays up to date, and returns a function that tells the observers.
func (t *turnTaker) hear(news News) (announce func()) {
	var heard batch
	for _, entry := range news.Entries {
		news.Missed = news.Missed || t.tx.learn(entry) != nil
	}
	if news.Missed || news.NewSession {
		t.tx = Tx{}
		heard.announce = append(heard.announce, t.announceMissed)
	}
	heard.foreign = true
	for _, o := range t.tx.overlays.list {
		o.settle(t.DB, &heard)
	}

	before := t.company.Load()
	now := &company{processes: news.Processes, session: before.session}
	if news.NewSession {
		now.session++
	}
	t.company.Store(now)
	if slices.ContainsFunc(before.processes, func(p Process) bool { return !t.Present(p) }) {
		t.mu.Lock()
		heard.announce = append(heard.announce, t.departures...)
		t.mu.Unlock()
	}
	return func() { heard.finish(t.DB, nil) }
}

func (db *DB) announceMissed() {
	for _, table := range tables {
		table.announceMissed(db)
	}
}
