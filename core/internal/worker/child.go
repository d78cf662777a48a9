package worker

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// child is the parent's end of a worker process.
type child struct {
	command  *exec.Cmd
	to, from *os.File
	encoder  *gob.Encoder
	decoder  *gob.Decoder
}

func startChild(name string) (*child, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	stdin, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	from, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, to.Close())
	}
	defer stdout.Close()
	command := &exec.Cmd{
		Path: path, Args: []string{name}, Env: environment(), Stdin: stdin, Stdout: stdout,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true}, // Ctrl-C is for the parent, which lets running jobs finish
	}
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, to.Close(), from.Close())
	}
	return &child{command: command, to: to, from: from, encoder: gob.NewEncoder(to), decoder: gob.NewDecoder(from)}, nil
}

func executable() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil // still this version after an upgrade has replaced the file
	}
	return os.Executable()
}

// environment passes on the time zone, and none of the parent's secrets.
func environment() []string {
	variables := []string{"GOMAXPROCS=2"} // one for the job, and one for its watchdog
	for _, name := range []string{"TZ", "ZONEINFO"} {
		if value, set := os.LookupEnv(name); set {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

func (c *child) setDeadline() error {
	deadline := time.Now().Add(maxWait)
	return errors.Join(c.to.SetWriteDeadline(deadline), c.from.SetReadDeadline(deadline))
}

// stop ends the process, if it has not been stopped already.
func (c *child) stop() {
	if c.command.ProcessState != nil {
		return
	}
	_ = c.command.Process.Kill() // it has usually ended by itself
	_ = c.command.Wait()         // explain reads the outcome
	c.to.Close()
	c.from.Close()
}

// explain stops a child whose pipe has failed, and says why that happened.
func (c *child) explain(pipeErr error) error {
	c.stop()
	switch c.command.ProcessState.ExitCode() {
	case exitTime:
		return ErrTime
	case exitMemory:
		return ErrMemory
	default:
		return fmt.Errorf("the process %s did not answer (%v): %w", c.command.Args[0], c.command.ProcessState, pipeErr)
	}
}
