package git

import (
	"io"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/wftui/wftui/core/fault"
)

// File is one entry of a commit, other than a folder.
type File struct {
	Name         string // with slashes
	ID           ID
	IsLink       bool // its bytes are the target of a symbolic link
	IsExecutable bool
	IsSubmodule  bool // it has no bytes
}

// Limits on a commit. A small repository can name one tree so often that its files have no end.
const (
	maxEntries = 1_000_000
	maxDepth   = 256
)

var errTooLarge = fault.Invalid.New("a commit holds more than %d files and folders, or is nested deeper than %d levels", maxEntries, maxDepth)

// Files lists a folder of the head, such as "docs", or all of it for "". Names lead from that folder.
func (b *Branch) Files(folder string) (files []File, _ error) {
	top, err := b.folderAt(b.Head, folder)
	if err != nil {
		return nil, err
	}
	if top.IsZero() {
		return nil, fault.NotFound.New("the branch %s of %s has no folder %s", b.Name, b.address, folder)
	}
	err = b.compare(ID{}, top, func(d difference) {
		entry := d.after.TreeEntry
		files = append(files, File{
			Name: d.name, ID: entry.Hash,
			IsLink: entry.Mode == filemode.Symlink, IsExecutable: entry.Mode == filemode.Executable, IsSubmodule: entry.Mode == filemode.Submodule,
		})
	})
	return files, err
}

// folderAt returns the tree of a folder in a commit, or the zero ID if it has none.
func (b *Branch) folderAt(id ID, folder string) (ID, error) {
	commit, err := b.commit(id)
	if err != nil {
		return ID{}, err
	}
	at := commit.TreeHash
	for name := range strings.FieldsFuncSeq(folder, func(r rune) bool { return r == '/' }) {
		tree, err := b.tree(at)
		if err != nil {
			return ID{}, err
		}
		at = ID{}
		for _, entry := range tree.Entries {
			if entry.Name == name && entry.Mode == filemode.Dir {
				at = entry.Hash
			}
		}
	}
	return at, nil
}

// Size returns the length of a file. Like Read, it may be called from several goroutines.
func (b *Branch) Size(file ID) (int64, error) {
	b.reading.Lock()
	defer b.reading.Unlock()
	stored, err := b.store.EncodedObject(plumbing.BlobObject, file)
	if err != nil {
		return 0, b.check(file, err)
	}
	return stored.Size(), nil
}

// Read opens a file. Other reads wait until it is closed, unless it is in memory.
func (b *Branch) Read(file ID) (io.ReadCloser, error) {
	b.reading.Lock()
	unlock := sync.OnceFunc(b.reading.Unlock)
	stored, err := b.store.EncodedObject(plumbing.BlobObject, file)
	var bytes io.ReadCloser
	if err == nil {
		bytes, err = stored.Reader()
	}
	err = b.check(file, err)
	if _, inMemory := stored.(*plumbing.MemoryObject); inMemory || err != nil {
		unlock()
		return bytes, err
	}
	return lockedReader{bytes, unlock}, nil
}

type lockedReader struct {
	io.ReadCloser
	unlock func()
}

func (r lockedReader) Close() error {
	defer r.unlock()
	return r.ReadCloser.Close()
}
