package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
	"github.com/gofrs/flock"

	"github.com/wftui/wftui/storage/durable"
)

// local is a repository on this machine. Its hooks do not run, since they are programs.
type local struct {
	dir    string // that holds its objects and branches
	isBare bool
}

const dirMode = 0o755

// Init makes an empty bare repository.
func Init(dir string) error {
	if err := newStore(osfs.New(dir)).Init(); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "config"), []byte("[core]\n\trepositoryformatversion = 0\n\tbare = true\n"), 0o600))
}

// follow returns the folder that a file points to, as those of a linked work tree do, or else the fallback.
func follow(file, prefix, fallback string) string {
	written, err := os.ReadFile(file)
	if err != nil {
		return fallback
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(written), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

func (l *local) open(_ context.Context, b *Branch) error {
	own := b.address.endpoint.Path
	if _, err := os.Stat(filepath.Join(own, ".git")); err == nil {
		own = follow(filepath.Join(own, ".git"), "gitdir:", filepath.Join(own, ".git"))
	}
	l.dir = follow(filepath.Join(own, "commondir"), "", own)
	if _, err := os.Stat(filepath.Join(own, "HEAD")); errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no Git repository in this folder")
	}
	b.store = newStore(dotgit.NewRepositoryFilesystem(osfs.New(own), osfs.New(l.dir)))
	config, err := b.store.Config()
	if err != nil {
		return err
	}
	l.isBare = config.Core.IsBare
	extensions := config.Raw.Section("extensions")
	if extensions.Option("objectformat") == "sha256" || extensions.Option("refstorage") == "reftable" {
		return errors.New("repositories with SHA-256 or reftable are not supported")
	}
	if b.Name == "" {
		return chooseLocally(b)
	}
	reference, err := b.store.Reference(b.reference())
	switch {
	case errors.Is(err, plumbing.ErrReferenceNotFound):
		_ = chooseLocally(b) // only to suggest another name
	case err != nil:
		return err
	default:
		b.Head = reference.Hash()
	}
	return nil
}

// chooseLocally lists all branches, which go-git fails to do at a moment when Git is locking one.
func chooseLocally(b *Branch) error {
	listed, err := b.store.IterReferences()
	if err != nil {
		return err
	}
	references := map[plumbing.ReferenceName]*plumbing.Reference{}
	err = listed.ForEach(func(reference *plumbing.Reference) error {
		if !strings.HasSuffix(reference.Name().String(), ".lock") {
			references[reference.Name()] = reference
		}
		return nil
	})
	b.choose(references)
	return err
}

func (l *local) close(*Branch) error { return nil }

// push finds the objects in place already.
func (l *local) push(ctx context.Context, b *Branch, commit ID, objects []ID) error {
	if l.isCheckedOut(b.reference()) {
		return fmt.Errorf("the branch %s is checked out there; name another, or a bare repository", b.Name)
	}
	batch, folder := durable.NewBatch(l.dir), filepath.Join(l.dir, "objects")
	batch.Add(folder)
	for _, id := range objects {
		hex := id.String()
		batch.Add(filepath.Join(folder, hex[:2]))
		batch.Add(filepath.Join(folder, hex[:2], hex[2:]))
	}
	if err := batch.Sync(); err != nil {
		return err
	}
	turn := flock.New(filepath.Join(l.dir, "wftui.flock"))
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	return l.moveBranch(b, commit)
}

func (l *local) isCheckedOut(branch plumbing.ReferenceName) bool {
	heads, _ := filepath.Glob(filepath.Join(l.dir, "worktrees/*/HEAD")) // at worst it finds none
	if !l.isBare {
		heads = append(heads, filepath.Join(l.dir, "HEAD"))
	}
	for _, head := range heads {
		if written, err := os.ReadFile(head); err == nil && strings.TrimSpace(string(written)) == "ref: "+branch.String() {
			return true
		}
	}
	return false
}

// moveBranch takes Git's own lock on the branch, which go-git does not. That lock is a hard link to a
// file of ours, so one that a killed wftui has left can be told from one that Git holds.
func (l *local) moveBranch(b *Branch, commit ID) error {
	branch := filepath.Join(l.dir, b.reference().String())
	lock, ours := branch+".lock", filepath.Join(l.dir, "wftui-"+plumbing.ComputeHash(plumbing.BlobObject, []byte(b.Name)).String())
	if isSameFile(lock, ours) {
		if err := os.Remove(lock); err != nil {
			return err
		}
	}
	if err := durable.IgnoreAbsent(os.Remove(ours)); err != nil { // it may be a link to the branch by now
		return err
	}
	batch := durable.NewBatch(l.dir)
	batch.Add(ours)
	if err := errors.Join(os.WriteFile(ours, []byte(commit.String()+"\n"), 0o644), batch.Sync(), durable.MkdirAll(filepath.Dir(branch), dirMode)); err != nil {
		return err
	}
	defer os.Remove(ours)
	if err := os.Link(ours, lock); err != nil {
		return fmt.Errorf("the branch %s cannot be locked: %w", b.Name, err)
	}
	var present ID
	if reference, err := b.store.Reference(b.reference()); err == nil {
		present = reference.Hash()
	} else if !errors.Is(err, plumbing.ErrReferenceNotFound) {
		return errors.Join(err, os.Remove(lock))
	}
	if present != b.Head {
		return errors.Join(errMoved, os.Remove(lock))
	}
	if err := batch.Rename(lock, branch, dirMode); err != nil {
		return errors.Join(err, os.Remove(lock))
	}
	return batch.Sync()
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
