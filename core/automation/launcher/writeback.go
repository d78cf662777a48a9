package launcher

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

const writebackModel = "dam-xmp-writeback"

// writesBack is the engine's hook WritesBack. Without such a launcher, a picture's file is meant to stay as it was uploaded.
func (s Site) writesBack(r storage.Reader, path string, picture *content.Node) bool {
	return slices.ContainsFunc(All(r), func(l *Launcher) bool {
		return l.Model == writebackModel && l.Event == Modified && s.Idle(l) == "" && mustCompile(l).matchesPathIn(path, picture)
	})
}
