package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

func (c *call) pausePart(request api.PartRequest) (api.Pause, error) {
	if _, err := c.findParts(request.Name); err != nil && !c.roster.Offers(request.Name) {
		return api.Pause{}, err
	}
	pause, err := write(c, func(change *engine.Change) (*engine.Pause, error) {
		pause := engine.Pauses.Get(change.Tx, request.Name)
		if pause == nil {
			pause = &engine.Pause{Name: request.Name, By: c.by.User, Since: change.Now}
			engine.Pauses.Put(change.Tx, pause)
			c.audit(change, request.Name, "")
		}
		return pause, nil
	})
	if err != nil {
		return api.Pause{}, err
	}
	return read(c, func(in *view) (api.Pause, error) { return in.presentPause(pause), nil })
}

func (c *call) releasePart(request api.PartRequest) (api.Pause, error) {
	pause, err := write(c, func(change *engine.Change) (*engine.Pause, error) {
		pause := engine.Pauses.Get(change.Tx, request.Name)
		if pause == nil {
			var paused []string
			for name := range engine.Pauses.Scan(change.Tx, storage.Range{}) {
				paused = append(paused, name)
			}
			return nil, fault.Conflict.New("%.80q is not paused%s", request.Name, text.DidYouMean(request.Name, paused))
		}
		engine.Pauses.Delete(change.Tx, pause.Name)
		c.audit(change, pause.Name, "")
		return pause, nil
	})
	if err != nil {
		return api.Pause{}, err
	}
	held, err := read(c, func(in *view) ([]uint64, error) { return c.engine.Awaiting(in.r, pause.Name), nil })
	if err == nil {
		err = c.engine.TakeUp(c.work, held)
	}
	if err == nil {
		err = c.settle(request.NoWait)
	}
	released := api.Pause{Name: pause.Name, By: pause.By, Since: pause.Since, Waiting: len(held)}
	if request.NoWait && len(held) > 0 && !c.isScheduled() {
		released.Notice = "their remaining steps run" + needsScheduler
	}
	return released, err
}

func (in *view) presentPause(pause *engine.Pause) api.Pause {
	return api.Pause{Name: pause.Name, By: pause.By, Since: pause.Since, Waiting: len(in.engine.Awaiting(in.r, pause.Name))}
}

func pauseMessage(pause *engine.Pause) string {
	return pause.Name + " is paused by " + pause.By + ", until `wftui plugin release " + pause.Name + "`"
}
