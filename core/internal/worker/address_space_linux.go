//go:build !race

package worker

import (
	"fmt"
	"os"
	"syscall"
)

// limitAddressSpace has the kernel refuse one huge allocation, which could be filled before the watchdog
// sees it. If that cannot be arranged, the watchdog alone limits memory.
func limitAddressSpace() {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return
	}
	var pages uint64 // that Go has reserved so far, mostly without using them
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return
	}
	limit := pages*uint64(os.Getpagesize()) + 3*MaxMemory
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})
}
