package undo

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/revert"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// smallSubtree is how many documents one step may look through inside the commit loop.
const smallSubtree = 64

var errBig = errors.New("the subtree has to be surveyed beside the commit loop")

// step brings one document back, moves it or removes it.
type step struct {
	*revert.Reversal
	effect   Effect
	to       string // where a move leads, as find has last seen it
	done     bool
	obstacle error // at its latest try
}

// stepsOf puts parents first where they come back, and last where they go.
func stepsOf(plan []*revert.Reversal) []*step {
	var returns, moves, removals []*step
	for _, v := range plan {
		switch v.Presence {
		case revert.Returns, revert.ReturnsAnyway:
			returns = append(returns, &step{Reversal: v, effect: Undeleted})
		case revert.Goes, revert.GoesWithAll:
			removals = append(removals, &step{Reversal: v, effect: Removed})
		case revert.Stays:
		}
		if v.MoveTo != "" {
			moves = append(moves, &step{Reversal: v, effect: Moved})
		}
	}
	depth := func(path string) int { return strings.Count(path, "/") }
	slices.SortStableFunc(returns, func(a, b *step) int { return depth(a.Path) - depth(b.Path) })
	slices.SortStableFunc(moves, func(a, b *step) int { return depth(a.MoveTo) - depth(b.MoveTo) })
	slices.SortStableFunc(removals, func(a, b *step) int { return depth(b.Path) - depth(a.Path) })
	return slices.Concat(returns, moves, removals)
}

// revertPlaces returns how to find the absent documents afterwards.
func (j *Job) revertPlaces(plan, absent []*revert.Reversal) (locator, error) {
	if !j.DryRun {
		return repository.PathOf, j.takeSteps(stepsOf(plan), j.commit)
	}
	paths := map[uint64]string{}
	err := j.Engine.Rehearse(func(c *engine.Change) error { // one draft, since each step builds on those before
		err := j.takeSteps(stepsOf(plan), func(change func(*engine.Change) error) error { return change(c) })
		for _, v := range absent {
			paths[v.Document] = repository.PathOf(c.Tx, v.Document)
		}
		return err
	})
	return func(_ storage.Reader, document uint64) string { return paths[document] }, err
}

// takeSteps goes round for as long as that helps, since one step may clear the way for another.
func (j *Job) takeSteps(steps []*step, commit func(func(*engine.Change) error) error) error {
	total := len(steps)
	for advanced := true; advanced; {
		advanced = false
		finished := total - len(steps)
		for some := range slices.Chunk(steps, commitDocuments/4) {
			if err := j.Progress("moving", finished, total); err != nil {
				return err
			}
			if err := j.trySteps(some, commit); err != nil {
				return err
			}
			for _, s := range some {
				if s.done {
					advanced, finished = true, finished+1
					j.report(Outcome{Item: s.Item, Path: s.Path, Effect: s.effect})
				}
			}
		}
		steps = slices.DeleteFunc(steps, func(s *step) bool { return s.done })
	}
	for _, s := range steps {
		if s.obstacle != nil {
			j.report(Outcome{Item: s.Item, Path: s.Path, Conflict: s.obstacle})
		}
	}
	return nil
}

func (j *Job) trySteps(steps []*step, commit func(func(*engine.Change) error) error) error {
	err := commit(func(c *engine.Change) error {
		for _, s := range steps {
			s.obstacle = c.Tx.Try(func() error { return s.take(c, j.editorOf(s.Reversal)) })
			if s.obstacle != nil && !isConflict(s.obstacle) && !errors.Is(s.obstacle, errBig) {
				return s.obstacle
			}
		}
		return nil
	})
	for _, s := range steps {
		if err == nil && errors.Is(s.obstacle, errBig) {
			s.obstacle = j.takeBigStep(s)
			if !isConflict(s.obstacle) {
				err = s.obstacle
			}
		}
	}
	return err
}

// take sets done if it changes something. With nothing to do, it leaves the step for the next round.
func (s *step) take(c *engine.Change, editor engine.Editor) error {
	s.done = false
	path, info, err := s.find(c.Tx)
	if info == nil || err != nil {
		return err
	}
	writer, err := writerAt(c, editor, path)
	switch {
	case err != nil:
	case editor.Surveyed == nil && path != s.to && !storage.IsDraft(c.Tx) && info.HasMoreBelow(c.Tx, smallSubtree):
		err = errBig
	case s.effect == Undeleted:
		err = writer.Undelete(path, s.Document)
	default:
		_, err = c.Edit(editor, s.edit(path))
	}
	s.done = cmp.Or(err, c.Tx.Err()) == nil
	return err
}

func (s *step) edit(path string) content.Edit {
	if s.effect == Moved {
		return content.Edit{Op: content.OpMove, Path: path, To: s.to, Order: s.Position.Order}
	}
	return content.Edit{Op: content.OpRemove, Path: path}
}

// find returns the document with its path, or no Info if the step has nothing to do.
func (s *step) find(r storage.Reader) (path string, info *repository.Info, obstacle error) {
	path, parent := repository.LastPath(r, s.Document)
	exists := repository.PathOf(r, s.Document) != ""
	info = repository.ByNumber(r, s.Document)
	if s.effect == Moved {
		s.to = s.Destination(r)
	}
	switch {
	case info == nil, exists == (s.effect == Undeleted), path == s.to && info.Order == s.Position.Order:
		return "", nil, nil
	case s.effect == Undeleted && repository.Stat(r, path) != nil:
		obstacle = fault.Conflict.New("another node has taken its place")
	case s.effect == Undeleted && s.Presence == revert.Returns && repository.PathOf(r, parent) == "":
		obstacle = fault.Conflict.New("what was above it has been deleted")
	case s.effect == Moved && s.MoveFrom != "" && path != s.MoveFrom && path != s.to:
		obstacle = fault.Conflict.New("it has been moved again since")
	case s.effect == Moved && !repository.Exists(r, content.Parent(s.to)):
		obstacle = fault.Conflict.New("it cannot move back, since nothing is at %s any more", content.Parent(s.to))
	case s.effect == Removed && s.Presence == revert.Goes:
		obstacle = s.checkUnused(r, info)
	}
	return path, info, obstacle
}

func (s *step) checkUnused(r storage.Reader, info *repository.Info) error {
	if head := history.Get(r, info.Revision); s.Hash != [16]byte{} && head != nil && head.Hash != s.Hash {
		return fault.Conflict.New("it has been edited since, by %s", head.By)
	}
	if info.HasMoreBelow(r, 0) {
		return fault.Conflict.New("it stays, since there is other content below it")
	}
	return nil
}
