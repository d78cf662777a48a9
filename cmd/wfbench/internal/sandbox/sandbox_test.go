package sandbox_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
)

func TestFailedWorkIsClearedAway(t *testing.T) {
	failure := errors.New("the trial failed")
	var dir string
	var stopped []string
	err := sandbox.Use(t.TempDir(), func(box *sandbox.Sandbox) error {
		dir = box.Dir
		for _, name := range []string{"server", "client"} {
			box.Defer(func() error { stopped = append(stopped, name); return nil })
		}
		return failure
	})
	if !errors.Is(err, failure) || strings.Join(stopped, " ") != "client server" {
		t.Errorf("got %v after stopping %v, want the failure after stopping the client and then the server", err, stopped)
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the directory is still there: %v", err)
	}
}

func TestServerThatCannotStartSaysWhy(t *testing.T) {
	err := sandbox.Use(t.TempDir(), func(box *sandbox.Sandbox) error {
		_, err := box.Start(t.Context(), "serving", "sh", "-c", "echo the port is taken >&2; exit 1")
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "the port is taken") {
		t.Errorf("got %v, want the server's own words", err)
	}
}

func TestWorkOverTheMemoryCapIsCancelled(t *testing.T) {
	const alwaysPassed = -1 << 40
	err := sandbox.CapMemory(t.Context(), alwaysPassed, func(ctx context.Context) error {
		<-ctx.Done()
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "-memory") {
		t.Errorf("got %v, want an error that names the flag", err)
	}
}
