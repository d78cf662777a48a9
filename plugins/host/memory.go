package host

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/plugins/internal/memory"
)

// defaultMemory is far above what a step on a page needs, and stops a leak before the machine swaps.
const defaultMemory = 2 << 30

// leastMemory is about what a plugin needs to start. A smaller limit is a number whose unit was forgotten.
const leastMemory = 16 << 20

func parseMemory(written string) (bytes int64, err error) {
	if strings.EqualFold(written, "off") {
		return 0, nil
	}
	size, err := humanize.ParseBytes(written)
	if err != nil || size < leastMemory || size > math.MaxInt64 {
		return 0, fmt.Errorf("%q is not a size of at least %s; write it like 512MiB or 4GiB, or off", written, text.Bytes(leastMemory))
	}
	return int64(size), nil
}

// memoryLimit is 0 for none. A bundled plugin has none by default, since it bounds its own input.
func (s Settings) memoryLimit(p program) int64 {
	if s.Memory == "" && p.local == nil {
		return defaultMemory
	}
	limit, _ := parseMemory(s.Memory) // check has refused a bad one
	return limit
}

// capMemory kills the child's process group once that uses more than its limit, and returns when the child has exited.
// It measures, since a limit on address space would refuse the reservations that Go and Node make and never use.
func (c *child) capMemory(group int, kill func()) {
	if c.memory == 0 {
		return
	}
	meter := memory.Meter{Group: group}
	ticker := time.NewTicker(memory.Interval)
	defer ticker.Stop()
	for {
		select {
		case <-c.exited:
			return
		case <-ticker.C:
		}
		if meter.Used() > c.memory {
			c.killedFor.Store(new(fmt.Sprintf("stopped for using more than %s of memory; plugins.%s.memory sets that limit",
				text.Bytes(c.memory), c.program.Name)))
			kill()
			return
		}
	}
}
