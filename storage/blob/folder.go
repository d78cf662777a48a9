package blob

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/wftui/wftui/storage/durable"
)

// folder is a Shelf of files, each of which was last modified when it was last put.
type folder struct {
	dir string
	mu  sync.RWMutex // Delete holds it alone, so that no file arrives between its look and its removal
}

func (f *folder) path(hash string) string { return filepath.Join(f.dir, hash[:2], hash) }

func (f *folder) Put(entry Entry, _ int64, file *os.File) error {
	if err := os.Chtimes(file.Name(), entry.Stored, entry.Stored); err != nil {
		return err
	}
	f.mu.RLock()
	defer f.mu.RUnlock()
	return durable.Rename(file, f.path(entry.Hash), 0o700)
}

func (f *folder) Get(hash string) (io.ReadCloser, error) { return os.Open(f.path(hash)) }

func (f *folder) List(visit func(Entry) error) error {
	return fs.WalkDir(os.DirFS(f.dir), ".", func(path string, file fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file.IsDir() && len(path) > 2: // binaries lie in folders of two letters
			return fs.SkipDir
		case !isHash(file.Name()) || path != file.Name()[:2]+"/"+file.Name():
			return nil
		}
		info, err := file.Info()
		if err != nil {
			return err
		}
		return visit(Entry{Hash: file.Name(), Stored: info.ModTime()})
	})
}

func (f *folder) Delete(entry Entry) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := os.Stat(f.path(entry.Hash))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || !info.ModTime().Equal(entry.Stored) {
		return err
	}
	return os.Remove(f.path(entry.Hash))
}
