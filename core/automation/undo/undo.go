// Package undo takes changes back: it carries out the plans of package revert, and rolls back what a bulk
// run has published.
//
// Like a bulk run, a job is prepared beside the commit loop and commits a few documents at a time, each whole
// or not at all. Its Intent is stored meanwhile, so that a server finishes one that is cut short.
package undo

import (
	"context"
	"errors"
	"sync"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/revert"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// Job takes changes back in one person's name.
type Job struct {
	Context context.Context
	Engine  *engine.Engine
	Work    *engine.WorkGroup
	Editor  engine.Editor
	DryRun  bool
	// Progress is told how far a stage has come. An error ends the job.
	Progress func(stage string, done, total int) error
	// Report is told of each thing that has been taken back, or could not be. Calls come one at a time.
	Report func(Outcome)

	reporting sync.Mutex
}

// Effect is what a job has done to a document.
type Effect string

// The effects.
const (
	Edited     Effect = "edited"
	Undeleted  Effect = "undeleted"
	Moved      Effect = "moved"
	Removed    Effect = "removed"
	RolledBack Effect = "rolled back" // in public
)

// Outcome is one effect on a document, or the reason why it was left as it is.
type Outcome struct {
	Item     int // see revert.Reversal
	Path     string
	Effect   Effect
	Conflict error
}

func (j *Job) report(outcomes ...Outcome) {
	j.reporting.Lock()
	defer j.reporting.Unlock()
	for _, outcome := range outcomes {
		j.Report(outcome)
	}
}

// Revert carries a plan out. Nodes go back before places do, so that what is removed is as it once was;
// only a document that has to come back first waits for that.
func (j *Job) Revert(plan []*revert.Reversal) error {
	var edits, places []*revert.Reversal
	for _, v := range plan {
		if v.Obstacle != nil {
			j.report(Outcome{Item: v.Item, Path: v.Path, Conflict: v.Obstacle})
		}
		if v.ChangesNodes() {
			edits = append(edits, v)
		}
		if v.ChangesPlace() {
			places = append(places, v)
		}
	}
	absent, err := j.revertNodes(edits, repository.PathOf)
	if err != nil {
		return err
	}
	locate, err := j.revertPlaces(places, absent)
	if err != nil {
		return err
	}
	absent, err = j.revertNodes(absent, locate)
	for _, v := range absent {
		if len(v.Spans) > 0 && v.Presence == revert.Stays { // any other has been reported, or is meant to be gone
			j.report(Outcome{Item: v.Item, Path: v.Path, Conflict: errors.New("it has been deleted since")})
		}
	}
	return err
}

// commit makes a change behind people's own, or in a dry run on a draft.
func (j *Job) commit(change func(*engine.Change) error) error {
	if j.DryRun {
		return j.Engine.Rehearse(change)
	}
	return j.Engine.DoBehind(j.Work, change)
}

func (j *Job) editorOf(v *revert.Reversal) engine.Editor {
	editor := j.Editor
	editor.Cause.Item = v.Item
	return editor
}

// writerAt returns what writes to a path, if the editor may, and tells the launchers.
func writerAt(c *engine.Change, editor engine.Editor, path string) (repository.Writer, error) {
	writer := c.Writer(editor)
	if !editor.NoLaunchers && c.LaunchersReach()(path) {
		writer.Changed = c.Journal(flow.Person{User: writer.By, Actor: writer.Actor})
	}
	return writer, needWrite(editor, path)
}

func needWrite(editor engine.Editor, path string) error {
	if !editor.User.Can(access.Write, path) || editor.Cause.Kind == history.Undo && editor.User.NeedForBulk(path) != nil {
		return fault.Denied.New("it is now where %s may not write", editor.User.Name)
	}
	return nil
}

// isConflict tells an error that is about one document from a failure of the store.
func isConflict(err error) bool {
	switch fault.CodeOf(err) {
	case fault.Conflict, fault.Denied, fault.Invalid, fault.NotFound:
		return true
	default:
		return false
	}
}
