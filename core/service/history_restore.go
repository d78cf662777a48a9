package service

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/undo"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/revert"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

// restorePlan has either whole documents that go back, or nodes that are merged in at the path.
type restorePlan struct {
	path      string
	documents []*revert.Reversal
	nodes     *content.Node
}

func (c *call) restoreContent(request api.RestoreContentRequest) (api.Restoration, error) {
	plan, err := read(c, func(in *view) (restorePlan, error) {
		if !request.DryRun && in.isRepeat() {
			return restorePlan{}, nil
		}
		return in.planRestore(request)
	})
	if err != nil {
		return api.Restoration{}, err
	}
	result := api.Restoration{Path: plan.path, Changes: []api.Reverted{}, Left: []api.Conflict{}}
	job := c.newUndoJob(request.DryRun)
	job.Editor.Stamp, job.Editor.Cause.Kind = true, history.Restore
	job.Report = func(outcome undo.Outcome) { countRestored(&result, outcome) }
	if err := job.Revert(plan.documents); err != nil {
		return result, err
	}
	slices.SortStableFunc(result.Changes, func(a, b api.Reverted) int { return cmp.Compare(a.Path, b.Path) })
	if result.Changed() == 0 && result.Conflicts == 1 {
		return result, fault.Conflict.New("%s cannot be restored: %s", result.Left[0].Path, result.Left[0].Reason)
	}
	result, err = writeUnless(request.DryRun, c, func(change *engine.Change) (api.Restoration, error) {
		done := result
		if plan.nodes != nil {
			if _, err := change.Edit(job.Editor, content.Edit{Op: content.OpMerge, Path: plan.path, Node: plan.nodes}); err != nil {
				return done, err
			}
			countRestored(&done, undo.Outcome{Path: plan.path, Effect: undo.Edited})
		}
		if request.Tree {
			c.audit(change, plan.path, text.Count(done.Changed(), "document"))
		}
		return done, nil
	})
	if err == nil && !request.DryRun {
		result.Warnings, err = c.settleEdit(request.NoWait)
	}
	return result, err
}

func (c *call) newUndoJob(dryRun bool) *undo.Job {
	return &undo.Job{
		Context: c.ctx, Engine: c.engine, Work: c.work, DryRun: dryRun, Progress: c.reached,
		Editor: engine.Editor{User: c.user, Actor: c.by.Actor},
	}
}

func countRestored(result *api.Restoration, outcome undo.Outcome) {
	if outcome.Conflict != nil {
		result.Conflicts++
		result.Left = appendConflict(result.Left, outcome)
		return
	}
	switch outcome.Effect {
	case undo.Edited:
		result.Edited++
	case undo.Undeleted:
		result.Undeleted++
	case undo.Moved:
		result.Moved++
	case undo.Removed:
		result.Removed++
	case undo.RolledBack: // a restore changes nothing in public
	}
	if len(result.Changes) < api.MaxListed {
		result.Changes = append(result.Changes, api.Reverted{Path: outcome.Path, Action: string(outcome.Effect)})
	}
}

func appendConflict(listed []api.Conflict, outcome undo.Outcome) []api.Conflict {
	if len(listed) == api.MaxListed {
		return listed
	}
	return append(listed, api.Conflict{Path: outcome.Path, Reason: fmt.Sprint(outcome.Conflict)})
}

func (in *view) planRestore(request api.RestoreContentRequest) (plan restorePlan, err error) {
	plan.path, err = in.resolve(request.Path)
	if err == nil {
		err = in.user.Need(access.Write, plan.path)
	}
	if err != nil {
		return plan, err
	}
	document, inner := content.Split(plan.path)
	revision := repository.FindRevision(in.r, document, request.Revision)
	switch {
	case request.Revision != "" && request.At != "":
		return plan, fault.Invalid.New("name either a revision or a time")
	case inner != "" || request.Revision != "" && revision == nil:
		plan.nodes, err = in.earlierNode(plan.path, request)
	case request.At != "":
		at, unreadable := in.readMoment(request.At)
		if unreadable != nil {
			return plan, unreadable
		}
		plan.documents, err = revert.ToTime(in.r, plan.path, at, request.Tree)
	case revision != nil && request.Tree:
		plan.documents, err = revert.ToTime(in.r, plan.path, revert.WrittenAt(in.r, revision), true)
	case revision != nil:
		plan.documents = revert.ToRevision(in.r, plan.path, revision.Ref)
	default:
		plan.documents, err = revert.Deleted(in.r, plan.path, request.Tree)
	}
	return plan, err
}

// earlierNode returns a node inside a document as it was, or a payload as a labelled version has it with its parts.
func (in *view) earlierNode(path string, request api.RestoreContentRequest) (node *content.Node, err error) {
	document, inner := content.Split(path)
	info := repository.Stat(in.r, document)
	switch {
	case !in.user.Can(access.Read, document):
		return nil, fault.Denied.New("%s has no %s grant on %s", in.user.Name, access.Read, document)
	case info == nil && inner != "":
		return nil, fault.NotFound.New("there is no node at %s; restore that first", document)
	case request.Revision != "":
		node, err = in.keptNode(path, request.Revision)
	case request.At != "":
		at, unreadable := in.readMoment(request.At)
		node, err = revert.At(in.r, info.Revision, at).Root(in.r).Find(inner), unreadable
	case repository.Exists(in.r, path):
		return nil, fault.Conflict.New("%s is not deleted; name a --revision, or a time with --at", path)
	default:
		node = revert.LastSeen(in.r, info.Revision, inner)
	}
	if node == nil && err == nil {
		err = fault.NotFound.New("the history of %s has no such node at %s", document, inner)
	}
	return node, err
}
