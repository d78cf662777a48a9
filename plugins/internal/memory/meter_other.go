//go:build !linux

package memory

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// Interval is how often a Meter may be read at little cost.
const Interval = time.Second

// Meter asks ps for a process group's resident memory.
type Meter struct{ Group int }

// Used returns the present reading.
func (m *Meter) Used() (bytes int64) {
	listed, _ := exec.Command("/bin/ps", "-A", "-o", "pgid=,rss=").Output() // without ps there is no cap
	for line := range strings.Lines(string(listed)) {
		var group int
		var kibibytes int64
		if _, err := fmt.Sscan(line, &group, &kibibytes); err == nil && group == m.Group {
			bytes += kibibytes << 10
		}
	}
	return bytes
}
