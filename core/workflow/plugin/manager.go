// Package plugin is how the service manages plugins, and judges their upgrades. Package plugins/host runs them.
package plugin

import (
	"context"
	"io"

	"github.com/wftui/wftui/core/workflow/step"
)

// Manager installs plugins and reports on them. Calls that are under way finish on the version that
// they began with.
type Manager interface {
	step.Registry // of the plugins' parts, and the built-in ones
	// Prepare reads a binary or the zip of a script plugin. Errors call it displayName.
	Prepare(ctx context.Context, upload io.Reader, displayName string) (Candidate, error)
	// PrepareRollback offers the version that was installed before. Activating it forgets the present one.
	PrepareRollback(name string) (Candidate, error)
	Remove(name string) error
	// List returns the plugins by name. It starts none of them.
	List() []Status

	// Releases returns the SHA-256 of each kept version of a plugin, the current one first.
	Releases(name string) []string
	// OpenRelease reads a kept version as it was uploaded.
	OpenRelease(name, checksum string) (io.ReadCloser, error)
	// Adopt gives a plugin these Releases, as another server has them. It fetches those that it lacks.
	Adopt(ctx context.Context, name string, checksums []string, fetch func(checksum string) io.Reader) error
}

// Candidate is a version of a plugin that can be called, but is not installed yet.
type Candidate interface {
	// Lookup finds the handler that a name would have if the candidate were installed.
	Lookup(kind step.Kind, name string) (step.Handler, bool)
	Status() Status
	// Activate makes it the version that runs.
	Activate() (Status, error)
	// Close stops its trial process. Call it whether or not the candidate was activated.
	Close()
}
