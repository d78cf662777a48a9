package server

import (
	"context"
	"fmt"
	"slices"

	"charm.land/ssh"
	"github.com/kballard/go-shellquote"

	"github.com/wftui/wftui/cmd/wftui/internal/cli"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui"
)

const exitUsage = 2

// serveSession runs a command line, or without one the console, as the connection's user.
// It gives the command no Files, and with that no way to the server's disk.
func (s *sshServer) serveSession(session ssh.Session) {
	ctx, interrupt := context.WithCancel(session.Context().(channelContext).open)
	defer interrupt()
	if ctx.Err() != nil { // revoked between opening the session and naming its command
		return
	}
	client := s.client(connectionOf(session.Context()).user, viaSSH)
	env := cli.Environment{
		Stdin:   session,
		Stdout:  session,
		Stderr:  session.Stderr(),
		Version: s.version,
		Connect: func(context.Context, string) (api.Client, error) { return client, nil },
		Console: func(context.Context, cli.ConsoleRequest) error {
			return fault.Invalid.New("the console needs a terminal; use ssh -t, or name a command (--help lists them)")
		},
	}
	if terminal, ok := terminalOf(session); ok {
		keyboard := newKeyboard(session, interrupt)
		defer keyboard.Close()
		env.Stdin, env.Interactive, env.Terminal, env.Width = keyboard, true, true, terminal.size.Width
		env.StatusWidth = env.Width
		env.Connect = func(context.Context, string) (api.Client, error) {
			keyboard.listen() // only now is it certain that the console will not want the keys
			return client, nil
		}
		env.Console = func(ctx context.Context, request cli.ConsoleRequest) error {
			return s.runConsole(ctx, session, terminal, tui.Options{Client: api.As(client, request.As), Task: request.Task, Instance: request.Instance})
		}
	}
	_ = session.Exit(runCommand(ctx, session.RawCommand(), env)) // the client may have gone
}

// runCommand splits a line as a shell would, and expands nothing. The library's own splitting drops
// empty words, and runs what comes before an unclosed quote.
func runCommand(ctx context.Context, line string, env cli.Environment) (exitStatus int) {
	args, err := shellquote.Split(line)
	if err != nil {
		fmt.Fprintf(env.Stderr, "wftui: %v; your own shell removes one level of quotes, so put the whole command in quotes\n", err)
		return exitUsage
	}
	if slices.Index(args, "wftui") == 0 { // as pasted from the manual
		args = args[1:]
	}
	return cli.Run(ctx, args, env)
}
