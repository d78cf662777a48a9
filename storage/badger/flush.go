package badger

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/storage"
)

// Compaction sees only what has left the memtable, and Badger has no call to flush that. Dropping a prefix
// does it as a side effect, but stops all writes until level 0 is compacted too. So that serves only a
// small store. A larger one has its memtable padded until Badger flushes it in the background.
const (
	smallStoreBytes = 4 << 20
	paddingBytes    = 256 << 10 // in one commit
)

// flushKey holds the padding, or is written to be dropped.
var flushKey = []byte("\x00flush")

// flush moves all that has been committed to where Flatten compacts it.
func (s *Store) flush() error {
	usage, err := s.Usage()
	if err != nil {
		return err
	}
	if usage.OnDisk-s.logSize() < smallStoreBytes {
		return s.flushByDropping()
	}
	// Flatten leaves a store alone that has only level 0, until that has enough tables.
	for range s.db.Opts().NumLevelZeroTables + 1 {
		if err := s.flushByPadding(); err != nil || s.hasDeeperLevel() {
			return err
		}
	}
	return nil
}

func (s *Store) flushByDropping() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.commit([]storage.Write{{Key: flushKey}}); err != nil {
		return err
	}
	return s.db.DropPrefix(flushKey)
}

func (s *Store) flushByPadding() error {
	first, err := s.memtableLog()
	padding := []storage.Write{{Key: flushKey, Value: make([]byte, paddingBytes)}}
	for present := first; err == nil && present == first; {
		err = s.Commit(padding)
		if err == nil {
			present, err = s.memtableLog()
		}
	}
	if err == nil {
		err = s.Commit([]storage.Write{{Key: flushKey}}) // so that compaction drops the padding
	}
	if err != nil {
		return err
	}
	return awaitRemoval(first)
}

// memtableLog returns the path of the log of the memtable that takes the writes.
func (s *Store) memtableLog() (path string, err error) {
	dir := s.db.Opts().Dir
	files, err := os.ReadDir(dir)
	newest := -1
	for _, file := range files {
		name, isLog := strings.CutSuffix(file.Name(), ".mem")
		if number, err := strconv.Atoi(name); isLog && err == nil && number > newest {
			newest, path = number, filepath.Join(dir, file.Name())
		}
	}
	if err == nil && path == "" {
		err = errors.New("the store has no memtable")
	}
	return path, err
}

// awaitRemoval waits until a memtable has been flushed. A long read can keep its log beyond that,
// so it gives up quietly after a while; later compaction then takes what this one misses.
func awaitRemoval(log string) error {
	const patience, interval = 10 * time.Second, 10 * time.Millisecond
	for range patience / interval {
		if _, err := os.Stat(log); errors.Is(err, os.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		time.Sleep(interval)
	}
	return nil
}

func (s *Store) hasDeeperLevel() bool {
	for _, level := range s.db.Levels()[1:] {
		if level.NumTables > 0 {
			return true
		}
	}
	return false
}
