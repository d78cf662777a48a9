// Package gittest gives tests repositories that the real Git makes, serves and checks.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wftui/wftui/fixtures/need"
)

// Repository is a bare repository, with a work tree that pushes to its branch main.
type Repository struct {
	Bare, Work string
	t          testing.TB
}

// environment keeps the machine's own settings out.
func environment() []string {
	return append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Tester", "GIT_AUTHOR_EMAIL=tester@example.com", "GIT_COMMITTER_NAME=Tester", "GIT_COMMITTER_EMAIL=tester@example.com")
}

// New returns an empty repository, which refuses malformed objects and is checked when the test ends.
func New(t testing.TB) *Repository {
	need.Program(t, "git")
	dir := t.TempDir()
	r := &Repository{Bare: filepath.Join(dir, "site.git"), Work: filepath.Join(dir, "work"), t: t}
	r.run(dir, "init", "--bare", r.Bare)
	r.Git("config", "receive.fsckObjects", "true")
	r.Git("config", "http.receivepack", "true")
	r.run(dir, "init", "-b", "main", r.Work)
	r.InWork("remote", "add", "origin", r.Bare)
	t.Cleanup(func() { r.Git("fsck", "--strict") })
	return r
}

func (r *Repository) run(dir string, args ...string) string {
	r.t.Helper()
	var complaints strings.Builder
	command := exec.Command("git", args...)
	command.Dir, command.Env, command.Stderr = dir, environment(), &complaints
	output, err := command.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &complaints)
	}
	return strings.TrimSpace(string(output))
}

// Git runs in the bare repository.
func (r *Repository) Git(args ...string) string {
	r.t.Helper()
	return r.run(r.Bare, args...)
}

// InWork runs Git in the work tree.
func (r *Repository) InWork(args ...string) string {
	r.t.Helper()
	return r.run(r.Work, args...)
}

// Write takes names and texts in turn, and puts them in the work tree.
func (r *Repository) Write(files ...string) {
	r.t.Helper()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(r.Work, files[i])
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if err == nil {
			err = os.WriteFile(name, []byte(files[i+1]), 0o600)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

// Push writes files, commits all of the work tree as NAME@example.com, and pushes its branch.
func (r *Repository) Push(name, message string, files ...string) {
	r.t.Helper()
	r.Write(files...)
	r.InWork("add", "--all")
	r.InWork("commit", "--allow-empty", "--author", name+" <"+name+"@example.com>", "-m", message)
	r.InWork("push", "origin", "HEAD")
}

// Files returns the names in a branch, separated by spaces.
func (r *Repository) Files(branch string) string {
	r.t.Helper()
	return strings.ReplaceAll(r.Git("ls-tree", "-r", "--name-only", branch), "\n", " ")
}

// Log returns the subjects of a branch's commits, oldest first, separated by semicolons.
func (r *Repository) Log(branch string) string {
	r.t.Helper()
	return strings.ReplaceAll(r.Git("log", "--reverse", "--format=%s", branch), "\n", "; ")
}
