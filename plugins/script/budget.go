package script

import (
	"math"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/wftui/wftui/plugins/internal/memory"
)

// budget keeps the pool from growing into the plugin's memory limit, at which wftui would kill it.
type budget struct {
	limit int64 // in bytes; 0 for none
	// The last reading, which holds for a while as long as the pool keeps its size.
	used      int64
	processes int
	read      time.Time
}

func newBudget() *budget {
	limit, _ := strconv.ParseInt(os.Getenv(memory.LimitVariable), 10, 64) // 0 if it is unset
	return &budget{limit: limit}
}

// room returns how many more processes like the present ones would fit. It leaves a third of the limit for their calls.
func (b *budget) room(processes int) int {
	if b.limit == 0 || processes == 0 {
		return math.MaxInt
	}
	if processes != b.processes || time.Since(b.read) > time.Second {
		meter := memory.Meter{Group: syscall.Getpgrp()}
		b.used, b.processes, b.read = meter.Used(), processes, time.Now()
	}
	each := max(b.used/int64(processes), 1)
	return int(max(b.limit/3*2-b.used, 0) / each)
}
