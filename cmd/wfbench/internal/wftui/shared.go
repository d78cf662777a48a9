package wftui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
)

const settingsFile = "wftui.yaml"

// OnPostgres moves the workspace to a new PostgreSQL server.
func (w *Workspace) OnPostgres(ctx context.Context) (*Workspace, error) {
	backup := w.dir + ".backup"
	if _, err := w.Command(ctx, "backup", backup); err != nil {
		return nil, err
	}
	moved, err := w.Empty(ctx, true)
	if err == nil {
		_, err = moved.Restore(ctx, backup)
	}
	return moved, err
}

// Empty makes a workspace beside this one that holds nothing, on Badger or on a new PostgreSQL server.
func (w *Workspace) Empty(ctx context.Context, postgres bool) (*Workspace, error) {
	if !postgres {
		return w.member(0, nil)
	}
	url, err := w.box.Postgres(ctx)
	if err != nil {
		return nil, err
	}
	return w.member(0, []byte("store: "+url))
}

// Restore loads a backup into an Empty workspace, and returns the command's peak memory.
func (w *Workspace) Restore(ctx context.Context, backup string) (peak int64, err error) {
	return sandbox.RunMeasured(ctx, w.binary, "--data", w.dir, "restore", backup)
}

// member makes a directory beside the workspace's, with these settings.
func (w *Workspace) member(number int, settings []byte) (*Workspace, error) {
	member := *w
	member.dir = fmt.Sprint(w.dir, number)
	if err := os.Mkdir(member.dir, 0o700); err != nil {
		return nil, err
	}
	return &member, os.WriteFile(filepath.Join(member.dir, settingsFile), settings, 0o600)
}

// Share moves the workspace to a new PostgreSQL server, and starts so many servers on that.
// Each has the benchmark's plugin.
func (w *Workspace) Share(ctx context.Context, count int, plugin string) (servers []*Server, err error) {
	member, err := w.OnPostgres(ctx)
	if err != nil {
		return nil, err
	}
	settings, err := os.ReadFile(filepath.Join(member.dir, settingsFile))
	for i := 0; err == nil && i < count; i++ {
		if i > 0 {
			member, err = w.member(i, settings)
		}
		if err == nil {
			_, err = member.Command(ctx, "plugin", "install", "--yes", plugin)
		}
		if err == nil {
			var server *Server
			server, err = member.Serve(ctx)
			servers = append(servers, server)
		}
	}
	return servers, err
}
