package script

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wftui/wftui/plugins/sdk"
)

// process is one running copy of the script. It serves one call at a time.
type process struct {
	command  *exec.Cmd
	to, from *os.File
	lines    *bufio.Scanner
	parts    []declaration
	unfit    bool // it was left in the middle of a call
}

// endedError says that the script's process has gone.
type endedError struct{ how string }

func (e endedError) Error() string { return "the script ended (" + e.how + ")" }

// startProcess returns once the script has declared its parts.
func startProcess(dir string, command []string) (*process, error) {
	calls, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	from, replies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, calls.Close(), to.Close())
	}
	p := &process{command: exec.Command(command[0], command[1:]...), to: to, from: from, lines: bufio.NewScanner(from)}
	p.lines.Buffer(make([]byte, 16<<10), maxLineBytes)
	p.command.Dir, p.command.ExtraFiles = dir, []*os.File{calls, replies}
	p.command.Stdout, p.command.Stderr = os.Stderr, os.Stderr // the adapter's standard output is for its handshake
	p.command.Env = append(os.Environ(), "WFTUI_SCRIPT=1", "PYTHONUNBUFFERED=1", "PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1",
		"PYTHONPATH="+dir+string(filepath.ListSeparator)+filepath.Join(dir, "vendor"))
	err = p.command.Start()
	_, _ = calls.Close(), replies.Close() // the script has its own
	if errors.Is(err, exec.ErrNotFound) {
		err = fmt.Errorf("%s is not installed; install it, or give its folder in plugins.NAME.env.PATH", command[0])
	}
	if err != nil {
		return nil, errors.Join(err, to.Close(), from.Close())
	}
	var hello greeting
	err = p.exchange(nil, &hello)
	if errors.As(err, new(endedError)) {
		return nil, fmt.Errorf("%w before it declared its parts, as wftui.serve() does", err)
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	p.parts = hello.Parts
	return p, nil
}

// exchange sends a line, if there is one, and reads the script's next.
func (p *process) exchange(line []byte, said any) error {
	if line != nil {
		if _, err := p.to.Write(line); err != nil {
			return p.ended()
		}
	}
	if p.lines.Scan() {
		err := json.Unmarshal(p.lines.Bytes(), said, lenient)
		if err != nil {
			p.unfit = true
			return sdk.Permanent(fmt.Errorf("the script sent %.200q, which does not fit the protocol: %w", p.lines.Bytes(), err))
		}
		return nil
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		p.unfit = true
		return sdk.Permanent(fmt.Errorf("the script sent a line of more than %d MiB", maxLineBytes>>20))
	}
	return p.ended()
}

// ended waits for a script that has closed its pipe, so as to say how it ended.
func (p *process) ended() error {
	const patience = time.Second
	defer time.AfterFunc(patience, p.kill).Stop()
	_ = p.command.Wait() // ProcessState says how it went
	p.stop()
	return endedError{p.command.ProcessState.String()}
}

// kill may be called while another goroutine waits for the script, and ends that wait.
func (p *process) kill() {
	_ = p.command.Process.Kill()        // fails if it has ended
	_, _ = p.to.Close(), p.from.Close() // which a program that the script started may still hold open
}

func (p *process) stop() {
	p.unfit = true
	p.kill()
	_ = p.command.Wait() // fails if that has been done
}
