package service

import (
	"context"
	"errors"

	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// bigChange is a change of content that is too big for one commit; see repository.Stage.
type bigChange struct {
	roots  []string // the subtrees that it holds, on which the caller has checked the editor's grants
	editor engine.Editor
}

// staged is write for a big change. Prepare runs beside the commit loop, unless the request is a repeat.
// Commit runs in the one commit that shows all of it. Launchers hear of it before staged returns.
func staged[Result any](c *call, big bigChange, prepare func(*repository.Stage) error, commit func(*engine.Change) (Result, error)) (result Result, err error) {
	var launched func(path string) bool
	var repeated bool
	var writer repository.Writer
	err = c.engine.Do(c.ctx, c.work, func(change *engine.Change) error {
		repeated, writer = c.over(change.Tx).isRepeat(), change.Writer(big.editor)
		if !big.editor.NoLaunchers {
			launched = change.LaunchersReach()
		}
		return nil
	})
	if err != nil {
		return result, err
	}
	if repeated {
		result, err = write(c, commit)
		return result, errors.Join(err, repository.AbandonedAftermath(c.ctx, c.DB, c.followStage))
	}
	stage, err := repository.Begin(c.ctx, c.DB, big.roots, writer, launched)
	if err != nil {
		return result, err
	}
	defer c.closeStage(stage)
	if err := prepare(stage); err != nil {
		return result, err
	}
	if err := stage.Flush(); err != nil {
		return result, err
	}
	result, err = write(c, func(change *engine.Change) (none Result, err error) {
		journal := change.Journal(flow.Person{User: writer.By, Actor: writer.Actor})
		if launched == nil {
			journal = nil
		}
		if err := stage.Commit(change.Tx, journal); err != nil {
			return none, err
		}
		return commit(change)
	})
	if err != nil {
		return result, err
	}
	// The change stands, so its launches are due even if the caller gives up now.
	return result, stage.Aftermath(c.draining, c.followStage)
}

func (c *call) closeStage(stage *repository.Stage) {
	if err := stage.Close(); err != nil {
		c.Logger.Warn("a big change could not be tidied up, which will be tried again", "error", err)
	}
	c.keeper.Wake()
}

// followStage counts the launches as the call's own.
func (c *call) followStage(piece *repository.Aftermath) error {
	var launched []uint64
	err := c.engine.DoBehind(c.work, func(change *engine.Change) error {
		err := change.FollowStage(piece)
		launched = change.Launched
		return err
	})
	if err == nil && c.change != nil {
		c.change.Launched = append(c.change.Launched, launched...)
	}
	return err
}

// followAbandonedStages makes the launches that a process left undone after it had committed a big change.
func (s *Service) followAbandonedStages(ctx context.Context) error {
	return repository.AbandonedAftermath(ctx, s.DB, func(piece *repository.Aftermath) error {
		return s.engine.DoBehind(s.engine.Unattended, func(change *engine.Change) error { return change.FollowStage(piece) })
	})
}
