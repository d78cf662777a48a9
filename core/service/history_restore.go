package service

import (
	"cmp"
	"fmt"
	"slices"
	"time"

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

func (c *call) restoreContent(request api.RestoreContentRequest) (result api.Restoration, err error) {
	var nodes *content.Node // that are merged in at the path, where no whole document goes back
	intent, err := read(c, func(in *view) (intent undo.Intent, err error) {
		intent, repeated := in.newIntent(request.DryRun)
		if !repeated {
			intent.Goal, nodes, err = in.goalOf(request)
		}
		return intent, err
	})
	switch {
	case err != nil:
	case nodes != nil:
		result, err = c.restoreNodes(intent.Goal, nodes, request.DryRun)
	default:
		result, err = withIntent(c, intent, request.DryRun, c.carryOutRestore)
	}
	if err == nil && !request.DryRun {
		result.Warnings, err = c.settleEdit(request.NoWait)
	}
	return result, err
}

func newRestoration(path string) api.Restoration {
	return api.Restoration{Path: path, Changes: []api.Reverted{}, Left: []api.Conflict{}}
}

func (c *call) restoringEditor() engine.Editor {
	return engine.Editor{User: c.user, Actor: c.by.Actor, Stamp: true, Cause: history.Cause{Kind: history.Restore}}
}

func (c *call) restoreNodes(goal revert.Goal, nodes *content.Node, dryRun bool) (api.Restoration, error) {
	return writeUnless(dryRun, c, func(change *engine.Change) (api.Restoration, error) {
		result, editor := newRestoration(goal.Path), c.restoringEditor()
		editor.Credited = undo.Credits(change.Tx, editor, goal.Revision)
		countRestored(&result, undo.Outcome{Path: goal.Path, Effect: undo.Edited})
		_, err := change.Edit(editor, content.Edit{Op: content.OpMerge, Path: goal.Path, Node: nodes})
		return result, err
	})
}

func (c *call) carryOutRestore(intent *undo.Intent, dryRun bool) (api.Restoration, error) {
	goal := intent.Goal
	plan, err := read(c, func(in *view) ([]*revert.Reversal, error) {
		switch {
		case !dryRun && in.isRepeat():
			return nil, nil
		case intent.Resumed:
			return goal.PlanRest(in.r, intent.Began)
		default:
			return goal.Plan(in.r)
		}
	})
	if err != nil {
		return api.Restoration{}, err
	}
	result := newRestoration(goal.Path)
	job := c.newUndoJob(dryRun)
	job.Editor = c.restoringEditor()
	inConflict := map[string]bool{} // a document can be so for its nodes and for its place
	job.Report = func(outcome undo.Outcome) {
		if outcome.Conflict != nil {
			if inConflict[outcome.Path] {
				return
			}
			inConflict[outcome.Path] = true
		}
		countRestored(&result, outcome)
	}
	if err := job.Revert(plan); err != nil {
		return result, err
	}
	slices.SortStableFunc(result.Changes, func(a, b api.Reverted) int { return cmp.Compare(a.Path, b.Path) })
	if result.Changed() == 0 && result.Conflicts == 1 {
		return result, fault.Conflict.New("%s cannot be restored: %s", result.Left[0].Path, result.Left[0].Reason)
	}
	if dryRun {
		return result, nil
	}
	result.Before = new(intent.Began.Add(-time.Millisecond).UTC())
	return write(c, func(change *engine.Change) (api.Restoration, error) {
		if goal.Tree {
			c.audit(change, goal.Path, text.Count(result.Changed(), "document"))
		}
		return result, nil
	})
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

// goalOf gives nodes too if the request is for a part of a document, or for a labelled version.
func (in *view) goalOf(request api.RestoreContentRequest) (goal revert.Goal, nodes *content.Node, err error) {
	goal.Tree = request.Tree
	goal.Path, err = in.resolve(request.Path)
	if err == nil {
		err = in.user.Need(access.Write, goal.Path)
	}
	if err != nil {
		return goal, nil, err
	}
	document, inner := content.Split(goal.Path)
	revision := repository.FindRevision(in.r, document, request.Revision)
	switch {
	case request.Revision != "" && request.At != "":
		err = fault.Invalid.New("name either a revision or a time")
	case inner != "" || request.Revision != "" && revision == nil:
		nodes, err = in.earlierNode(goal.Path, request)
		if revision != nil {
			goal.Revision = revision.Ref
		}
	case request.At != "":
		goal.At, err = in.readPastMoment(request.At)
	case revision != nil && request.Tree:
		goal.At = revert.WrittenAt(in.r, revision)
	case revision != nil:
		goal.Revision = revision.Ref
	}
	return goal, nodes, err
}

// readPastMoment refuses a time that is well ahead, which is most likely meant in another zone or on another day.
func (in *view) readPastMoment(written string) (time.Time, error) {
	const clocksDiffer = 5 * time.Minute
	at, err := in.readMoment(written)
	if err == nil && (at.IsZero() || at.After(in.now.Add(clocksDiffer))) {
		err = fault.Invalid.New("nothing can be restored to %s; it is now %s", at.Format(time.RFC3339), in.now.UTC().Format(time.RFC3339))
	}
	return at, err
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
		at, unreadable := in.readPastMoment(request.At)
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
