package delivery

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage/disk"
	"github.com/wftui/wftui/storage/durable"
)

// Folder is a Target on disk: a directory, which is made when first needed. Each file is written under
// a temporary name and synced, and then appears by one rename.
type Folder string

const (
	// incomingPrefix starts a temporary file's name. No node's file has a % in that place.
	incomingPrefix = ".%incoming-"
	dirMode        = 0o755
)

const bufferBytes = 64 << 10

var buffers = sync.Pool{New: func() any { return new(make([]byte, bufferBytes)) }}

// Apply implements Target. The changes share their syncs, which is what makes a whole site quick.
func (f Folder) Apply(_ context.Context, changes []Change) []error {
	failures, batch := make([]error, len(changes)), durable.NewBatch(string(f))
	if slices.ContainsFunc(changes, func(c Change) bool { return len(c.Files) > 0 }) {
		if err := durable.MkdirAll(string(f), dirMode); err != nil {
			return slices.Repeat([]error{err}, len(changes))
		}
	}
	defer f.clearIncoming()
	forEach(failures, runtime.GOMAXPROCS(0), func(i int) error { return f.stage(batch, i, changes[i]) })
	failAll(failures, batch.Sync())
	// Removals come first, since a new file may need the place of an old one.
	forEach(failures, 1, func(i int) error { return f.remove(batch, changes[i]) })
	forEach(failures, 1, func(i int) error { return f.install(batch, i, changes[i]) })
	failAll(failures, batch.Sync())
	return failures
}

func (f Folder) place(name string) string { return filepath.Join(string(f), name) }

func (f Folder) incoming(change, file int) string {
	return f.place(fmt.Sprint(incomingPrefix, change, "-", file))
}

// clearIncoming removes the temporary files that a failure, or an earlier crash, has left.
func (f Folder) clearIncoming() {
	entries, _ := os.ReadDir(string(f)) // the next delivery tries again
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), incomingPrefix) {
			_ = os.Remove(f.place(entry.Name()))
		}
	}
}

// stage writes a change's files under their temporary names.
func (f Folder) stage(batch *durable.Batch, number int, change Change) error {
	for i, file := range change.Files {
		if strings.HasPrefix(strings.ToLower(file.Name), "/"+incomingPrefix) {
			return fmt.Errorf("the name %s is kept for temporary files", file.Name)
		}
		if err := batch.Create(f.incoming(number, i), func(w io.Writer) error { return f.write(w, file) }); err != nil {
			return err
		}
	}
	return nil
}

func (f Folder) write(w io.Writer, file public.File) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	if file.Append == nil {
		return f.copy(w, file, (*buffer)[:bufferBytes])
	}
	*buffer = file.Append((*buffer)[:0])
	if err := disk.Need(string(f), disk.Floor); err != nil {
		return err
	}
	_, err := w.Write(*buffer)
	return err
}

func (f Folder) copy(w io.Writer, file public.File, buffer []byte) error {
	body, err := file.Open()
	if err != nil {
		return err
	}
	defer body.Close()
	// As a plain Writer, since a file would bring a new buffer of its own.
	_, err = io.CopyBuffer(struct{ io.Writer }{w}, disk.Guard(string(f), body.Reader), buffer)
	return err
}

func (f Folder) install(batch *durable.Batch, number int, change Change) error {
	for i, file := range change.Files {
		name := f.place(file.Name)
		if batch.Rename(f.incoming(number, i), name, dirMode) == nil {
			continue
		}
		removeEmptyDirs(name) // a folder that was withdrawn may be in the way
		if err := batch.Rename(f.incoming(number, i), name, dirMode); err != nil {
			return err
		}
	}
	if !change.IsDocument {
		return nil
	}
	return f.prune(batch, change.Path, change.Files)
}

func (f Folder) remove(batch *durable.Batch, change Change) error {
	if change.RemoveDocument {
		if err := batch.Remove(f.place(public.FileName(change.Path) + ".json")); err != nil {
			return err
		}
		if err := f.prune(batch, change.Path, nil); err != nil {
			return err
		}
	}
	for _, file := range change.RemoveFiles {
		if info, err := os.Lstat(f.place(file)); err == nil && info.IsDir() {
			continue // something else has taken its place
		}
		if err := batch.Remove(f.place(file)); err != nil {
			return err
		}
		for dir := content.Parent(file); dir != "/" && syscall.Rmdir(f.place(dir)) == nil; dir = content.Parent(dir) {
			batch.Add(f.place(content.Parent(dir)))
		}
	}
	return nil
}

// prune removes the bytes that an earlier revision of a document had.
func (f Folder) prune(batch *durable.Batch, path string, keep []public.File) error {
	root := f.place(public.FileName(path))
	if info, err := os.Lstat(root); err != nil {
		return durable.IgnoreAbsent(err)
	} else if info.IsDir() { // which also holds the child pages
		root = f.place(public.FileName(content.Join(path, content.ContentName)))
	}
	kept := make(map[string]bool, len(keep))
	for _, file := range keep {
		kept[f.place(file.Name)] = true
	}
	return filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || kept[name] {
			return durable.IgnoreAbsent(err)
		}
		return batch.Remove(name)
	})
}

// removeEmptyDirs removes a directory if it holds no file at any depth.
func removeEmptyDirs(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return
	}
	for _, entry := range entries {
		removeEmptyDirs(filepath.Join(dir, entry.Name()))
	}
	_ = os.Remove(dir) // what cannot go fails the rename
}
