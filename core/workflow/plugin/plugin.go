// Package plugin is how the service manages plugins. Package plugins/host runs them.
package plugin

import (
	"context"
	"io"
	"time"

	"github.com/wftui/wftui/core/workflow/step"
)

// Manager installs plugins and reports on them. Calls that are under way finish on the version that
// they began with.
type Manager interface {
	step.Registry // of the plugins' parts, and the built-in ones
	// Install adds a plugin, or upgrades the one of the same name. Errors call the binary displayName.
	Install(ctx context.Context, binary io.Reader, displayName string) (Status, error)
	// Rollback returns to the version that was installed before, and forgets the present one.
	Rollback(name string) (Status, error)
	Remove(name string) error
	// List returns the plugins by name. It starts none of them.
	List() []Status
}

// Health says how a plugin's process is doing.
type Health string

// The states of health.
const (
	Idle    Health = "idle" // it starts with the next call
	Running Health = "running"
	Failing Health = "failing" // it crashed or would not start, and no call has got through since
)

// Status describes a plugin. Its counts begin when this version is first loaded by this process.
type Status struct {
	Name      string
	Version   string
	Checksum  string // SHA-256; "" for a bundled plugin
	Installed time.Time
	Bundled   bool     // served by wftui's own binary
	Earlier   []string // the versions that Rollback returns to, the next one first
	Parts     []Part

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
