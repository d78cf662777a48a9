package memory

import (
	"os"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

const (
	// Interval is how often a Meter may be read at little cost.
	Interval = 100 * time.Millisecond
	// Finding a group's members reads every process of the machine, so only one reading in ten does.
	readingsPerSearch = 10
)

// Meter reads how much memory a process group has to itself, which leaves out mapped files.
type Meter struct {
	Group    int
	members  []procfs.Proc
	readings int
}

// Used returns the present reading.
func (m *Meter) Used() (bytes int64) {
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

func (m *Meter) findMembers() {
	m.members = nil
	all, _ := procfs.AllProcs() // without /proc there is no cap
	for _, process := range all {
		if group, err := syscall.Getpgid(process.PID); err == nil && group == m.Group {
			m.members = append(m.members, process)
		}
	}
}
