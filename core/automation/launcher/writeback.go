package launcher

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

const (
	writebackModel = "dam-xmp-writeback"
	writebackStep  = "dam-writeback"
)

func (l *Launcher) isWriteback() bool { return l.Model == writebackModel && l.Event == Modified }

// writesBack is the engine's hook WritesBack. Without such a launcher, a picture's file is meant to stay as it was uploaded.
func (s Site) writesBack(r storage.Reader, picture string) bool {
	return slices.ContainsFunc(All(r), func(l *Launcher) bool {
		if !l.isWriteback() || s.Idle(l) != "" {
			return false
		}
		rule := mustCompile(l)
		rule.allowance.beginChange()
		return rule.coversMetadataOf(picture)
	})
}

func (r *rule) coversMetadataOf(picture string) bool {
	r.allowance.addNodes(1)
	matches, err := r.glob.matches(content.Join(picture, content.MetadataPath), &r.allowance)
	return matches && err == nil
}

// owesWriteback reports whether an edit has left a picture with a file that the gate would refuse. The launcher
// then fires whatever the edit was, unless a model has made it that writes back by itself.
func (r *rule) owesWriteback(edited *engine.Edited, picture engine.EditedDocument) bool {
	if !r.isWriteback() || picture.After == nil || !picture.After.KnowsValuesInFile() || !picture.After.AwaitsWriteback() {
		return false
	}
	writesBack := func(s *model.Step) bool { return s.Handler == writebackStep }
	return r.coversMetadataOf(picture.Path) && (edited.StepOf == nil || !slices.ContainsFunc(edited.StepOf.All(), writesBack))
}
