package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/wftui/wftui/plugins/contract"
)

// childRunner presents a child to go-plugin. It reads the handshake line first, to say what is wrong
// in words that a plugin's author can act on, and shows go-plugin nothing but that line.
type childRunner struct {
	child *child
	ctx   context.Context
}

var handshakeLine = regexp.MustCompile(`^\d+\|(\d+)\|\w+\|`)

func (r childRunner) Start(context.Context) error {
	err := r.child.start()
	if errors.Is(err, syscall.ENOEXEC) {
		return fmt.Errorf("it is not a program for %s/%s; give the file that `go build` makes, or the folder or zip of a script plugin", runtime.GOOS, runtime.GOARCH)
	}
	if err != nil {
		return err
	}
	line, err := r.awaitLine()
	if err != nil {
		return err
	}
	match := handshakeLine.FindStringSubmatch(line)
	switch {
	case match == nil:
		return fmt.Errorf("it printed %.200q where the handshake belongs; a plugin must call sdk.Serve and print nothing before that, "+
			"so write to standard error instead", line)
	case match[1] != strconv.Itoa(contract.Version):
		return fmt.Errorf("it speaks plugin protocol version %s, and this wftui speaks version %d; rebuild it with this wftui's SDK", match[1], contract.Version)
	}
	r.child.firstLine <- line // for Stdout
	return nil
}

func (r childRunner) awaitLine() (string, error) {
	select {
	case line := <-r.child.firstLine:
		return line, nil
	case <-r.child.exited:
	case <-r.ctx.Done():
	}
	switch timedOut := errors.Is(r.ctx.Err(), context.DeadlineExceeded); {
	case timedOut && r.child.program.Script:
		return "", fmt.Errorf("its script declared no parts within %s; it must call wftui.serve() without delay", startTimeout)
	case timedOut:
		return "", fmt.Errorf("it gave no handshake within %s; its main function must call sdk.Serve without delay", startTimeout)
	case r.ctx.Err() != nil:
		return "", r.ctx.Err()
	case len(r.child.firstLine) > 0:
		return <-r.child.firstLine, nil
	case r.child.program.Script:
		return "", errors.New("its script did not start")
	}
	return "", fmt.Errorf("it ended (%s) before the handshake, which sdk.Serve gives", r.child.exit)
}

func (r childRunner) Stdout() io.ReadCloser {
	return io.NopCloser(strings.NewReader(<-r.child.firstLine))
}

func (r childRunner) Wait(context.Context) error {
	<-r.child.exited
	return nil
}

func (r childRunner) Kill(context.Context) error {
	r.child.stop()
	return nil
}

func (r childRunner) Name() string                  { return r.child.program.path }
func (r childRunner) ID() string                    { return r.child.socketDir }
func (childRunner) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (childRunner) Diagnose(context.Context) string { return "" }

func (childRunner) PluginToHost(network, address string) (string, string, error) {
	if network != "unix" {
		return "", "", fmt.Errorf("it listens on %s, but a plugin must use a Unix socket", network)
	}
	return network, address, nil
}

func (childRunner) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
