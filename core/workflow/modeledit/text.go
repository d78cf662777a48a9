package modeledit

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wftui/wftui/core/text"
)

// Clean gives a model's text the line ends that an editor writes, and no byte order mark.
func Clean(source string) string { return text.UnixLines(strings.TrimPrefix(source, "\ufeff")) }

// Begin returns the text that a new model begins with.
func Begin(id string) (string, error) {
	root := mapping("id", textNode(id))
	put(root, "steps", sequence())
	return dump(root, false)
}

// Merge combines two changes of one text, unless they touch the same lines.
func Merge(base, theirs, mine string) (merged string, ok bool) {
	edits, ok := udiff.Merge(udiff.Lines(base, theirs), udiff.Lines(base, mine))
	if !ok {
		return "", false
	}
	merged, err := udiff.Apply(base, edits)
	return merged, err == nil
}
