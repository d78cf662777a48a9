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

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage/disk"
	"github.com/wftui/wftui/storage/durable"
)

// Shelf is where binaries lie.
type Shelf interface {
	// Put takes a spooled file, which it may move, and returns once the bytes are on disk.
	Put(hash string, size int64, file *os.File) error
	// Get fails with fs.ErrNotExist for an unknown hash.
	Get(hash string) (io.ReadCloser, error)
}

// Store is a shelf, and a directory for what is on its way there.
type Store struct {
	shelf    Shelf
	incoming string
}

// Open keeps binaries as files in a directory.
func Open(dir string) (*Store, error) { return OpenOn(folder(dir), dir) }

// OpenOn opens or creates the directory, and clears what a crash left half written.
// The caller must own the workspace.
func OpenOn(shelf Shelf, dir string) (*Store, error) {
	s := &Store{shelf, filepath.Join(dir, "incoming")}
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
	return binary, s.shelf.Put(binary.Hash, binary.Size, file)
}

// Measure returns the name that bytes would be stored under.
func Measure(bytes io.Reader) (content.Binary, error) {
	hash := sha256.New()
	size, err := io.Copy(hash, bytes)
	return content.Binary{Hash: hex.EncodeToString(hash.Sum(nil)), Size: size}, err
}

// Open reads a binary.
func (s *Store) Open(binary content.Binary) (io.ReadCloser, error) {
	if sum, err := hex.DecodeString(binary.Hash); err != nil || len(sum) != sha256.Size {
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

type folder string

func (f folder) path(hash string) string { return filepath.Join(string(f), hash[:2], hash) }

func (f folder) Put(hash string, _ int64, file *os.File) error {
	return durable.Rename(file, f.path(hash), 0o700)
}

func (f folder) Get(hash string) (io.ReadCloser, error) { return os.Open(f.path(hash)) }
