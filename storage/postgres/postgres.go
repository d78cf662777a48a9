// Package postgres is the store that several servers share.
//
// Each table, index and counter of package storage is a table here. PostgreSQL does the coordinating:
// a lock puts commits in order, rows are leases, and notifications say when to read the journal.
package postgres

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

// Store is a storage.Shared in one schema of a database.
type Store struct {
	config
	logger *slog.Logger
	pool   *pgxpool.Pool // for snapshots
	// errands is for single statements. Whoever holds a snapshot may run one, so in one pool they could
	// all be waiting for each other's connections.
	errands *pgxpool.Pool
	tables  map[[storage.SpaceBytes]byte]*table

	self    storage.Process
	session atomic.Pointer[session] // the latest, which may have ended
	stirred chan struct{}

	open    context.Context
	close   context.CancelFunc
	running sync.WaitGroup
}

// Open connects to the database that a URL names, brings its schema up to date, and joins the
// processes that use it.
func Open(url string, logger *slog.Logger) (_ *Store, err error) {
	s := &Store{logger: logger, tables: declaredTables(), stirred: make(chan struct{}, 1)}
	if s.config, err = parseURL(url); err != nil {
		return nil, err
	}
	s.open, s.close = context.WithCancel(context.Background())
	if s.pool, err = pgxpool.NewWithConfig(s.open, s.Config); err != nil {
		return nil, unavailable(err)
	}
	few := s.Copy()
	few.MaxConns, few.MinConns, few.MinIdleConns = errandConnections, 0, 0
	if s.errands, err = pgxpool.NewWithConfig(s.open, few); err != nil {
		s.pool.Close()
		return nil, unavailable(err)
	}
	if _, err = s.join(); err != nil {
		s.shut()
		return nil, err
	}
	return s, nil
}

// Self implements storage.Shared.
func (s *Store) Self() storage.Process { return s.self }

// MostSnapshots implements storage.Shared.
func (s *Store) MostSnapshots() int { return int(s.MaxConns) }

// Stirred implements storage.Shared.
func (s *Store) Stirred() <-chan struct{} { return s.stirred }

func (s *Store) stir() {
	select {
	case s.stirred <- struct{}{}:
	default:
	}
}

// Reclaim implements storage.Backend. Autovacuum does it.
func (s *Store) Reclaim() error { return nil }

// Usage implements storage.Backend.
func (s *Store) Usage() (usage storage.Usage, err error) {
	err = s.ask(func(ctx context.Context) error {
		return s.errands.QueryRow(ctx, `
			SELECT sum(pg_total_relation_size(oid)), sum(pg_total_relation_size(oid)) FILTER (WHERE relpersistence = 'p')
			FROM pg_class WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())`,
		).Scan(&usage.OnDisk, &usage.InTables)
	})
	return usage, err
}

// Close implements storage.Backend. The others take over this process's work at once.
func (s *Store) Close() error {
	s.session.Load().leave()
	s.shut()
	return nil
}

func (s *Store) shut() {
	s.close()
	s.running.Wait()
	s.pool.Close()
	s.errands.Close()
}

// ask runs statements outside a turn. If they fail, the session ends, so that nothing which rests on
// a failed read is ever committed.
func (s *Store) ask(statements func(context.Context) error) error {
	session := s.session.Load()
	ctx, cancel := context.WithTimeout(s.open, statementTimeout)
	defer cancel()
	return session.check(statements(ctx))
}

// unavailable can show err, since pgx names no password once a URL has been parsed.
func unavailable(err error) error {
	if fault.CodeOf(err) != fault.Internal {
		return err
	}
	if isDown(err) {
		return fmt.Errorf("%w: %s", ErrDown, err.Error())
	}
	return fault.Unavailable.New("the database is not available: %v", err)
}

// ErrDown means that the database does not take connections now. Unlike a wrong password, that may pass.
var ErrDown = fault.Unavailable.New("the database is not available")

func isDown(err error) bool {
	if refusal, answered := errors.AsType[*pgconn.PgError](err); answered {
		// The classes of failed connections, exhausted resources, and starting or stopping.
		return slices.Contains([]string{"08", "53", "57"}, refusal.Code[:min(2, len(refusal.Code))])
	}
	_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unconnected := errors.AsType[*pgconn.ConnectError](err)
	return unconnected && !distrusted
}
