package storage

import (
	"cmp"
	"slices"
	"time"
)

// Priority says whether somebody is waiting for a change.
type Priority int

// The priorities.
const (
	Urgent Priority = iota
	Background
	priorities
)

// A batch takes every urgent change, and a limited number of others. An urgent change waits for the two
// batches under way, and is often followed by another; so batches stay short for a while after one.
const (
	backgroundAlone  = 512
	backgroundBeside = 48
	shortBatches     = 64

	// Changes differ a thousandfold in size, so the background ones also end a batch by what they cost.
	backgroundBytes = 2 << 20
	backgroundTime  = 8 * time.Millisecond
)

type update struct {
	change func(*Tx) error
	done   func(error)
	err    error

	priority  Priority
	postponed bool
	pause     time.Duration // that it has last been postponed for
}

// committer puts everything that is ready into one batch, and so one sync. It never waits for more: a
// lone change commits at once, and batches grow by themselves under load.
//
// While one batch is being written, it applies the next on top of it. The overlays still hold the
// records of the batch under way, so only a scan has to wait for it. The next takes whatever comes until
// the writer is free, so a slower disk gets larger batches.
type committer struct {
	*DB
	tx      Tx
	next    *batch
	spare   *batch // being written, if writing is set
	writing bool
	written chan error // the writer's answer
	lost    error      // the batch that next rests on has failed
}

func (db *DB) commitLoop(store Store) {
	defer close(db.stopped)
	c := &committer{DB: db, next: new(batch), spare: new(batch), written: make(chan error, 1)}
	toWriter := make(chan *batch)
	defer close(toWriter)
	go func() {
		for b := range toWriter {
			err := contain("a commit", func() error { return b.write(store) })
			b.finish(db, err)
			c.written <- err
		}
	}()
	for {
		var closing bool
		switch c.next.updates, closing = db.take(c.next.updates[:0]); {
		case len(c.next.updates) > 0:
			c.commit(toWriter)
		case c.writing:
			select {
			case <-db.wake:
			case err := <-c.written:
				c.writing = false
				c.forgetIf(err)
			}
		case closing:
			return
		default:
			<-db.wake
		}
	}
}

// take adds the changes that are ready to those that a batch has.
func (db *DB) take(updates []update) (taken []update, closing bool) {
	db.mu.Lock()
	defer db.mu.Unlock()
	urgent, background := db.queues[Urgent], db.queues[Background]
	if len(urgent) > 0 {
		db.shortLeft = shortBatches
	} else if db.shortLeft > 0 && len(updates) == 0 && len(background) > 0 {
		db.shortLeft--
	}
	limit := backgroundAlone
	if db.shortLeft > 0 {
		limit = backgroundBeside
	}
	n := min(len(background), max(0, limit-len(updates)))
	updates = append(append(updates, urgent...), background[:n]...)
	clear(urgent)
	clear(background[:n])
	db.queues[Urgent], db.queues[Background] = urgent[:0], background[n:]
	if n == len(background) { // so that its room is used again
		db.queues[Background] = background[:0]
	}
	return updates, db.closing
}

// giveBack returns background changes to the head of their queue.
func (db *DB) giveBack(updates []update) {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.queues[Background] = slices.Concat(updates, db.queues[Background])
}

func (c *committer) commit(toWriter chan<- *batch) {
	tx, b := &c.tx, c.next
	tx.snapshot, tx.beforeScan = c.store.Snapshot(), c.catchUp
	b.apply(c.DB, tx, 0)
	c.fill(b)
	err := b.collect(c.DB, tx)
	tx.snapshot.Close()

	c.awaitWriter()
	b.err, c.lost = cmp.Or(c.lost, err), nil
	alone := b.huge || b.err != nil
	toWriter <- b
	c.next, c.spare, c.writing = c.spare, b, true
	if alone { // the overlays do not hold what is under way
		c.awaitWriter()
		c.forgetIf(c.lost)
	}
}

