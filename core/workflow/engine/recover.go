package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Recover takes up, in the background, the calls that an earlier process left unmade, and makes
// stale the instances whose work is lost.
func (e *Engine) Recover() {
	e.recovering.Store(true)
	e.inBackground(func() error {
		if err := e.markLostStale(); err != nil {
			e.Logger.Error("instances whose work is lost could not be marked stale", "error", err)
		}
		return e.takeUpAll()
	})
}

func (e *Engine) inBackground(takeUp func() error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.isClosing() {
		return
	}
	e.Unattended.Hold()
	e.running.Go(func() {
		defer e.Unattended.Release()
		if err := e.contained(takeUp); err != nil {
			e.Logger.Error("pending steps could not be taken up", "error", err)
		}
	})
}

func (e *Engine) contained(work func() error) (err error) {
	defer fault.Recover(e.Logger, "the engine's background work", &err)
	return work()
}

func (e *Engine) takeUpAll() error {
	return e.takeUpWhere(e.Unattended, func(*flow.Instance) bool { return true })
}

// TakeUpRun has the calls made that the instances of a bulk run have left to make.
func (e *Engine) TakeUpRun(group *WorkGroup, run uint64) error {
	return e.takeUpWhere(group, func(instance *flow.Instance) bool { return instance.Run == run })
}

func (e *Engine) takeUpWhere(group *WorkGroup, wanted func(*flow.Instance) bool) error {
	var ids []uint64
	err := e.DB.View(func(r storage.Reader) error {
		for _, instance := range List(r, func(t Tally) bool { return t.Status.HasWork() }, "") {
			if wanted(instance) {
				ids = append(ids, instance.ID)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return e.TakeUp(group, ids)
}

// TakeUp has the calls of some instances made, oldest instance first. It sorts ids.
func (e *Engine) TakeUp(group *WorkGroup, ids []uint64) (err error) {
	const chunk = 256
	slices.Sort(ids)
	for some := range slices.Chunk(ids, chunk) {
		if err == nil && !e.isClosing() {
			err = e.DoBehind(group, func(c *Change) error { return c.resumeAll(some) })
		}
	}
	return err
}

func (c *Change) resumeAll(ids []uint64) error {
	for _, id := range ids {
		c.Resume(id)
	}
	return nil
}

// tick fires each instance's timers in a change of its own, so that one cannot fail another.
func (e *Engine) tick(_ context.Context, due []*flow.Instance) error {
	failures := make([]error, len(due))
	var ticks sync.WaitGroup
	for i, instance := range due {
		ticks.Go(func() {
			failures[i] = e.DoBehind(e.Unattended, func(c *Change) error {
				_, err := c.Apply(instance.ID, flow.Tick{})
				return err
			})
		})
	}
	ticks.Wait()
	return errors.Join(failures...)
}
