package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Draft is commits that are to follow a branch's head.
type Draft struct {
	// Head is the last of them, or the branch's own while there are none.
	Head ID

	branch    *Branch
	root      *node
	committed ID // the tree of Head; zero if it is empty
	objects   map[ID]bool
}

var errMoved = errors.New("somebody else has pushed to the branch meanwhile")

// committer signs every commit.
var committer = Person{Name: "wftui", Email: "wftui@localhost"}

// Draft starts from the head's files.
func (b *Branch) Draft() (*Draft, error) {
	d := &Draft{Head: b.Head, branch: b, objects: map[ID]bool{}}
	if !b.Head.IsZero() {
		head, err := b.commit(b.Head)
		if err != nil {
			return nil, err
		}
		d.committed = head.TreeHash
	}
	d.root = &node{mode: filemode.Dir, id: d.committed}
	return d, nil
}

// Put adds or replaces a file, and whatever is in its way. It reports whether that changes anything.
func (d *Draft) Put(name string, size int64, bytes io.Reader) (changed bool, _ error) {
	if !IsAllowed(name) {
		return false, fmt.Errorf("a repository cannot hold a file named %q", name)
	}
	id, err := d.writeBlob(size, bytes)
	if err != nil {
		return false, err
	}
	present, err := d.find(name)
	if err != nil || present != nil && present.id == id && present.mode != filemode.Symlink {
		return false, err
	}
	file := &node{mode: filemode.Regular, id: id}
	if present != nil && present.mode == filemode.Executable {
		file.mode = present.mode
	}
	d.objects[id] = true
	return true, d.set(d.root, name, file)
}

// SetExecutable gives a file the mode, which Put otherwise keeps, and reports whether that changes anything.
func (d *Draft) SetExecutable(name string, isExecutable bool) (changed bool, _ error) {
	mode := filemode.Regular
	if isExecutable {
		mode = filemode.Executable
	}
	present, err := d.find(name)
	if err != nil || present == nil || present.mode == mode {
		return false, err
	}
	return true, d.set(d.root, name, &node{mode: mode, id: present.id})
}

func (d *Draft) writeBlob(size int64, bytes io.Reader) (ID, error) {
	stored, writeHeader, err := d.branch.store.LazyWriter()
	if err != nil {
		return ID{}, err
	}
	hash := plumbing.NewHasher(plumbing.BlobObject, size)
	if err = writeHeader(plumbing.BlobObject, size); err == nil {
		_, err = io.CopyN(io.MultiWriter(stored, hash), bytes, size)
	}
	return hash.Sum(), cmp.Or(err, stored.Close())
}

// Remove deletes a file, and reports whether there was one. A folder of that name stays.
func (d *Draft) Remove(name string) (changed bool, _ error) {
	present, err := d.find(name)
	if err != nil || present == nil || !present.mode.IsFile() {
		return false, err
	}
	return true, d.set(d.root, name, nil)
}

// Commit adds a commit, unless the files are those of the last one. Without a name, the author is wftui.
func (d *Draft) Commit(author Person, at time.Time, message string) error {
	if err := d.save(d.root); err != nil {
		return err
	}
	if d.root.id == d.committed || d.Head.IsZero() && len(d.root.children) == 0 {
		return nil
	}
	if author = author.clean(); author.Name == "" {
		author = committer
	}
	commit := &object.Commit{
		Author:    object.Signature{Name: author.Name, Email: author.Email, When: at},
		Committer: object.Signature{Name: committer.Name, Email: committer.Email, When: at},
		Message:   strings.TrimSpace(message) + "\n", TreeHash: d.root.id,
	}
	if !d.Head.IsZero() {
		commit.ParentHashes = []ID{d.Head}
	}
	id, err := d.write(commit)
	if err == nil {
		d.Head, d.committed = id, d.root.id
	}
	return err
}

func (d *Draft) write(value object.Object) (ID, error) {
	encoded := d.branch.store.NewEncodedObject()
	if err := value.Encode(encoded); err != nil {
		return ID{}, err
	}
	id, err := d.branch.store.SetEncodedObject(encoded)
	d.objects[id] = true
	return id, err
}

// Push appends the commits to the branch. It fails if that has moved, so it never takes a commit away.
// After an error, the commits may be on the branch or not.
func (d *Draft) Push(ctx context.Context) error {
	b := d.branch
	if d.Head == b.Head {
		return nil
	}
	if err := b.origin.push(ctx, b, d.Head, slices.Collect(maps.Keys(d.objects))); err != nil {
		return b.explain(ctx, err)
	}
	b.Head = d.Head
	clear(d.objects)
	return nil
}
