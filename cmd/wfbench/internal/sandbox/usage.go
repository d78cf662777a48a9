package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// Memory returns the bytes that the daemon has in memory, mapped files aside.
func (d *Daemon) Memory() (int64, error) { return memoryOf(d.process.Pid) }

func memoryOf(pid int) (int64, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0, err
	}
	status, err := process.NewStatus()
	return int64(status.RssAnon), err
}

// memoryOfFamily adds that of a process's descendants, such as plugins. One that has ended counts as nothing.
func memoryOfFamily(pid int) int64 {
	total, _ := memoryOf(pid)
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			childPID, _ := strconv.Atoi(child)
			total += memoryOfFamily(childPID)
		}
	}
	return total
}

// PeakMemory runs work, and returns the most Memory that the daemon and its descendants had meanwhile.
func (d *Daemon) PeakMemory(work func() error) (int64, error) { return peakMemory(d.process.Pid, work) }

// RunMeasured is Run for a program whose peak memory is wanted in place of its output.
func RunMeasured(ctx context.Context, program string, args ...string) (peak int64, err error) {
	command := exec.CommandContext(ctx, program, args...)
	var stderr strings.Builder
	command.Stderr = &stderr
	err = command.Start()
	if err == nil {
		peak, err = peakMemory(command.Process.Pid, command.Wait)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", command, err, &stderr)
	}
	return peak, nil
}

func peakMemory(pid int, work func() error) (peak int64, err error) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for tick := time.Tick(50 * time.Millisecond); ; {
		peak = max(peak, memoryOfFamily(pid))
		select {
		case err := <-done:
			return peak, err
		case <-tick:
		}
	}
}

// CPU returns the processor time that the daemon has used.
func (d *Daemon) CPU() (time.Duration, error) {
	process, err := procfs.NewProc(d.process.Pid)
	if err != nil {
		return 0, err
	}
	stat, err := process.Stat()
	return time.Duration(stat.CPUTime() * float64(time.Second)), err
}

// DiskBytes returns the space that is allocated to the files under dir.
func DiskBytes(dir string) (total int64, err error) {
	const blockBytes = 512
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += info.Sys().(*syscall.Stat_t).Blocks * blockBytes
		}
		return err
	})
	return total, err
}
