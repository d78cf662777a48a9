// Package blob keeps binaries under their hash, outside the store's records.
package blob

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage/disk"
	"github.com/wftui/wftui/storage/durable"
)

// Shelf is where binaries lie.
type Shelf interface {
	// Put takes a spooled file, which it may move, and returns once the bytes are on disk. It notes the
	// time even if it has the bytes already.
	Put(entry Entry, size int64, file *os.File) error
	// Get fails with fs.ErrNotExist for an unknown hash.
	Get(hash string) (io.ReadCloser, error)
	// List visits every binary, also those that a crash has left incomplete.
	List(visit func(Entry) error) error
	// Delete removes a binary that List has given, unless it has been put again since.
	Delete(entry Entry) error
}

// Entry is a binary on a shelf.
type Entry struct {
	Hash   string
	Stored time.Time // when it was last put
}

// Store is a shelf, and a directory for what is on its way there.
type Store struct {
	shelf    Shelf
	incoming string

	mu     sync.Mutex
	now    func() time.Time
	latest time.Time // that a binary has been given
}

// Open keeps binaries as files in a directory.
func Open(dir string) (*Store, error) { return OpenOn(&folder{dir: dir}, dir) }

// OpenOn opens or creates the directory, and clears what a crash left half written.
// The caller must own the workspace.
func OpenOn(shelf Shelf, dir string) (*Store, error) {
	s := &Store{shelf: shelf, incoming: filepath.Join(dir, "incoming"), now: time.Now}
	if err := os.RemoveAll(s.incoming); err != nil {
		return nil, err
	}
	return s, durable.MkdirAll(dir, 0o700)
}

// Spool returns an empty temporary file in the directory. The caller removes it.
func (s *Store) Spool() (*os.File, error) {
	if err := os.MkdirAll(s.incoming, 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(s.incoming, "")
}

// Store streams bytes to disk and syncs them, so that a commit may then name them.
func (s *Store) Store(bytes io.Reader) (content.Binary, error) {
	file, err := s.Spool()
	if err != nil {
		return content.Binary{}, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	binary, err := Measure(io.TeeReader(disk.Guard(filepath.Dir(s.incoming), bytes), file))
	if err != nil {
		return content.Binary{}, err
	}
	return binary, s.shelf.Put(Entry{Hash: binary.Hash, Stored: s.nextTime()}, binary.Size, file)
}

// UseClock sets where the times of binaries come from. It returns a time that is before all that follow.
func (s *Store) UseClock(now func() time.Time) time.Time {
	s.mu.Lock()
	s.now = now
	s.mu.Unlock()
	return s.nextTime()
}

// nextTime never repeats itself or goes back, so that Delete can tell a binary that has been put again.
func (s *Store) nextTime() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.now().Round(0)
	if !next.After(s.latest) {
		next = s.latest.Add(time.Microsecond)
	}
	s.latest = next
	return next
}

// List is Shelf.List.
func (s *Store) List(visit func(Entry) error) error { return s.shelf.List(visit) }

// Delete is Shelf.Delete.
func (s *Store) Delete(entry Entry) error { return s.shelf.Delete(entry) }

// Measure returns the name that bytes would be stored under.
func Measure(bytes io.Reader) (content.Binary, error) {
	hash := sha256.New()
	size, err := io.Copy(hash, bytes)
	return content.Binary{Hash: hex.EncodeToString(hash.Sum(nil)), Size: size}, err
}

// Open reads a binary.
func (s *Store) Open(binary content.Binary) (io.ReadCloser, error) {
	if !isHash(binary.Hash) {
		return nil, fault.Invalid.New("%.80q is not the hash of a binary", binary.Hash)
	}
	file, err := s.shelf.Get(binary.Hash)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.NotFound.New("the binary %s is not in the workspace", binary.Hash)
	} else if err != nil {
		return nil, fmt.Errorf("read a binary: %w", err)
	}
	return file, nil
}

func isHash(name string) bool {
	sum, err := hex.DecodeString(name)
	return err == nil && len(sum) == sha256.Size
}
