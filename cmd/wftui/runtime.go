package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneRuntime suits Go's defaults to a server. An operator's own GOMAXPROCS, GOGC and GOMEMLIMIT are left alone.
func tuneRuntime() {
	if os.Getenv("GOMAXPROCS") == "" {
		// While all its processors are busy with a bulk run, Go polls the network only every 10 ms.
		// With one to spare, the kernel wakes a person's request at once.
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	}
	if os.Getenv("GOGC") == "" {
		paceCollector(struct{}{})
	}
}

// paceCollector runs again after each collection. Go lets the heap grow to twice what is live. A large
// heap here is mostly the store's buffers and consoles' screens, which are quick to mark and never
// become garbage, so a smaller share is room enough.
func paceCollector(struct{}) {
	const room, leastPercent = 128 << 20, 25
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*room/max(room, live[0].Value.Uint64()))))
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit(int64(live[0].Value.Uint64())))
	}
	runtime.AddCleanup(new([32]byte), paceCollector, struct{}{})
}

// softLimit keeps a big job under 512 MiB. While writes go on, Badger holds on to the buffers of up to eight table
// builders, which leaves garbage less room. A heap that is far larger anyway is not held to it, since the
// collector would only run without pause.
func softLimit(live int64) int64 {
	const budget, leastRoom, hopeless = 480 << 20, 48 << 20, 560 << 20
	if live > hopeless {
		return math.MaxInt64
	}
	return max(budget, live+leastRoom)
}
