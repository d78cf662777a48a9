package manifest

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/reference"
)

// WithoutReferences returns the manifest less the assets and fragments that go along. A language copy keeps its pictures.
func (m *Manifest) WithoutReferences() *Manifest {
	rest := m.Without(func(entry Entry) string {
		if entry.Reason == Referenced && reference.IsEmbedded(entry.Path) {
			return "is only referenced"
		}
		return ""
	})
	rest.LeftOut = nil
	return rest
}

// Moved returns the manifest with all that it publishes at or below one path at another.
func (m *Manifest) Moved(from, to string) *Manifest {
	move := func(path string) string {
		if path != "" && content.Within(path, from) {
			return to + path[len(from):]
		}
		return path
	}
	moved := *m
	moved.Entries = nil
	for _, entry := range m.Entries {
		if entry.Action == Publish {
			entry.Path, entry.With = move(entry.Path), move(entry.With)
			moved.Entries = append(moved.Entries, entry)
		}
	}
	return &moved
}

// Widens reports whether m changes a reference or withdraws a path that an earlier manifest did not list, or has
// an offTime that turns a publication into a withdrawal, or back.
func (m *Manifest) Widens(earlier *Manifest, now time.Time) bool {
	expired := make(map[string]bool, len(earlier.Entries))
	for _, entry := range earlier.Entries {
		expired[entry.Path] = entry.ExpiresFirst(now)
	}
	return slices.ContainsFunc(m.Entries, func(entry Entry) bool {
		if hadExpired, listed := expired[entry.Path]; listed {
			return entry.Action == Publish && !entry.IsIdle() && entry.ExpiresFirst(now) != hadExpired
		}
		return !entry.Unchanged && (entry.Reason == Referenced || entry.Action == Withdraw)
	})
}
