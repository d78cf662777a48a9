package server

import (
	"context"
	"errors"
	"io"
	"time"

	"charm.land/ssh"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui"
)

// lastKeys is how long a console outlives its input, so that what was typed takes effect.
const lastKeys = 3 * time.Second

// terminal is the client's terminal, as it describes it.
type terminal struct {
	environ []string
	size    tui.Size
	resizes <-chan tui.Size // holds only the latest, and closes with the session
}

func terminalOf(session ssh.Session) (terminal, bool) {
	pty, windows, ok := session.Pty()
	if !ok {
		return terminal{}, false
	}
	resizes := make(chan tui.Size, 1)
	go func() { // never blocks: the library handles no other request until a resize is taken
		defer close(resizes)
		for window := range windows {
			select {
			case <-resizes:
			default:
			}
			resizes <- sizeOf(window)
		}
	}()
	return terminal{environ: append(session.Environ(), "TERM="+pty.Term), size: sizeOf(pty.Window), resizes: resizes}, true
}

func sizeOf(window ssh.Window) tui.Size { return tui.Size{Width: window.Width, Height: window.Height} }

// runConsole shows the console until its user quits, leaves it idle or is shut out, or the server stops.
func (s *sshServer) runConsole(ctx context.Context, session ssh.Session, terminal terminal, options tui.Options) error {
	if !s.consoles.TryRLock() {
		return workspace.ErrStopping
	}
	defer s.consoles.RUnlock()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer context.AfterFunc(s.stopping, func() { end(workspace.ErrStopping) })()
	idle := s.clock.AfterFunc(s.idleTimeout, func() {
		end(fault.Unavailable.New("the console was closed after %s without a key press", text.FormatDuration(s.idleTimeout)))
	})
	defer idle.Stop()
	keys := watchedInput{
		from:    session,
		onInput: func() { idle.Reset(s.idleTimeout) },
		// When a client that shares a connection is killed, the end of its input is the only sign.
		onEnd: func() { s.clock.AfterFunc(lastKeys, func() { end(nil) }) },
	}

	options.Input, options.Output = keys, session
	options.Environ, options.Size, options.Resizes = terminal.environ, terminal.size, terminal.resizes
	err := tui.Run(ctx, options)
	if cause := context.Cause(ctx); fault.CodeOf(cause) == fault.Unavailable || errors.Is(cause, errRevoked) {
		return cause
	}
	return err
}

// endConsoles comes before the workspace refuses requests, since a console that ends sends the decisions
// that could still be taken back. It does not wait long for one whose client has stopped reading.
func (s *sshServer) endConsoles() {
	s.beginStop()
	ended, cancel := context.WithTimeout(context.Background(), lastKeys)
	go func() {
		s.consoles.Lock() // for good: no console starts from here on
		cancel()
	}()
	<-ended.Done()
}

// watchedInput reports key presses, since traffic says nothing about idleness: live updates and
// keepalives go on without the user.
type watchedInput struct {
	from           io.Reader
	onInput, onEnd func()
}

func (w watchedInput) Read(p []byte) (int, error) {
	n, err := w.from.Read(p)
	if n > 0 {
		w.onInput()
	}
	if err != nil {
		w.onEnd()
	}
	return n, err
}
