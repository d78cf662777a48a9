package interchange

import (
	"fmt"

	"github.com/wftui/wftui/core/site/content"
)

// Limits on one upload. docs/limits.md states them.
const (
	maxEntries  = 1_000_000 // files and folders, or documents in JSON
	maxWarnings = 100

	// These bound what is held in memory at once: one XML file, or one document of JSON.
	maxTextBytes     = 128 << 20
	maxNodes         = 1_000_000
	maxMarkdownBytes = 4 << 20

	// A zip may unpack to freeExpansionBytes however small it is, and past that to maxExpansion times its size.
	freeExpansionBytes = 256 << 20
	maxExpansion       = 200
)

var errTooMuchText = fmt.Errorf("more than %d MiB in one XML file, or for one page of JSON; split it up", maxTextBytes>>20)

// checkPlace refuses a node by its name, and by the depth and length of its path.
func checkPlace(name string, depth, pathBytes int) error {
	switch {
	case depth > content.MaxDepth:
		return fmt.Errorf("nodes are nested deeper than %d levels", content.MaxDepth)
	case len(name) <= content.MaxNameBytes && pathBytes > content.MaxPathBytes:
		return fmt.Errorf("the path of %q is longer than %d bytes", name, content.MaxPathBytes)
	}
	return content.CheckName(name)
}

// childPath is content.Join for a name that has yet to be checked.
func childPath(parent, name string) (string, error) {
	path := content.Join(parent, name)
	return path, checkPlace(name, depthOf(path), len(path))
}

// warnings keeps the first few messages, and counts the rest.
type warnings struct {
	kept    []string
	dropped int
}

func (w *warnings) add(format string, args ...any) {
	if len(w.kept) == maxWarnings {
		w.dropped++
		return
	}
	w.kept = append(w.kept, fmt.Sprintf(format, args...))
}

func (w *warnings) addAll(others warnings) {
	for _, message := range others.kept {
		w.add("%s", message)
	}
	w.dropped += others.dropped
}

func (w *warnings) count() int { return len(w.kept) + w.dropped }

func (w *warnings) list() []string {
	if w.dropped > 0 {
		return append(w.kept, fmt.Sprintf("and %d more", w.dropped))
	}
	return w.kept
}
