// Package badger is the default store: Badger, with every commit synced.
//
// It numbers Badger's versions itself. Readers use the last version that is wholly on disk, so they
// never wait for a sync and never see part of a commit.
//
// A commit that is too big for one Badger transaction is written in parts under one unpublished version,
// and undone at the next start if a crash cut it short. Values over 1 MiB go to Badger's value log, which
// is collected once it has grown by a quarter of the whole: when commits pause, or on closing.
package badger

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/gofrs/flock"

	"github.com/wftui/wftui/storage"
)

// Store is a storage.Store in a directory.
type Store struct {
	db   *badger.DB
	lock *flock.Flock

	reclaiming      sync.Mutex
	closing, tidied chan struct{}

	writing       sync.Mutex
	buffer        buffer
	freedBuilders time.Time
	draining      *time.Timer           // nil until the buffer is first used
	broken        atomic.Pointer[error] // why nothing more may be written
	deleted       atomic.Int64          // keys, since space was last reclaimed
	commits       atomic.Int64
	gaps          atomic.Pointer[[]gap] // replaced only while writing is held

	mu      sync.Mutex
	visible uint64         // the version that new snapshots read
	bundles bundles        // the buffer's, at that version
	readers map[uint64]int // open snapshots by version

	hot hotKeys
}

// Open opens or creates the store in dir. Only one process can have it open.
func Open(dir string, logger *slog.Logger) (_ *Store, err error) {
	lock, err := lockDir(dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, lock.Unlock())
		}
	}()
	if err := prepare(dir); err != nil {
		return nil, err
	}
	settings := badger.DefaultOptions(dir).
		WithSyncWrites(true).
		WithBypassLockGuard(true).
		WithDetectConflicts(false). // there is one writer
		WithMemTableSize(24 << 20). // a flush takes up to 4.6 times as much, in buffers that double: 124 MiB, and not 252
		WithNumMemtables(3).
		WithNumCompactors(2).
		WithBlockCacheSize(32 << 20).
		WithValueLogFileSize(storage.MaxRecordBytes + 1<<20). // as small as can be, since the newest file is never collected
		WithVerifyValueChecksum(true).
		WithChecksumVerificationMode(options.OnBlockRead).
		WithMetricsEnabled(false).
		WithLogger(logAdapter{logger})
	// Compaction builds a dozen tables at once, each in memory at some twenty times its size on disk.
	settings.TableSizeMultiplier = 1
	db, err := badger.OpenManaged(settings)
	if err != nil {
		return nil, fmt.Errorf("open the store in %s: %w", dir, err)
	}
	s := &Store{db: db, lock: lock, visible: db.MaxVersion(), readers: map[uint64]int{}}
	s.gaps.Store(new([]gap))
	if err := s.rollBack(); err != nil {
		return nil, errors.Join(fmt.Errorf("undo an unfinished change in %s: %w", dir, err), db.Close())
	}
	stored := s.Snapshot()
	err = s.buffer.load(stored)
	stored.Close()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the store in %s: %w", dir, err), db.Close())
	}
	s.publish(s.visible)
	s.closing, s.tidied = make(chan struct{}), make(chan struct{})
	go s.tidy(logger)
	return s, nil
}

// Close implements storage.Store.
func (s *Store) Close() (err error) {
	defer func() { err = errors.Join(err, s.lock.Unlock()) }()
	// Each short command leaves one more table on level 0, and ends before Badger's compactors begin.
	const crowded = 12
	close(s.closing)
	<-s.tidied
	s.reclaiming.Lock()
	defer s.reclaiming.Unlock()
	s.closeBuffer()
	if s.isDue() { // short commands never live to see a quiet moment
		if err := s.reclaim(worthRewriting); err != nil {
			return errors.Join(err, s.db.Close())
		}
	}
	settings, tables := s.db.Opts(), s.db.Levels()[0].NumTables
	if err := s.db.Close(); err != nil || tables < crowded || s.broken.Load() != nil || s.checkSpace(nil) != nil {
		return err
	}
	db, err := badger.OpenManaged(settings.WithCompactL0OnClose(true))
	if err != nil {
		return err
	}
	db.SetDiscardTs(s.visible)
	return db.Close()
}

// logAdapter passes on Badger's warnings and errors.
type logAdapter struct{ logger *slog.Logger }

func (l logAdapter) Errorf(format string, args ...any) {
	l.logger.Error("store", "message", strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (l logAdapter) Warningf(format string, args ...any) {
	l.logger.Warn("store", "message", strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (logAdapter) Infof(string, ...any)  {}
func (logAdapter) Debugf(string, ...any) {}
