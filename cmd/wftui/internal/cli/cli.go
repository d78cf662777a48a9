// Package cli is wftui's command line. It holds no policy: a command turns its arguments into
// operations of core/api and prints the answers, alike on a workstation and over SSH.
//
// Each noun has a file, and is listed in root.go.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

// Environment is all that one run of a command may touch.
type Environment struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Interactive is true if Stdin and Stderr are terminals, so that a question can be asked.
	Interactive bool
	// Terminal is true if Stdout is a terminal. Tables are then fitted to Width, unless it is 0.
	Terminal bool
	Width    int
	// StatusWidth is the width of Stderr if that is a terminal, where progress is then drawn.
	StatusWidth int

	// Files is nil for a remote user, who may then name no file but "-", and no workspace.
	Files Files
	// Connect is called at most once, by the first operation. dataDir is --data, or "".
	// Whatever it opens is for the caller of Run to close.
	Connect func(ctx context.Context, dataDir string) (api.Client, error)
	// Require, if set, fails where Connect would create the workspace.
	Require func(dataDir string) error
	// Console runs when no command is given, and for `open`.
	Console func(context.Context, ConsoleRequest) error
	// Commands, if set, gives further commands. The options are filled in before one of them runs.
	Commands func(*Options) []*cobra.Command
	// Version is what --version prints.
	Version string
}

// Options are the flags that every command accepts.
type Options struct {
	DataDir string
	As      string
	JSON    bool
	Yes     bool
	NoWait  bool
}

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// Run carries out one command line, and returns its exit status. Runs share nothing.
func Run(ctx context.Context, args []string, env Environment) (exitStatus int) {
	s := &session{ctx: ctx, env: env, out: bufio.NewWriter(env.Stdout)}
	root := rootCommand(s)
	if env.Files != nil && isCompletion(args) {
		s.completeFlags(root)
	}
	root.SetArgs(append([]string{}, args...)) // given nil, cobra reads the process's own
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil && !s.parsed && command.HasSubCommands() { // cobra answers --help before it looks at arguments
		err = refuseUnknownCommand(command, command.Flags().Args())
	}
	if flushed := s.out.Flush(); err == nil && flushed != nil {
		err = fmt.Errorf("writing the output: %w", flushed)
	}
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; what was already saved stays saved")
	}
	fmt.Fprintf(env.Stderr, "wftui: %s\n", text.Printable(err.Error()))
	if _, misused := errors.AsType[usageError](err); misused || !s.parsed {
		fmt.Fprintf(env.Stderr, "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailed
}

// usageError is a mistake in the command line itself.
type usageError struct{ error }

func misuse(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
