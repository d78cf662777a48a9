package git_test

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/git/gittest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func secret(value string) git.Secret { return func() (string, error) { return value, nil } }

func fileWith(t *testing.T, text string) string {
	name := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(name, []byte(text), 0o600))
	return name
}

// reach is one way to a repository.
type reach struct {
	t     *testing.T
	url   string
	login git.Login
	dir   string
}

func (r reach) open(name string) (*git.Branch, error) {
	client := &git.Client{Mirrors: r.dir, Logins: map[string]git.Login{"127.0.0.1": r.login, "127.0.0.1/si": {}}}
	return client.Open(r.t.Context(), must(git.ParseAddress(r.url, "")), name, "mirror")
}

func overHTTPS(t *testing.T, repository *gittest.Repository) reach {
	backend := repository.Handler()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, token, _ := r.BasicAuth(); token != "s3cret" {
			http.Error(w, "no such token: "+token, http.StatusBadRequest)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	ca := fileWith(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	return reach{t, server.URL + "/site.git", git.Login{Token: secret("s3cret"), CA: ca}, t.TempDir()}
}

func overSSH(t *testing.T, repository *gittest.Repository) reach {
	server := repository.ServeSSH()
	return reach{t, server.URL, git.Login{Key: secret(server.Key), KnownHosts: fileWith(t, server.KnownHost)}, t.TempDir()}
}

func onDisk(t *testing.T, repository *gittest.Repository) reach {
	return reach{t: t, url: repository.Bare}
}

func commit(t *testing.T, branch *git.Branch, name, text string) error {
	draft := must(branch.Draft())
	must(draft.Put(name, int64(len(text)), strings.NewReader(text)))
	must(0, draft.Commit(git.Person{Name: "Ann"}, time.Unix(1e9, 0), "Add "+name))
	defer branch.Close()
	return draft.Push(t.Context())
}

func TestEachTransportFetchesAndPushesWithoutForce(t *testing.T) {
	for name, connect := range map[string]func(*testing.T, *gittest.Repository) reach{"local": onDisk, "https": overHTTPS, "ssh": overSSH} {
		t.Run(name, func(t *testing.T) {
			repository := gittest.New(t)
			way := connect(t, repository)
			must(0, commit(t, must(way.open("live")), "a/b.md", "into an empty repository"))

			large := strings.Repeat("streamed ", 600_000)
			for i := range 120 { // enough to be kept as a pack
				repository.Write(fmt.Sprint("many/", i), fmt.Sprint(i))
			}
			repository.Push("ann", "Start", "a.txt", large)
			for _, want := range []string{large, "second"} {
				branch := must(way.open(""))
				first := must(branch.Files(""))[0]
				bytes := must(branch.Read(first.ID))
				if got := must(io.ReadAll(bytes)); branch.Name != "main" || string(got) != want {
					t.Errorf("%s has %.20q in %s", branch.Name, got, first.Name)
				}
				if err := errors.Join(bytes.Close(), branch.Close()); err != nil {
					t.Fatal(err)
				}
				repository.Push("ann", "Go on", "a.txt", "second")
				repository.Git("gc", "--quiet")
			}

			stale := must(way.open("main"))
			repository.Push("bob", "Get in between")
			if err := commit(t, stale, "late.md", "late"); err == nil || !strings.Contains(err.Error(), "meanwhile") {
				t.Errorf("a push to a branch that has moved gave %v", err)
			}
			must(0, commit(t, must(way.open("main")), "late.md", "late"))
			if log := repository.Log("main"); !strings.HasSuffix(log, "Get in between; Add late.md") || repository.Files("live") != "a/b.md" {
				t.Errorf("main has %s, and live %s", log, repository.Files("live"))
			}
		})
	}
}

func TestAHostMustBeKnownAndNoSecretIsShown(t *testing.T) {
	repository := gittest.New(t)
	unknown, changed, refused := overSSH(t, repository), overSSH(t, repository), overSSH(t, repository)
	address := strings.Fields(string(must(os.ReadFile(changed.login.KnownHosts))))[0]
	_, otherKey, _ := strings.Cut(string(must(os.ReadFile(unknown.login.KnownHosts))), " ")
	changed.login.KnownHosts, unknown.login.KnownHosts = fileWith(t, address+" "+otherKey), fileWith(t, "")
	refused.login.Key = unknown.login.Key
	untrusted, mistyped, byDefault := overHTTPS(t, repository), overHTTPS(t, repository), overSSH(t, repository)
	untrusted.login.CA, mistyped.login.Token, byDefault.login.KnownHosts = "", secret("hunter2"), ""
	t.Setenv("SSH_KNOWN_HOSTS", fileWith(t, ""))
	for want, way := range map[string]reach{
		"is not known": unknown, "differs": changed, "unable to authenticate": refused, "certificate": untrusted, "400": mistyped, "~/.ssh/known_hosts": byDefault,
	} {
		if _, err := way.open("main"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, url := range []string{"https://me:hunter2@example.com/a", "https://hunter2@example.com/a", "git://example.com/hunter2", "https://example.com/a?t=hunter2"} {
		if _, err := git.ParseAddress(url, ""); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}

func TestADamagedMirrorIsFetchedAgain(t *testing.T) {
	repository := gittest.New(t)
	repository.Push("ann", "Start", "a.md", "A")
	way := overHTTPS(t, repository)
	must(0, must(way.open("main")).Close())
	must(0, os.RemoveAll(filepath.Join(way.dir, "mirror.git/objects")))
	for _, works := range []bool{false, true} {
		branch := must(way.open("main"))
		if _, err := branch.Files(""); (err == nil) != works {
			t.Errorf("listing gave %v", err)
		}
		must(0, branch.Close())
	}
}

func TestALocalPushRespectsGitsLockButNotItsOwnStaleOne(t *testing.T) {
	repository := gittest.New(t)
	repository.Push("ann", "Start", "a.md", "A")
	way, lock := onDisk(t, repository), filepath.Join(repository.Bare, "refs/heads/main.lock")
	must(0, os.WriteFile(lock, nil, 0o600))
	if err := commit(t, must(way.open("main")), "b.md", "B"); err == nil {
		t.Error("the push ignored the lock")
	}
	repository.Write("name", "main")
	must(0, os.Link(lock, filepath.Join(repository.Bare, "wftui-"+repository.InWork("hash-object", "name")))) // as kill -9 leaves it
	must(0, commit(t, must(way.open("main")), "b.md", "B"))

	if err := commit(t, must(reach{t: t, url: repository.Work}.open("main")), "c.md", "C"); err == nil || !strings.Contains(err.Error(), "checked out") {
		t.Errorf("a push to a work tree's branch gave %v", err)
	}
}

func TestMergingIsNotWriting(t *testing.T) {
	repository := gittest.New(t)
	repository.Push("old", "Start", "docs/a.md", "A", "docs/b.md", "B")
	repository.InWork("branch", "side")
	repository.Push("old", "Synced already", "docs/b.md", "B2")
	synced := git.ParseID(repository.Git("rev-parse", "main"))
	repository.InWork("checkout", "side")
	repository.Push("ann", "Edit\n\nCo-authored-by: Cy <cy@example.com>", "docs/a.md", "A2")
	repository.InWork("checkout", "main")
	repository.InWork("merge", "--no-edit", "side")
	repository.Push("bob", "Edit again", "docs/a.md", "A3", "outside.md", "")

	branch := must(onDisk(t, repository).open("main"))
	defer branch.Close()
	news, authors := must(branch.Since(synced, "docs")), ""
	for _, commit := range news.Commits["a.md"] {
		authors += fmt.Sprint(commit.Authors)
	}
	if want := "[bob <bob@example.com>][ann <ann@example.com> Cy <cy@example.com>]"; authors != want || len(news.Commits) != 1 {
		t.Errorf("%d files have changed, a.md by %s", len(news.Commits), authors)
	}
}

func TestNamesThatLeadIntoDotGitAreNotAllowed(t *testing.T) {
	const paddedAsOnWindows = ".GIT "
	for name, want := range map[string]bool{"a/.git/config": false, paddedAsOnWindows: false, "git~1/x": false, ".g\u200cit/x": false, "a/../b": false, ".github/x": true, "a.git": true} {
		if git.IsAllowed(name) != want {
			t.Errorf("%q is allowed: %t", name, !want)
		}
	}
}
