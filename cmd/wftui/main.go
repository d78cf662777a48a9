// Command wftui runs content workflows: as a console, as single commands, or as a team's server.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wftui/wftui/cmd/wftui/internal/cli"
	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func main() {
	tuneRuntime()
	os.Exit(run())
}

func run() (exitStatus int) {
	ctx := untilInterrupted()
	out := newOutput()
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // 0 if that is no terminal
	statusWidth, _, _ := term.GetSize(int(os.Stderr.Fd()))
	var connection *workspace.Connection

	exitStatus = cli.Run(ctx, os.Args[1:], cli.Environment{
		Stdin:       interruptible{ctx, os.Stdin},
		Stdout:      out.stdout(),
		Stderr:      out.stderr(),
		Interactive: isTerminal(os.Stdin) && isTerminal(os.Stderr),
		Terminal:    isTerminal(os.Stdout),
		Width:       width,
		StatusWidth: statusWidth,
		Files:       cli.LocalFiles{},
		Version:     version(),
		Console:     console,
		Commands:    localCommands,
		Require:     workspace.Require,
		Connect: func(ctx context.Context, dataDir string) (api.Client, error) {
			ws, err := openWorkspace(workspace.Options{Dir: dataDir})
			if err == nil {
				connection, err = ws.Connect(ctx, workspace.Command)
			}
			return connection, err
		},
	})
	if connection != nil {
		if err := connection.Close(); err != nil {
			fmt.Fprintf(os.Stderr, "wftui: closing the workspace: %s\n", text.Printable(err.Error()))
			exitStatus = max(exitStatus, 1)
		}
	}
	return out.status(exitStatus)
}

// localCommands are those that make no sense over SSH.
func localCommands(options *cli.Options) []*cobra.Command {
	return []*cobra.Command{
		assetsCommand(),
		scriptCommand(),
		demoCommand(options),
		openAPICommand(),
		serveCommand(options),
	}
}

// openWorkspace adds what every workspace of this binary has.
func openWorkspace(options workspace.Options) (*workspace.Workspace, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	options.Notices, options.Bundled = os.Stderr, append(options.Bundled, assetsPlugin(self))
	options.ScriptAdapter = []string{self, scriptCommandName}
	return workspace.Open(options)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return ""
}
