package durable

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// Batch collects changes to files below one directory, so that they can share their syncs. None of
// them is durable before Sync has returned. It is safe for concurrent use.
type Batch struct {
	root    string
	mu      sync.Mutex
	changed map[string]bool // files, and directories that gained or lost an entry
}

// manyFiles is the number from which one sync of the whole file system beats a sync of each.
const manyFiles = 32

// NewBatch returns an empty batch.
func NewBatch(root string) *Batch { return &Batch{root: root, changed: map[string]bool{}} }

// Add notes a file that was written, or a directory whose entries have changed.
func (b *Batch) Add(path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.changed[path] = true
}

// Create makes or replaces a file, and has fill write its bytes.
func (b *Batch) Create(path string, fill func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = fill(file); err == nil {
		b.Add(path)
	}
	return cmp.Or(err, file.Close())
}

// Rename moves a file that is durable already, making missing directories with dirMode.
func (b *Batch) Rename(from, to string, dirMode fs.FileMode) error {
	err := rename(from, to)
	if errors.Is(err, fs.ErrNotExist) {
		if err = b.mkdirAll(filepath.Dir(to), dirMode); err == nil {
			err = rename(from, to)
		}
	}
	if err == nil {
		b.Add(filepath.Dir(to))
	}
	return err
}

// rename is os.Rename for a file, which spares the look at what is in its way.
func rename(from, to string) error {
	err := syscall.Rename(from, to)
	if errors.Is(err, syscall.EINTR) {
		return os.Rename(from, to)
	} else if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

func (b *Batch) mkdirAll(dir string, mode fs.FileMode) error {
	for above := dir; len(above) > len(b.root); above = filepath.Dir(above) {
		b.Add(filepath.Dir(above))
	}
	return os.MkdirAll(dir, mode)
}

// Remove deletes a file, if it exists.
func (b *Batch) Remove(path string) error {
	err := os.Remove(path)
	if err == nil {
		b.Add(filepath.Dir(path))
	}
	return IgnoreAbsent(err)
}

// Sync makes all changes so far durable.
func (b *Batch) Sync() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer clear(b.changed)
	if len(b.changed) >= manyFiles && canSyncFileSystem {
		return syncFileSystem(b.root)
	}
	var syncs errgroup.Group // side by side, they share the disk's flushes
	syncs.SetLimit(manyFiles)
	for path := range b.changed {
		syncs.Go(func() error { return IgnoreAbsent(syncPath(path)) }) // a directory may have gone with its last file
	}
	return syncs.Wait()
}

// IgnoreAbsent returns nil for an error that only says that a file is not there.
func IgnoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}
