package interchange

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// Limits on one upload. docs/content-formats.md states them.
const (
	maxNodes     = 5_000_000
	maxTextBytes = 1 << 30 // of XML, JSON or Markdown, which is held in memory as a tree
	maxEntries   = 1_000_000
	maxWarnings  = 100

	maxMarkdownBytes    = 4 << 20 // of one file
	maxFrontMatterBytes = 256 << 10
	maxFrontMatterDepth = 32

	// A zip may unpack to freeExpansionBytes however small it is, and past that to maxExpansion times its size.
	freeExpansionBytes = 256 << 20
	maxExpansion       = 200
)

// budget counts what an upload has used of the limits.
type budget struct {
	nodes     int
	textBytes uint64
}

// addNode accounts for a new node and returns its path.
func (b *budget) addNode(parent, name string) (string, error) {
	if err := content.CheckName(name); err != nil {
		return "", err
	}
	path := content.Join(parent, name)
	b.nodes++
	switch {
	case b.nodes > maxNodes:
		return "", fmt.Errorf("more than %d nodes in one import; split it up", maxNodes)
	case strings.Count(path, "/") > content.MaxDepth:
		return "", fmt.Errorf("nodes are nested deeper than %d levels", content.MaxDepth)
	case len(path) > content.MaxPathBytes:
		return "", fmt.Errorf("the path %.40q… is longer than %d bytes", path, content.MaxPathBytes)
	}
	return path, nil
}

// addText accounts for a file that is about to be parsed.
func (b *budget) addText(file source) error {
	if b.textBytes += file.size; b.textBytes > maxTextBytes {
		return file.invalid(fmt.Errorf("more than %d MiB of XML, JSON or Markdown in one import; split it up", maxTextBytes>>20))
	}
	return nil
}

// warnings keeps the first few warnings, and counts the rest.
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

func (w *warnings) list() []string {
	if w.dropped > 0 {
		return append(w.kept, fmt.Sprintf("and %d more warnings", w.dropped))
	}
	return w.kept
}