// fill adds changes to a batch as they come, until the writer is free or the batch is large enough.
func (c *committer) fill(b *batch) {
	for c.writing && len(b.updates) < backgroundAlone && !b.isCostly() {
		select {
		case c.lost = <-c.written:
			c.writing = false
		case <-c.wake:
			applied := len(b.updates)
			b.updates, _ = c.take(b.updates)
			if len(b.updates) > applied {
				b.apply(c.DB, &c.tx, applied)
			}
		}
	}
}

func (c *committer) awaitWriter() {
	if c.writing {
		c.lost, c.writing = <-c.written, false
	}
}

// catchUp has the transaction read the store with the batch before it written.
func (c *committer) catchUp() {
	c.awaitWriter()
	c.tx.snapshot.Close()
	c.tx.snapshot, c.tx.beforeScan = c.store.Snapshot(), nil
}

// forgetIf drops the overlays after a failed commit, since they hold what was never stored.
func (c *committer) forgetIf(err error) {
	if c.lost = nil; err != nil {
		c.tx = Tx{}
	}
}

func (b *batch) write(store Store) error {
	err := b.err
	if err == nil {
		snapshot := store.Snapshot()
		err = b.applyDeltas(snapshot)
		snapshot.Close()
	}
	if err == nil && len(b.writes) > 0 {
		err = store.Commit(b.writes)
	}
	return err
}

// finish tells the observers, the callbacks and the callers, in that order.
func (b *batch) finish(db *DB, err error) {
	for i := 0; err == nil && i < len(b.announce); i++ {
		notify("a callback", b.announce[i])
	}
	for _, u := range b.updates {
		if u.postponed && err == nil {
			db.retryLater(u)
			continue
		}
		notify("an answer", func() { u.done(cmp.Or(err, u.err)) }) // even a refusal may rest on a write that is now lost
	}
	db.progress.answered.Add(int64(len(b.updates)))
	b.reset()
}

// apply runs the batch's changes from one on. It gives back those for which the batch has no room.
func (b *batch) apply(db *DB, tx *Tx, from int) {
	if from == 0 {
		b.diskFull, b.allowed = db.Room(), db.timeForBatch()
	}
	began, bytesBefore := time.Now().Add(-b.spent), tx.bytes-b.bytes
	for i := from; i < len(b.updates); i++ {
		if b.updates[i].priority == Background && i > 0 && b.isCostly() {
			db.giveBack(b.updates[i:])
			clear(b.updates[i:])
			b.updates = b.updates[:i]
			break
		}
		b.updates[i].run(tx, b.diskFull)
		b.spent, b.bytes = time.Since(began), tx.bytes-bytesBefore
	}
}

// timeForBatch is shorter on a shared store while people are about.
func (db *DB) timeForBatch() time.Duration {
	if db.shortLeft > 0 {
		return time.Duration(db.Piece(int(backgroundTime)))
	}
	return backgroundTime
}

func (b *batch) isCostly() bool { return b.bytes > backgroundBytes || b.spent > b.allowed }

// collect turns what the changes have written into the batch's writes.
func (b *batch) collect(db *DB, tx *Tx) error {
	return contain("a commit", func() error {
		for _, o := range tx.overlays.list {
			if err := o.flush(b); err != nil {
				return err
			}
			o.settle(db, b)
		}
		b.announce = append(b.announce, tx.after...)
		clear(tx.after)
		tx.after = tx.after[:0]
		return nil
	})
}

// run applies one change to the transaction. On a nearly full disk, one that writes fails with full.
func (u *update) run(tx *Tx, full error) {
	tx.onReserve, tx.postponed = false, false
	u.err = tx.Try(func() error {
		err := contain("a change", func() error { return u.change(tx) })
		switch {
		case tx.postponed:
			return errPostponed
		case err == nil && len(tx.undo) > 0 && !tx.onReserve:
			return full
		}
		return err
	})
	u.postponed = tx.postponed
	clear(tx.undo)
	tx.undo = tx.undo[:0]
}
