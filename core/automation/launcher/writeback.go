package launcher

import (
	"regexp"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
)

const (
	writebackModel = "dam-xmp-writeback"
	writebackStep  = "dam-writeback"
)

// fileMetadata matches the properties that a picture also holds in its file.
var fileMetadata = regexp.MustCompile(`(?:^|/)(?:dc|tiff|exif|aux|photoshop|xmp\w*|Iptc\w*):[^/]*$`)

// checkWriteback fails a step whose edit of a picture's metadata would be published before it is in the file. A
// launched writeback runs beside the step's model, and so comes too late.
func (r *rule) checkWriteback(c *engine.Change, edited *engine.Edited, picture engine.EditedDocument, change *nodeChange) error {
	if r.Model != writebackModel || r.Event != Modified || edited.StepOf == nil || !slices.ContainsFunc(change.touched(), fileMetadata.MatchString) {
		return nil
	}
	before, _, _ := picture.Before.File()
	if after, _, _ := picture.After.File(); after != before { // the step has written the file too
		return nil
	}
	givesTime := func(s *model.Step) bool {
		return s.Handler == writebackStep || s.Effects.Has(model.Reviews)
	}
	if !c.IsAboutToPublish(edited, picture.Path, givesTime) {
		return nil
	}
	return fault.Invalid.New("this step edits the metadata of %s, whose file would be published with the old values; put `process: %s` after it",
		picture.Path, writebackStep)
}
