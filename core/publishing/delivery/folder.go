package delivery

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/storage/blob"
	"github.com/wftui/wftui/storage/disk"
	"github.com/wftui/wftui/storage/durable"
)

// Folder is a Target on disk. The document at /a/b becomes a/b.json; an asset's or a file's bytes
// become a/b, and the files inside a page go below a/b/jcr:content. Each appears by one rename.
type Folder struct {
	dir   string
	blobs *blob.Store
	// incoming holds the names of the temporary files not in use. Fixed names mean that what a crash
	// leaves is overwritten, and their % that no node's file has one.
	incoming chan string
	tidying  sync.Mutex // keeps a directory from going while a removal syncs it
}

const incomingPrefix = ".%incoming-"

// NewFolder returns the Target for a directory, which is made when first needed.
func NewFolder(dir string, blobs *blob.Store) *Folder {
	f := &Folder{dir: dir, blobs: blobs, incoming: make(chan string, concurrency)}
	for i := range concurrency {
		f.incoming <- filepath.Join(dir, fmt.Sprint(incomingPrefix, i))
	}
	return f
}

func (f *Folder) place(path string) string {
	if path == "/" {
		return filepath.Join(f.dir, "%root")
	}
	return filepath.Join(f.dir, live.FileName(path))
}

// Put implements Target. The JSON comes last, so that it never refers to bytes that are not there.
func (f *Folder) Put(_ context.Context, path string, document *content.Node) error {
	files := map[string]bool{}
	for inner, node := range document.Walk(path) {
		binary, _, isFile := node.File()
		if !isFile || node.Name == content.ContentName {
			continue
		}
		removeEmptyDirs(f.place(inner))
		if err := f.write(f.place(inner), func(w io.Writer) error { return f.copy(w, binary) }); err != nil {
			return err
		}
		if files[f.place(inner)] = true; node == document {
			break
		}
	}
	if err := f.write(f.place(path)+".json", func(w io.Writer) error { return interchange.WriteJSON(w, document) }); err != nil {
		return err
	}
	return f.prune(path, files)
}

// Remove implements Target.
func (f *Folder) Remove(_ context.Context, path string) error {
	if err := durable.Remove(f.place(path) + ".json"); err != nil && !errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	return f.prune(path, nil)
}

// PutFile implements Target.
func (f *Folder) PutFile(_ context.Context, file string, document *content.Node) error {
	if strings.HasPrefix(strings.ToLower(file), "/"+incomingPrefix) {
		return fmt.Errorf("the name %s is kept for temporary files", file)
	}
	body, err := openSiteFile(document, f.blobs)
	if err != nil {
		return err
	}
	defer body.Close()
	removeEmptyDirs(filepath.Join(f.dir, file))
	return f.write(filepath.Join(f.dir, file), func(w io.Writer) error {
		_, err := io.Copy(w, disk.Guard(f.dir, body))
		return err
	})
}

// RemoveFile implements Target. The directories that it leaves empty go too.
func (f *Folder) RemoveFile(_ context.Context, file string) error {
	name := filepath.Join(f.dir, file)
	if info, err := os.Lstat(name); errors.Is(err, syscall.ENOTDIR) || err == nil && info.IsDir() {
		return nil // something else has taken its place
	}
	f.tidying.Lock()
	defer f.tidying.Unlock()
	err := durable.Remove(name)
	for dir := content.Parent(file); dir != "/" && syscall.Rmdir(filepath.Join(f.dir, dir)) == nil; {
		dir = content.Parent(dir)
	}
	return err
}

// prune removes the bytes that an earlier revision of a document had.
func (f *Folder) prune(path string, keep map[string]bool) error {
	root := f.place(path)
	if info, err := os.Lstat(root); err == nil && info.IsDir() {
		root = f.place(content.Join(path, content.ContentName))
	}
	return filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			return nil
		case err != nil || entry.IsDir() || keep[file]:
			return err
		default:
			return durable.Remove(file)
		}
	})
}

// removeEmptyDirs makes way for a file where a folder was withdrawn. What cannot go fails the write.
func removeEmptyDirs(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return
	}
	for _, entry := range entries {
		removeEmptyDirs(filepath.Join(dir, entry.Name()))
	}
	_ = os.Remove(dir)
}

func (f *Folder) copy(w io.Writer, binary content.Binary) error {
	bytes, err := f.blobs.Open(binary)
	if err != nil {
		return err
	}
	defer bytes.Close()
	_, err = io.Copy(w, disk.Guard(f.dir, bytes))
	return err
}

func (f *Folder) write(name string, fill func(io.Writer) error) error {
	const dirMode = 0o755
	if err := durable.MkdirAll(f.dir, dirMode); err != nil {
		return err
	}
	temporary := <-f.incoming
	defer func() { f.incoming <- temporary }()
	file, err := os.Create(temporary)
	if err != nil {
		return err
	}
	defer file.Close()
	if err = fill(file); err == nil {
		err = durable.Rename(file, name, dirMode)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return err
}
