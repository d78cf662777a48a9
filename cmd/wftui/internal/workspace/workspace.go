// Package workspace opens a directory of wftui's data: it reads the settings, wires the service up,
// and decides which process owns the store.
//
// One process at a time is the Owner, and serves the others on a socket. A Connection hides which
// that is, and that it changes.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/plugins/host"
	"github.com/wftui/wftui/storage/durable"
)

// What a workspace holds.
const (
	settingsFile  = service.SettingsFile
	logFile       = "wftui.log"
	HostKeyFile   = "ssh_host_ed25519_key"
	storeDir      = "store"
	blobDir       = "blobs"
	pluginDir     = "plugins"
	templateDir   = "templates"
	runDir        = "run" // private even where the workspace's own directory is not
	socketFile    = "run/socket"
	ownerLock     = "run/owner.lock"
	queueLock     = "run/queue.lock"
	restoringFile = "run/restoring"
)

// Options choose a workspace and what it runs with. Each may be left out.
type Options struct {
	Dir    string          // default: $WFTUI_DATA, or wftui in the user's data directory
	Clock  clockwork.Clock // default: the real one
	Logger *slog.Logger    // default: wftui.log in the workspace
	// Bundled are plugins that this binary serves, besides those that every workspace has.
	Bundled []host.Bundled
	// ScriptAdapter is the command that serves a script plugin.
	ScriptAdapter []string
	// Notices is told whom a connection is waiting for, if that takes unusually long.
	Notices io.Writer
}

// Workspace is a directory, and the options with which this process would own it.
type Workspace struct{ Options }

func locate(dir string) (string, error) {
	return filepath.Abs(cmp.Or(dir, os.Getenv("WFTUI_DATA"), filepath.Join(xdg.DataHome, "wftui")))
}

// Require fails where Open would create the workspace.
func Require(dir string) error {
	dir, err := locate(dir)
	if err != nil {
		return err
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return fault.NotFound.New("there is no workspace at %s; name yours with --data or $WFTUI_DATA", dir)
	}
	return nil // Open explains any other trouble
}

// Open finds the workspace, and creates it on first use. It takes no lock.
func Open(options Options) (*Workspace, error) {
	dir, err := locate(options.Dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fault.Invalid.New("the workspace %s is a file; name a directory", dir)
	}
	w := &Workspace{options}
	w.Dir = dir
	if err := durable.MkdirAll(w.Path(runDir), 0o700); err != nil {
		return nil, fmt.Errorf("cannot use %s as a workspace: %w", dir, err)
	}
	if w.Clock == nil {
		w.Clock = clockwork.NewRealClock()
	}
	if w.Logger == nil {
		w.Logger = slog.New(slog.NewTextHandler(sharedLog(w.Path(logFile)), nil))
	}
	if w.Notices == nil {
		w.Notices = io.Discard
	}
	return w, nil
}

// Path resolves a name against the workspace, unless it is absolute.
func (w *Workspace) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Dir, name)
}
