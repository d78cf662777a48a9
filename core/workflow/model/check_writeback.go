package model

import "regexp"

const writebackStep = "dam-writeback"

// fileMetadata matches, in a step's arguments, the assignment of a property that a picture also holds in its file.
var fileMetadata = regexp.MustCompile(`\bmetadata/(?:dc|tiff|exif|aux|photoshop|xmp\w*|Iptc\w*):[\w.-]+(?:":|=)`)

// checkWritebacks reports the edits of a picture's metadata that would be published before they are in its file.
// The launcher that writes them there runs beside the model, and so comes too late.
func (m *Model) checkWritebacks(children Children, r *report) {
	for _, s := range m.all {
		if s.Handler != "set" || !fileMetadata.Match(s.Args.Written) {
			continue
		}
		Search(s.Successors(), children, func(next *Step) bool {
			if next.Effects.Has(Publishes) {
				r.fail(s.Line, "put `process: "+writebackStep+"` between them",
					"the step %q edits metadata, and %q would publish the file that still has the old values", s.ID, next.ID)
			}
			return !next.Effects.Has(Publishes) && next.Handler != writebackStep && !next.Task.Approval
		})
	}
}
