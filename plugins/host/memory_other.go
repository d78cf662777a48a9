//go:build !linux

package host

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const memoryInterval = time.Second

// memoryMeter asks ps for a process group's resident memory.
type memoryMeter struct{ group int }

func (m *memoryMeter) used() (bytes int64) {
	listed, _ := exec.Command("/bin/ps", "-A", "-o", "pgid=,rss=").Output() // without ps there is no cap
	for line := range strings.Lines(string(listed)) {
		var group int
		var kibibytes int64
		if _, err := fmt.Sscan(line, &group, &kibibytes); err == nil && group == m.group {
			bytes += kibibytes << 10
		}
	}
	return bytes
}
