package plugin

import (
	"time"

	"github.com/wftui/wftui/core/workflow/step"
)

// Health says how a plugin's process is doing.
type Health string

// The states of health.
const (
	Idle    Health = "idle" // it starts with the next call
	Running Health = "running"
	Failing Health = "failing" // it crashed or would not start, and no call has got through since
)

// Status describes a plugin. Its counts begin when this version is installed.
type Status struct {
	Name        string
	Version     string
	Checksum    string // SHA-256; "" for a bundled plugin
	Installed   time.Time
	Bundled     bool     // served by wftui's own binary
	Earlier     []string // the versions that Rollback returns to, the next one first
	Parts       []Part
	Script      bool  // run by the adapter for scripts
	MemoryLimit int64 // in bytes; 0 for none

	Health   Health
	Problem  string    // why it is failing
	RetryAt  time.Time // no start is tried before then; zero if it is not backing off
	Restarts int
	Log      []LogLine // the latest lines, oldest first
}

// Part is a handler and how its calls went.
type Part struct {
	step.Info
	Active   int64 // calls under way
	Calls    int64 // that have ended
	Failures int64
	Mean     time.Duration
	Slowest  time.Duration
}

// LogLine is a line that a plugin printed or logged, or one about its process.
type LogLine struct {
	Time time.Time
	Text string
}
