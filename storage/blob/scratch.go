package blob

import (
	"errors"
	"io"
	"os"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage/disk"
)

// Scratch is a Store for a rehearsal: what it is given can be read back, but only until Drop.
type Scratch struct {
	store *Store
	files map[string]string // by hash
}

// Scratch returns an empty one, which also reads the store's binaries.
func (s *Store) Scratch() *Scratch { return &Scratch{store: s, files: map[string]string{}} }

// Store keeps bytes in a temporary file.
func (s *Scratch) Store(bytes io.Reader) (content.Binary, error) {
	file, err := s.store.Spool()
	if err != nil {
		return content.Binary{}, err
	}
	defer file.Close()
	binary, err := Measure(io.TeeReader(disk.Guard(s.store.incoming, bytes), file))
	if err != nil || s.files[binary.Hash] != "" {
		return binary, errors.Join(err, os.Remove(file.Name()))
	}
	s.files[binary.Hash] = file.Name()
	return binary, nil
}

// Open reads a binary.
func (s *Scratch) Open(binary content.Binary) (io.ReadCloser, error) {
	if name := s.files[binary.Hash]; name != "" {
		return os.Open(name)
	}
	return s.store.Open(binary)
}

// Drop removes what was stored.
func (s *Scratch) Drop() {
	for _, name := range s.files {
		_ = os.Remove(name) // the next start clears what is left
	}
}
