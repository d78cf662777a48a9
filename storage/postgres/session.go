package postgres

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wftui/wftui/storage"
)

// notify tells the processes that share the schema: a session's id after its commit, and otherwise
// nothing, when sessions or leases have changed. It is only a hint; heartbeats catch up without it.
const notify = `SELECT pg_notify(current_schema(), $1)`

// evict removes the sessions whose lease has run out or whose process has gone. Ending a session's
// writer frees the turn that it may hold, and is what keeps a paused process from committing later.
const evict = `
	WITH evicted AS (
		DELETE FROM session WHERE id IN (
			SELECT id FROM session
			WHERE id <> $1 AND (expires < now() OR process = $2 OR id NOT IN (SELECT session FROM session_writer))
			FOR UPDATE SKIP LOCKED)
		RETURNING id)
	SELECT pg_terminate_backend(pid), pg_notify(current_schema(), '') FROM evicted LEFT JOIN session_writer ON session = id`

// session is one unbroken stretch of this process's taking part. Any failure ends it.
type session struct {
	owner *Store
	id    int32
	alive context.Context
	end   context.CancelCauseFunc

	// These belong to the goroutine that takes turns.
	writer   *pgx.Conn
	position int64 // in the journal
	heard    bool  // position is set

	mu            sync.Mutex
	leasesChanged chan struct{}
}

// join begins a new session, in place of the last.
func (s *Store) join() (*session, error) {
	earlier := s.session.Load()
	next := &session{owner: s, leasesChanged: make(chan struct{})}
	next.alive, next.end = context.WithCancelCause(s.open)
	if err := next.begin(earlier == nil); err != nil {
		next.end(err)
		return nil, unavailable(err)
	}
	if s.session.Store(next); earlier != nil {
		s.logger.Info("the database is back")
	}
	return next, nil
}

func (s *session) begin(first bool) (err error) {
	store := s.owner
	if s.writer, err = s.connect(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(s.alive, statementTimeout)
	defer cancel()
	if first {
		err = pgx.BeginFunc(ctx, s.writer, func(tx pgx.Tx) error { return store.migrate(ctx, tx) })
	}
	if err != nil {
		return err
	}
	listener, err := s.connect()
	if err != nil {
		return err
	}
	if _, err := listener.Exec(ctx, `LISTEN `+pgx.Identifier{store.schema}.Sanitize()); err != nil {
		return err
	}
	err = s.writer.QueryRow(ctx, `
		INSERT INTO session SELECT id, coalesce(nullif($1::bigint, 0), id), now() + $2, $3 FROM nextval('session_id') id
		RETURNING id, pg_advisory_lock('session'::regclass::oid::integer, id)`, store.self, store.lease, len(migrationFiles)).Scan(&s.id, nil)
	if first {
		store.self = storage.Process(s.id)
	}
	if err == nil {
		_, err = s.writer.Exec(ctx, evict, s.id, store.self)
	}
	if err == nil {
		store.running.Go(func() { s.keepUp(listener) })
	}
	return err
}

// connect opens a connection that is cut when the session ends, whatever it is waiting for.
func (s *session) connect() (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(s.alive, s.owner.ConnConfig)
	if err == nil {
		socket := conn.PgConn().Conn()
		context.AfterFunc(s.alive, func() { socket.Close() })
	}
	return conn, err
}

// check ends the session if err is not nil.
func (s *session) check(err error) error {
	if err == nil {
		return nil
	}
	if s.alive.Err() == nil {
		s.owner.logger.Warn("lost touch with the database", "error", err)
		s.end(storage.ErrLeaseLost)
		s.owner.pool.Reset()
		s.owner.errands.Reset()
	}
	return unavailable(err)
}

// send runs statements on the writer. They need no timeout, since a failed heartbeat cuts them off.
func (s *session) send(batch *pgx.Batch) error {
	if s.alive.Err() != nil {
		return storage.ErrLeaseLost
	}
	return s.check(s.writer.SendBatch(context.Background(), batch).Close())
}

func (s *session) committed() string { return strconv.Itoa(int(s.id)) }

// keepUp listens and beats while the session lasts, and then stirs the store until it has another.
func (s *session) keepUp(listener *pgx.Conn) {
	store, interval := s.owner, min(s.owner.lease/5, time.Second)
	for s.alive.Err() == nil {
		err := s.listen(listener, interval)
		if err == nil {
			err = s.beat(listener)
		}
		_ = s.check(err)
		s.announceLeases()
		store.stir()
	}
	for store.session.Load() == s && store.open.Err() == nil {
		select {
		case <-store.open.Done():
		case <-time.After(interval):
			store.stir()
		}
	}
}

func (s *session) listen(listener *pgx.Conn, until time.Duration) error {
	ctx, cancel := context.WithTimeout(s.alive, until)
	defer cancel()
	for {
		switch notification, err := listener.WaitForNotification(ctx); {
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			return nil
		case err != nil:
			return err
		case notification.Payload == "":
			s.announceLeases()
			s.owner.stir()
		case notification.Payload != s.committed():
			s.owner.stir()
		}
	}
}

func (s *session) beat(listener *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(s.alive, s.owner.lease)
	defer cancel()
	renewed, err := listener.Exec(ctx, `UPDATE session SET expires = now() + $2 WHERE id = $1`, s.id, s.owner.lease)
	if err != nil {
		return err
	} else if renewed.RowsAffected() == 0 {
		return storage.ErrLeaseLost
	}
	_, err = listener.Exec(ctx, evict, s.id, s.owner.self)
	return err
}

// leave saves the others the wait for their next heartbeat.
func (s *session) leave() {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM session WHERE id = $1`, s.id)
	batch.Queue(notify, "")
	_ = s.send(&batch) // if it fails, they evict the session
	s.end(context.Canceled)
}
