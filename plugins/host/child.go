package host

import (
	"errors"
	"io"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// exitGrace is how long a process has to exit when asked, and its pipes to drain once it has.
const exitGrace = 500 * time.Millisecond

// child is an operating-system process, in a process group of its own. It takes the place of
// go-plugin's, which hands over the host's standard input and can hang while killing.
type child struct {
	launch
	program   program
	socketDir string
	output    *output
	firstLine chan string // of standard output
	exited    chan struct{}
	exit      string                 // how it ended; set before exited closes
	killedFor atomic.Pointer[string] // why the host killed it, which then stands for exit

	mu      sync.Mutex
	cmd     *exec.Cmd // nil until it has started
	stdin   io.Closer // the plugin exits when this closes, and so also when the host dies
	stopped bool
}

func newChild(p program, how launch, log *journal) *child {
	return &child{program: p, launch: how, output: &output{journal: log}, firstLine: make(chan string, 1), exited: make(chan struct{})}
}

func (c *child) start() error {
	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so that thread must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		stdout, stderr := c.output.stream(), c.output.stream()
		stdout.first = c.firstLine
		cmd, err := c.spawn(stdout, stderr)
		// A binary that was just written is busy for as long as another fork holds its descriptor.
		for tries := 0; errors.Is(err, syscall.ETXTBSY) && tries < 100; tries++ {
			time.Sleep(10 * time.Millisecond)
			cmd, err = c.spawn(stdout, stderr)
		}
		if err != nil {
			started <- err
			return
		}
		defer guardGroup(cmd)()
		go c.capMemory(cmd.Process.Pid, func() { killGroup(cmd) })
		started <- nil
		_ = cmd.Wait() // ProcessState says how it went
		killGroup(cmd)
		stdout.flush()
		stderr.flush()
		c.exit = cmd.ProcessState.String()
		if reason := c.killedFor.Load(); reason != nil {
			c.exit = *reason
		}
		close(c.exited)
	}()
	return <-started
}

func (c *child) spawn(stdout, stderr io.Writer) (*exec.Cmd, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped {
		return nil, errClosed
	}
	cmd := exec.Command(c.command[0], c.command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, c.env, stdout, stderr
	cmd.SysProcAttr, cmd.WaitDelay = childAttributes(), exitGrace
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		c.cmd, c.stdin = cmd, stdin
	}
	return cmd, err
}

// stop returns once the process, and all that it started, is gone.
func (c *child) stop() {
	c.mu.Lock()
	c.stopped = true
	cmd, stdin := c.cmd, c.stdin
	c.mu.Unlock()
	if cmd == nil {
		return
	}
	_ = stdin.Close()
	select {
	case <-c.exited:
	case <-time.After(exitGrace):
		killGroup(cmd)
		_ = cmd.Process.Kill() // in case it has left its group
		<-c.exited
	}
}

func killGroup(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails if nothing is left
}

// guardGroup adds a shell to a process's group, which kills the group if the host dies. The kernel
// would end only the plugin, not the programs that it has started. Without a shell, those live on.
func guardGroup(cmd *exec.Cmd) (release func()) {
	guard := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL 0")
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true, Pgid: cmd.Process.Pid}
	hostLives, err := guard.StdinPipe()
	if err != nil || guard.Start() != nil {
		return func() {}
	}
	return func() {
		_ = hostLives.Close()
		_ = guard.Wait() // it never ends well
	}
}
