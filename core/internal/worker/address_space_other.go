//go:build !linux || race

package worker

// limitAddressSpace leaves memory to the watchdog: macOS does not enforce such a limit, and the race
// detector needs far more address space than the program does.
func limitAddressSpace() {}
