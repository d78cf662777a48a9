package worker

import (
	"encoding/gob"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

// How a child tells its parent that a job went past a limit.
const (
	exitMemory = 2 // as Go's runtime exits when it is refused memory, or a stack overflows
	exitTime   = 3
)

// ServeIfChild returns at once, unless this process is one of the pool's children. Then it does jobs until
// the parent goes away, and exits. Call it from an init function, so that every binary that can start
// children can also be one, test binaries included. The job must recover from its own panics.
func (p *Pool[Request, Reply]) ServeIfChild(job func(Request, Lookup) Reply) {
	if len(os.Args) != 1 || os.Args[0] != p.name {
		return
	}
	signal.Ignore(syscall.SIGTERM) // a service manager sends it to all processes, while the parent is finishing its jobs
	debug.SetMemoryLimit(MaxMemory / 2)
	debug.SetMaxStack(MaxMemory / 4)
	limitAddressSpace()
	go serve(job) // the goroutine that runs init is tied to one thread, which makes each wake-up slow
	select {}
}

func serve[Request, Reply any](job func(Request, Lookup) Reply) {
	decoder, encoder := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	lookup := func(key string) (value string) {
		exitIfParentIsGone(encoder.Encode(message[Reply]{Key: key}))
		exitIfParentIsGone(decoder.Decode(&value))
		return value
	}
	for {
		var request Request
		exitIfParentIsGone(decoder.Decode(&request))
		finished := make(chan struct{})
		go enforceLimits(cpuTime(), finished)
		reply := job(request, lookup)
		finished <- struct{}{} // from here on the watchdog cannot end the process, and so fail the next job
		exitIfParentIsGone(encoder.Encode(message[Reply]{Done: true, Reply: reply}))
		if memoryInUse() > MaxMemory/4 {
			debug.FreeOSMemory() // or the next job would be charged for this one's garbage
		}
	}
}

func exitIfParentIsGone(pipeErr error) {
	if pipeErr != nil {
		os.Exit(1)
	}
}

// enforceLimits ends the process if the job overruns. It counts CPU time, so that a busy machine does not
// fail a sound job.
func enforceLimits(start time.Duration, finished <-chan struct{}) {
	for {
		select {
		case <-finished:
			return
		case <-time.After(5 * time.Millisecond):
		}
		if memoryInUse() > MaxMemory {
			os.Exit(exitMemory)
		}
		if cpuTime()-start > MaxCPUTime {
			os.Exit(exitTime)
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
