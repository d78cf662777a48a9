package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/wftui/wftui/cmd/wftui/internal/cli"
	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui"
)

func console(ctx context.Context, request cli.ConsoleRequest) error {
	if err := requireTerminal(); err != nil {
		return err
	}
	ws, err := openWorkspace(workspace.Options{Dir: request.DataDir})
	if err != nil {
		return err
	}
	connection, err := ws.Connect(ctx, workspace.Console)
	if err != nil {
		return err
	}
	options := tui.Options{Client: api.As(connection, request.As), Task: request.Task, Instance: request.Instance}
	return errors.Join(showConsole(ctx, ws, options), connection.Close())
}

func requireTerminal() error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return fault.Invalid.New("the console needs a terminal; elsewhere, name a command (wftui --help lists them)")
	}
	return nil
}

// showConsole runs the console on this process's terminal.
func showConsole(ctx context.Context, ws *workspace.Workspace, options tui.Options) error {
	slog.SetDefault(ws.Logger) // or a library's log line would land on the screen
	options.Input, options.Output, options.Environ = os.Stdin, os.Stdout, os.Environ()
	options.SaveFile, options.OpenPlugin = saveNewFile, openPlugin
	return tui.Run(ctx, options)
}

// openPlugin expands ~, since no shell has seen the name.
func openPlugin(name string) (io.ReadCloser, error) {
	if below, inHome := strings.CutPrefix(name, "~/"); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		name = filepath.Join(home, below)
	}
	return cli.OpenPlugin(cli.LocalFiles{}, name)
}

// saveNewFile never replaces a file, since the console does not ask where to save.
func saveNewFile(name string, content []byte) (string, error) {
	path, err := filepath.Abs(filepath.Base(name))
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	return path, errors.Join(err, file.Close())
}
