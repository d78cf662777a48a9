// Package git reads and extends one branch of a repository, without any outside program.
//
// A repository on this machine is used where it is. Any other has a mirror in the workspace, which is
// only a cache. The package builds on go-git's plumbing, since its fetch and push walk the whole
// history each time, and start Git's own programs for a local path.
package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// ID names a commit, a tree or a file's bytes. The zero ID names nothing.
type ID = plumbing.Hash

// ParseID reads what ID.String wrote. It gives the zero ID for "".
func ParseID(hex string) ID { return plumbing.NewHash(hex) }

// Client opens branches.
type Client struct {
	Mirrors string           // the folder that holds them
	Logins  map[string]Login // by host, or by host and the start of a path
}

// Branch is a branch as it was when it was opened.
type Branch struct {
	Name string
	Head ID // zero if the branch does not exist

	address Address
	others  []string // the names of all the repository's branches
	origin  origin
	store   *filesystem.Storage
	reading sync.Mutex // go-git's storage is not safe for concurrent use
	damaged bool       // an object that must be there could not be read or written
}

// origin is the way to a repository.
type origin interface {
	// open sets a branch's store, and calls its choose.
	open(ctx context.Context, b *Branch) error
	// push moves the branch from its Head to a commit, given the objects that are new. It fails if the branch has moved.
	push(ctx context.Context, b *Branch, commit ID, objects []ID) error
	close(b *Branch) error
}

// Open returns a branch with all its commits. Without a name, it is the repository's default one.
// The mirror is the caller's own, and must not be open twice. The caller must Close the branch.
func (c *Client) Open(ctx context.Context, address Address, name, mirror string) (*Branch, error) {
	b := &Branch{Name: name, address: address, origin: &local{}}
	if !address.IsLocal() {
		b.origin = &remote{dir: c.mirrorDir(mirror), login: c.loginFor(address)}
	}
	if err := b.origin.open(ctx, b); err != nil {
		return nil, errors.Join(b.explain(ctx, err), b.Close())
	}
	return b, nil
}

// Forget deletes a mirror.
func (c *Client) Forget(mirror string) error { return os.RemoveAll(c.mirrorDir(mirror)) }

func (c *Client) mirrorDir(mirror string) string {
	return filepath.Join(c.Mirrors, url.PathEscape(mirror)+".git")
}

// Close releases the branch's files.
func (b *Branch) Close() error {
	var err error
	if b.store != nil {
		err = b.store.Close()
	}
	return errors.Join(err, b.origin.close(b))
}

// MustExist fails for a branch without commits.
func (b *Branch) MustExist() error {
	switch {
	case !b.Head.IsZero():
		return nil
	case len(b.others) == 0:
		return fault.NotFound.New("%s has no commits yet", b.address)
	case b.Name == "":
		return fault.NotFound.New("%s has no default branch; name one of %.200s", b.address, strings.Join(b.others, ", "))
	default:
		return fault.NotFound.New("%s has no branch %s%s", b.address, b.Name, text.DidYouMean(b.Name, b.others))
	}
}

func (b *Branch) reference() plumbing.ReferenceName { return plumbing.NewBranchReferenceName(b.Name) }

// choose finds the branch among a repository's references.
func (b *Branch) choose(references map[plumbing.ReferenceName]*plumbing.Reference) {
	heads := map[string]ID{}
	for name, reference := range references {
		if short, isBranch := strings.CutPrefix(name.String(), "refs/heads/"); isBranch && reference.Type() == plumbing.HashReference {
			heads[short] = reference.Hash()
		}
	}
	b.others = slices.Sorted(maps.Keys(heads))
	// A bare repository's HEAD often names master, though its users have pushed main.
	candidates := []string{"main"}
	if head := references[plumbing.HEAD]; head != nil {
		candidates = slices.Insert(candidates, 0, strings.TrimPrefix(head.Target().String(), "refs/heads/"))
	}
	if len(b.others) == 1 {
		candidates = b.others
	}
	for _, candidate := range candidates {
		if b.Name == "" && !heads[candidate].IsZero() {
			b.Name = candidate
		}
	}
	b.Head = heads[b.Name]
}

// streamedBytes is the size from which a file is not read into memory.
const streamedBytes = 4 << 20

func newStore(files billy.Filesystem) *filesystem.Storage {
	return filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(32*cache.MiByte),
		filesystem.Options{MaxOpenDescriptors: 16, LargeObjectThreshold: streamedBytes, AlternatesFS: osfs.New("/")})
}

// check notes a failure of the store, after which a mirror is fetched anew.
func (b *Branch) check(id ID, err error) error {
	if err == nil {
		return nil
	}
	b.damaged = true
	return fault.Conflict.New("%s: the object %s is unusable: %v", b.address, id, err)
}

func (b *Branch) commit(id ID) (*object.Commit, error) {
	commit, err := object.GetCommit(b.store, id)
	return commit, b.check(id, err)
}

// tree takes the zero ID for an empty one.
func (b *Branch) tree(id ID) (*object.Tree, error) {
	if id.IsZero() {
		return &object.Tree{}, nil
	}
	tree, err := object.GetTree(b.store, id)
	return tree, b.check(id, err)
}

// explain names the repository in a failure to reach it.
func (b *Branch) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s: %w", b.address, context.Cause(ctx))
	default:
		return fault.Conflict.New("%s: %.500s", b.address, strings.TrimRight(text.Line(err.Error()), ": "))
	}
}
