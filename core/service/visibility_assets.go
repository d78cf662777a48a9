package service

import (
	"iter"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// taskAssets is what a view has found out about the assets that the caller's tasks take along.
type taskAssets struct {
	paths    map[string]bool
	drawn    map[uint64]bool // the requests whose assets are in paths
	tasks    int             // that the caller has
	complete bool
}

// reviewsAsset reports whether one of the caller's tasks takes along the document that a node is, or is inside.
// It goes through all their tasks, or through those on what links to the document, whichever is quicker.
func (in *view) reviewsAsset(path string) bool {
	const fewTasks, linksPerTask = 8, 32 // drawing one manifest costs as much as following that many links
	document, _ := content.Split(path)
	if !reference.IsEmbedded(document) {
		return false
	}
	if in.known.assets == nil {
		in.known.assets = &taskAssets{
			paths: map[string]bool{}, drawn: map[uint64]bool{},
			tasks: in.countOwnTasks(), complete: !in.anyRequestTakesAssets(),
		}
	}
	found := in.known.assets
	switch {
	case found.complete || found.paths[document]:
	case found.tasks <= fewTasks || found.tasks*linksPerTask <= repository.CountMayLinkTo(in.r, document):
		for _, task := range engine.Tasks(in.r, in.principals(), false, "") {
			in.noteAssets(task)
		}
		found.complete = true
	default:
		for user := range in.mayEmbed(document) {
			for task := range in.tasksOn(user) {
				in.noteAssets(task)
			}
			if found.paths[document] {
				break
			}
		}
	}
	return found.paths[document]
}

func (in *view) countOwnTasks() (count int) {
	for assignee, tasks := range engine.Assignees(in.r) {
		if in.standsFor(assignee) {
			count += tasks
		}
	}
	return count
}

func (in *view) anyRequestTakesAssets() bool {
	for tally := range engine.Tallies(in.r) {
		if state := tally.Status.State(); state == flow.Completed || state == flow.Aborted {
			continue
		}
		version, err := in.engine.Models.Version(in.r, tally.Model, tally.Version)
		if err == nil && version.Effects(in.engine.Models.Children(in.r)).Has(model.TakesReferences) {
			return true
		}
	}
	return false
}

func (in *view) noteAssets(task engine.Task) {
	request, found := in.engine.RequestOf(in.r, task.Instance), in.known.assets
	if found.drawn[request.ID()] || !request.Effects.Has(model.TakesReferences) || !in.opensPayload(task) {
		return
	}
	found.drawn[request.ID()] = true
	m, _ := request.Manifest() // a request that cannot be drawn up shows nothing
	if m == nil {
		return
	}
	for _, entry := range m.Entries {
		if entry.Action == manifest.Publish {
			found.paths[entry.Path] = true
		}
	}
}

// mayEmbed visits the documents that may link to an asset or a fragment, directly or through other fragments.
func (in *view) mayEmbed(document string) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{document: true}
		for queue := []string{document}; len(queue) > 0; queue = queue[1:] {
			for _, user := range in.mayLinkToPayloadOf(queue[0]) {
				if seen[user] {
					continue
				}
				seen[user] = true
				if !yield(user) {
					return
				}
				if reference.IsEmbedded(user) {
					queue = append(queue, user)
				}
			}
		}
	}
}

// mayLinkToPayloadOf includes links to the page or asset that a document is a part of, since those take it along.
func (in *view) mayLinkToPayloadOf(document string) (users []string) {
	for path := range in.payloadsAround(document) {
		if repository.IsPageOrAsset(in.r, path) {
			users = append(users, repository.MayLinkTo(in.r, path)...)
		}
	}
	return users
}
