package service

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/text"
)

// namedOverwrites is how many overwritten pages get a warning of their own.
const namedOverwrites = 20

// namedAdditions is how many of a package's new pages are named. In a first import, all are new.
const namedAdditions = 10

func (j *importJob) present() api.ImportResult {
	r := j.report
	result := api.ImportResult{
		Path: r.Path, Nodes: r.Nodes, Pages: r.Pages, Assets: r.Assets, Kept: r.Kept, Edited: r.Edited,
		Overwritten: orEmpty(r.Overwritten), PrunesMost: r.PrunesMost, Warnings: orEmpty(slices.Clone(r.Warnings)),
	}
	gone, removed := orEmpty(r.Gone), []string{}
	if j.asked.Prune {
		gone, removed = removed, gone
	}
	if format := j.upload.Format; format == interchange.MarkdownSite || format == interchange.PlainFiles {
		result.Files = &api.ImportedFiles{
			Added: orEmpty(r.Added), Changed: orEmpty(r.Changed), Removed: removed, Gone: gone, Unchanged: r.Unchanged, LeftOut: orEmpty(r.LeftOut),
		}
	} else {
		result.Changes = &api.ImportedChanges{
			Added: len(r.Added), Changed: orEmpty(r.Changed), Removed: removed, Gone: gone, Unchanged: r.Unchanged,
			SomeAdded: r.Added[:min(len(r.Added), namedAdditions)], LeftDeleted: r.LeftDeleted,
		}
		for _, move := range r.Moved {
			result.Changes.Moved = append(result.Changes.Moved, api.MovedFile(move))
		}
	}
	result.Warnings = append(result.Warnings, warnOfOverwrites(r.Overwritten)...)
	return result
}

func warnOfOverwrites(overwritten []string) (warnings []string) {
	for _, path := range overwritten[:min(len(overwritten), namedOverwrites)] {
		warnings = append(warnings, path+" was edited in the workspace too; the import replaces those edits, which `wftui content versions` keeps")
	}
	if more := len(overwritten) - namedOverwrites; more > 0 {
		warnings = append(warnings, fmt.Sprintf("so were %s more, which --json lists", text.Number(more)))
	}
	return warnings
}

// summary is the import's line in the audit trail. A site that is watched gets none while nothing changes.
func (j *importJob) summary() string {
	switch r := j.report; {
	case j.upload.Format != interchange.MarkdownSite && len(r.Pruned) == 0:
		return fmt.Sprintf("%s from %s", text.Count(r.Nodes, "node"), j.asked.Name)
	case r.HasChanged:
		return fmt.Sprintf("%d added, %d changed and %d removed from %s", len(r.Added), len(r.Changed), len(r.Pruned), j.asked.Name)
	default:
		return ""
	}
}

func (in *view) warnOfStillPublished(removed []string) []string {
	var published []string
	for _, path := range removed {
		if live.Publications.Get(in.r, path) != nil {
			published = append(published, path)
		}
	}
	if len(published) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("what was removed stays published until a workflow deactivates it: %s, such as %s", text.Count(len(published), "file"), published[0])}
}
