package host

import (
	"os"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

const (
	memoryInterval = 100 * time.Millisecond
	// Finding a group's members reads every process of the machine, so only one reading in ten does.
	readingsPerSearch = 10
)

// memoryMeter reads how much memory a process group has to itself, which leaves out mapped files.
type memoryMeter struct {
	group    int
	members  []procfs.Proc
	readings int
}

func (m *memoryMeter) used() (bytes int64) {
	if m.readings%readingsPerSearch == 0 {
		m.findMembers()
	}
	m.readings++
	for _, member := range m.members {
		if pages, err := member.Statm(); err == nil { // it may have exited
			bytes += int64(pages.Resident-pages.Shared) * int64(os.Getpagesize())
		}
	}
	return bytes
}

func (m *memoryMeter) findMembers() {
	m.members = nil
	all, _ := procfs.AllProcs() // without /proc there is no cap
	for _, process := range all {
		if group, err := syscall.Getpgid(process.PID); err == nil && group == m.group {
			m.members = append(m.members, process)
		}
	}
}
