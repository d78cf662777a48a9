package undo

import (
	"cmp"
	"errors"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

var errMovedMeanwhile = fault.Conflict.New("it was moved meanwhile")

// takeBigStep surveys a subtree beside the commit loop while its writers wait, and then takes the step.
func (j *Job) takeBigStep(s *step) (err error) {
	editor := j.editorOf(s.Reversal)
	var path string
	var writer repository.Writer
	var launched func(string) bool
	err = j.commit(func(c *engine.Change) error {
		path, _ = repository.LastPath(c.Tx, s.Document)
		writer = c.Writer(editor)
		if !editor.NoLaunchers {
			launched = c.LaunchersReach()
		}
		return nil
	})
	if err != nil || path == "" {
		return err
	}
	stage, err := repository.Begin(j.Context, j.Engine.DB, []string{path, cmp.Or(s.to, path)}, writer, launched)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stage.Close()) }()
	extent, err := j.survey(stage, s, path)
	if err == nil {
		err = stage.Flush()
	}
	if err != nil {
		return err
	}
	editor.Surveyed = &extent
	err = j.commit(func(c *engine.Change) error {
		if err := stage.Commit(c.Tx, nil); err != nil {
			return err
		}
		return s.take(c, editor)
	})
	if err != nil {
		s.done = false
		return err
	}
	return stage.Aftermath(j.Context, func(piece *repository.Aftermath) error {
		return j.commit(func(c *engine.Change) error { return c.FollowStage(piece) })
	})
}

func (j *Job) survey(stage *repository.Stage, s *step, path string) (repository.Extent, error) {
	var info *repository.Info
	err := j.Engine.DB.View(func(r storage.Reader) (obstacle error) {
		var found string
		to := s.to
		found, info, obstacle = s.find(r)
		if found != path || s.to != to {
			return errMovedMeanwhile
		}
		return obstacle
	})
	switch {
	case err != nil:
		return repository.Extent{}, err
	case s.effect == Undeleted:
		return stage.ExpectUndelete(path, info)
	default:
		return stage.Expect(s.edit(path))
	}
}
