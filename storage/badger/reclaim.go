package badger

import (
	"encoding/binary"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/wftui/wftui/storage"
)

// logSizeKey has the size that the value log had after space was last reclaimed.
var logSizeKey = []byte("\x00value log")

const (
	// Compaction is much work, so unless asked for it waits until there has been no commit for this long.
	quietTime = 150 * time.Millisecond
	// tidyPeriod is how often the store looks for such a moment, if there is space to reclaim.
	tidyPeriod = 5 * time.Second
	// leastLogGrowth is what the value log must have grown by to be worth collecting.
	leastLogGrowth = 16 << 20
	// worthRewriting is the share of garbage from which a file of the value log is rewritten.
	worthRewriting = 0.5
)

// Reclaim implements storage.Store. It rewrites every table, so it does nothing until a tenth of the
// keys have been deleted; Badger's own compaction takes care of less in time.
func (s *Store) Reclaim() error {
	s.reclaiming.Lock()
	defer s.reclaiming.Unlock()
	if s.canCompact() {
		if err := s.emptyBuffer(); err != nil {
			return err
		}
	}
	keys := 0
	for _, table := range s.db.Tables() {
		keys += int(table.KeyCount)
	}
	if deleted := int(s.deleted.Load()); deleted > 0 && deleted >= keys/10 && s.canCompact() {
		return s.reclaim(worthRewriting)
	}
	return s.reclaimIfQuiet()
}

// tidy reclaims space without being asked, until the store closes.
func (s *Store) tidy(logger *slog.Logger) {
	defer close(s.tidied)
	for {
		select {
		case <-s.closing:
			return
		case <-time.After(tidyPeriod):
		}
		s.reclaiming.Lock()
		if err := s.reclaimIfQuiet(); err != nil {
			logger.Warn("disk space could not be reclaimed", "error", err)
		}
		s.reclaiming.Unlock()
	}
}

func (s *Store) reclaimIfQuiet() error {
	if !s.isDue() {
		return nil
	}
	commits := s.commits.Load()
	time.Sleep(quietTime)
	if s.commits.Load() != commits {
		return nil
	}
	return s.reclaim(worthRewriting)
}

// isDue reports whether the value log may hold much garbage. Values over a
// megabyte go there, and Badger learns which of them are dead only by compacting the tables. It would
// hardly ever do that by itself, since each takes only a few bytes of those.
func (s *Store) isDue() bool {
	usage, err := s.Usage()
	return s.canCompact() && err == nil && s.logSize()-s.logSizeBefore() >= max(leastLogGrowth, usage.OnDisk/4)
}

func (s *Store) canCompact() bool { return s.broken.Load() == nil && s.checkSpace(nil) == nil }

// reclaim compacts the tables, and rewrites each file of the value log that has this share of garbage.
func (s *Store) reclaim(garbage float64) error {
	s.deleted.Store(0)
	if err := s.flush(); err != nil {
		return err
	}
	if err := s.db.Flatten(1); err != nil {
		return err
	}
	var err error
	for err == nil {
		err = s.db.RunValueLogGC(garbage)
	}
	if !errors.Is(err, badger.ErrNoRewrite) {
		return err
	}
	size := s.logSize()
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.commit([]storage.Write{{Key: logSizeKey, Value: binary.AppendVarint(nil, size)}})
}

func (s *Store) logSize() (size int64) {
	files, _ := os.ReadDir(s.db.Opts().Dir) // without them, nothing is collected
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".vlog" {
			size += allocated(file)
		}
	}
	return size
}

func (s *Store) logSizeBefore() (size int64) {
	snapshot := s.Snapshot()
	defer snapshot.Close()
	_ = snapshot.Get(logSizeKey, func(value []byte) error { // without it, all of the log counts as growth
		size, _ = binary.Varint(value)
		return nil
	})
	return size
}

// Usage implements storage.Store.
func (s *Store) Usage() (usage storage.Usage, err error) {
	for _, level := range s.db.Levels() {
		usage.InTables += level.Size
	}
	usage.OnDisk = usage.InTables
	dir, err := os.Open(s.db.Opts().Dir)
	if err != nil {
		return usage, err
	}
	defer dir.Close()
	files, err := dir.ReadDir(0)
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".sst" { // tables are many, and their sizes are known
			usage.OnDisk += allocated(file)
		}
	}
	return usage, err
}
