package service

import (
	"fmt"
	"iter"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// storedTree implements interchange.Tree.
type storedTree struct{ r storage.Reader }

func (t storedTree) Node(path string) *content.Node { return repository.Node(t.r, path) }

func (t storedTree) Below(path string) iter.Seq2[string, *content.Node] {
	return func(yield func(string, *content.Node) bool) {
		for path, document := range repository.Descendants(t.r, path) {
			if !yield(path, document.Root) {
				return
			}
		}
	}
}

// importSite brings the workspace in line with Markdown files.
func (c *call) importSite(request api.ImportRequest, upload *interchange.Package) (api.ImportResult, error) {
	site := upload.Site
	for _, right := range []access.Right{access.Write, access.Read} { // the answer tells what is there
		if err := c.user.Need(right, site.Path); err != nil {
			return api.ImportResult{}, err
		}
	}
	var pruned []string
	result, err := writeUnless(request.DryRun, c, func(change *engine.Change) (api.ImportResult, error) {
		plan, err := site.Plan(storedTree{change.Tx}, request.Prune)
		if err != nil {
			return api.ImportResult{}, err
		}
		var prunesMost string
		if 2*len(plan.Pruned) > plan.Present {
			prunesMost = fmt.Sprintf("remove %s of the %s pages and assets under %s", text.Number(len(plan.Pruned)), text.Number(plan.Present), site.Path)
		}
		if prunesMost != "" && !request.PruneMost && !request.DryRun {
			return api.ImportResult{}, fault.Conflict.New("this would %s; check the source and --to, or pass --yes to confirm", prunesMost)
		}
		if err := c.applyImport(change, request, plan); err != nil {
			return api.ImportResult{}, err
		}
		if pruned = plan.Pruned; len(plan.Edits) > 0 {
			c.audit(change, site.Path, fmt.Sprintf("%d added, %d changed and %d removed from %s", len(plan.Added), len(plan.Changed), len(pruned), request.Name))
		}
		result := presentSiteImport(upload, plan, request.Prune)
		result.PrunesMost = prunesMost
		return result, nil
	})
	if err != nil || request.DryRun {
		return result, err
	}
	warnings, err := c.settleEdit(request.NoWait)
	if result.Warnings = append(result.Warnings, warnings...); err != nil || request.NoWait {
		return result, err
	}
	warnings, err = read(c, func(in *view) ([]string, error) { return in.warnOfStillPublished(pruned), nil })
	result.Warnings = append(result.Warnings, warnings...)
	return result, err
}

func presentSiteImport(upload *interchange.Package, plan *interchange.Plan, prune bool) api.ImportResult {
	result := api.ImportResult{Path: upload.Path, Warnings: append([]string{}, upload.Warnings...)}
	result.Nodes, result.Pages, result.Assets = upload.Site.Count()
	files := presentFiles(plan)
	if result.Files = files; prune {
		files.Removed, files.Gone = files.Gone, files.Removed
	}
	for _, path := range plan.Overwritten {
		result.Warnings = append(result.Warnings, path+" was edited in the workspace too; its file replaces those edits, which `wftui content versions` keeps")
	}
	return result
}

func (in *view) warnOfStillPublished(removed []string) []string {
	var public []string
	for _, path := range removed {
		if live.Publications.Get(in.r, path) != nil {
			public = append(public, path)
		}
	}
	if len(public) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("what was removed stays published until a workflow deactivates it: %s, such as %s", text.Count(len(public), "file"), public[0])}
}
