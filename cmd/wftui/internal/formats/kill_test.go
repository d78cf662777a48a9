package formats

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/ops/upgrade"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/badger"
	"github.com/wftui/wftui/storage/postgres"
	"github.com/wftui/wftui/storage/postgres/pgtest"
)

// doomedStore names, in the environment of a copy of the test program, the store that it is to upgrade.
const doomedStore = "WFTUI_TEST_DOOMED_STORE"

func TestMain(m *testing.M) {
	if store := os.Getenv(doomedStore); store != "" {
		if err := upgradeUntilKilled(store); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// upgradeUntilKilled makes one commit, and is killed with the next one prepared.
func upgradeUntilKilled(store string) (err error) {
	var db *storage.DB
	if strings.HasPrefix(store, "postgres://") {
		var shared *postgres.Store
		if shared, err = postgres.Open(store, slog.Default()); err == nil {
			db, err = storage.Join(doomedShared{shared})
		}
	} else {
		var own *badger.Store
		if own, err = badger.Open(store, slog.Default()); err == nil {
			db, err = storage.Open(doomedBadger{own})
		}
	}
	if err != nil {
		return err
	}
	return errors.Join(upgrade.Run(context.Background(), db, storage.UpgradeOptions{Now: made}), db.Close())
}

var commits atomic.Int32

func dieAtSecondCommit() {
	if commits.Add(1) == 2 {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
}

type doomedBadger struct{ *badger.Store }

func (s doomedBadger) Commit(writes []storage.Write) error {
	dieAtSecondCommit()
	return s.Store.Commit(writes)
}

type doomedShared struct{ storage.Shared }

func (s doomedShared) Begin() (storage.Turn, storage.News, error) {
	turn, news, err := s.Shared.Begin()
	return doomedTurn{turn}, news, err
}

type doomedTurn struct{ storage.Turn }

func (t doomedTurn) Commit(writes []storage.Write, entry []byte) error {
	dieAtSecondCommit()
	return t.Turn.Commit(writes, entry)
}

// killAtEveryCommit upgrades a store with as many processes as that takes commits.
func killAtEveryCommit(t *testing.T, store string) {
	const fewest, most = 20, 1000
	for kills := range most {
		process := exec.CommandContext(t.Context(), os.Args[0])
		process.Env = append(os.Environ(), doomedStore+"="+store)
		output, err := process.CombinedOutput()
		switch {
		case err == nil && kills >= fewest:
			t.Logf("the upgrade was killed %d times", kills)
			return
		case err == nil || process.ProcessState.Exited():
			t.Fatalf("after %d kills the upgrade ended with %v:\n%s", kills, err, output)
		}
	}
	t.Fatal("the upgrade does not come to an end")
}

func TestAnUpgradeOnBadgerIsKilledAtEveryCommit(t *testing.T) {
	t.Parallel()
	w := open(t)
	must(t, os.CopyFS(w.Dir, os.DirFS("testdata/1/workspace")))
	killAtEveryCommit(t, w.Path("store"))
	finish(t, w)
}

func TestUpgradesOnPostgreSQL(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	t.Run("killed at every commit", func(t *testing.T) {
		url := loadDump(t, server)
		killAtEveryCommit(t, url)
		finish(t, openOn(t, url))
	})
	t.Run("with several servers starting at once", func(t *testing.T) {
		url := loadDump(t, server)
		var starting sync.WaitGroup
		for _, w := range []*workspace.Workspace{openOn(t, url), openOn(t, url), openOn(t, url)} {
			starting.Go(func() {
				connection, err := w.Connect(t.Context(), workspace.Command)
				if err == nil {
					err = connection.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		starting.Wait()
		finish(t, openOn(t, url))
	})
	t.Run("from a backup", func(t *testing.T) {
		w := openOn(t, server.NewURL())
		restore(t, w, "testdata/1/backup.tar.zst")
		finish(t, w)
	})
}

func openOn(t *testing.T, url string) *workspace.Workspace {
	w := open(t)
	must(t, os.WriteFile(filepath.Join(w.Dir, "wftui.yaml"), []byte("store: "+url), 0o600))
	return w
}

// loadDump returns the URL of a new schema that is as format 1 left it.
func loadDump(t *testing.T, server *pgtest.Server) string {
	compressed, err := os.ReadFile("testdata/1/postgres.sql.gz")
	must(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	must(t, err)
	dump, err := io.ReadAll(reader)
	must(t, err)
	url := server.NewURL()
	database, schema, _ := strings.Cut(url, "&schema=")
	conn, err := pgx.Connect(t.Context(), database)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), strings.ReplaceAll(string(dump), "format_1", schema))
	must(t, err)
	return url
}
