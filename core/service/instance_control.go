package service

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

var controls = map[api.Action]func(by flow.Person, comment string) flow.Control{
	api.ActionSuspend:   func(by flow.Person, comment string) flow.Control { return flow.Suspend{By: by, Comment: comment} },
	api.ActionResume:    func(by flow.Person, comment string) flow.Control { return flow.Resume{By: by, Comment: comment} },
	api.ActionTerminate: func(by flow.Person, comment string) flow.Control { return flow.Terminate{By: by, Comment: comment} },
	api.ActionRetry:     func(by flow.Person, comment string) flow.Control { return flow.Retry{By: by, Comment: comment} },
	api.ActionRestart:   func(by flow.Person, comment string) flow.Control { return flow.Restart{By: by, Comment: comment} },
}

var (
	errAdminsOnly    = fault.Denied.New("only administrators may do this")
	errInitiatorOnly = fault.Denied.New("only its initiator or an administrator may terminate an instance")
)

var liveStates = []flow.State{flow.Running, flow.Suspended, flow.Stale}

func checkSelection(ids []string, all bool, filter api.InstanceFilter) error {
	if all == (len(ids) > 0) || !all && filter != (api.InstanceFilter{}) {
		return fault.Invalid.New("name the instances, or ask for all that match a filter")
	}
	return nil
}

func (in *view) checkControl(action api.Action, instance *flow.Instance) error {
	switch {
	case in.user.Admin:
	case action != api.ActionTerminate:
		return errAdminsOnly
	case instance.Initiator.User != in.user.Name:
		return errInitiatorOnly
	case instance.Live() && !in.user.Can(access.Publish, instance.Payload) && in.engine.RequestOf(in.r, instance).TakesDown():
		return fault.Denied.New("instance %d is to take %s down, which only someone with a publish grant there may call off", instance.ID, instance.Payload)
	}
	if err := controls[action](in.by, "").Check(instance); err != nil || action != api.ActionRestart {
		return err
	}
	if err := in.restartObstacle(instance); err != nil {
		return fmt.Errorf("instance %d cannot restart: %w", instance.ID, err)
	}
	return nil
}

// restartObstacle says why a model's latest version cannot take over. A launch that misfired has
// yet to pass the tests of a start.
func (in *view) restartObstacle(instance *flow.Instance) error {
	latest, err := in.engine.Models.Version(in.r, instance.Model, 0)
	if misfired := instance.Version == 0; misfired {
		latest, err = in.engine.Launchable(in.r, instance.Model)
	}
	if err != nil {
		return err
	}
	return in.engine.SecondReview(in.r, latest, instance)
}

func (c *call) control(change *engine.Change, request api.ControlRequest, instance *flow.Instance) (err error) {
	event := controls[request.Action](c.by, request.Comment)
	if restart, ok := event.(flow.Restart); ok {
		_, err = change.Restart(instance, restart)
	} else {
		_, err = change.Apply(instance.ID, event)
	}
	return err
}

func (c *call) controlInstances(request api.ControlRequest) (api.ControlResult, error) {
	switch err := cmp.Or(checkComment(request.Comment), checkSelection(request.IDs, request.All, request.Filter)); {
	case err != nil:
		return api.ControlResult{}, err
	case controls[request.Action] == nil:
		return api.ControlResult{}, fault.Invalid.New("%.80q is not an action on instances", request.Action)
	case request.All:
		return c.controlAll(request)
	}
	ids, err := writeUnless(request.DryRun, c, func(change *engine.Change) ([]uint64, error) { return c.controlNamed(change, request) })
	if err == nil {
		err = c.settle(request.NoWait, ids...)
	}
	if err != nil {
		return api.ControlResult{}, err
	}
	return read(c, func(in *view) (api.ControlResult, error) {
		result := api.ControlResult{Count: len(ids)}
		for _, id := range ids {
			result.Instances = append(result.Instances, in.caused(id))
		}
		return result, nil
	})
}

func (c *call) controlNamed(change *engine.Change, request api.ControlRequest) (ids []uint64, err error) {
	in := c.over(change.Tx)
	for _, id := range request.IDs {
		instance, err := in.findInstance(id)
		if err == nil {
			err = in.checkControl(request.Action, instance)
		}
		if err != nil {
			return nil, err
		}
		ids = append(ids, instance.ID)
		c.audit(change, "instance "+id, string(request.Action))
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return ids, c.controlEach(change, request, ids)
}

// controlEach passes over an instance that no longer allows the action, as a child does once its parent has had it.
func (c *call) controlEach(change *engine.Change, request api.ControlRequest, ids []uint64) error {
	in := c.over(change.Tx)
	for _, id := range ids {
		instance := engine.Get(change.Tx, id)
		if instance == nil || in.checkControl(request.Action, instance) != nil {
			continue
		}
		if err := c.control(change, request, instance); err != nil {
			return fmt.Errorf("instance %d: %w", id, err)
		}
	}
	return nil
}

// controlAll works in chunks, behind people's own actions. Repeating it after a crash finishes the job.
func (c *call) controlAll(request api.ControlRequest) (api.ControlResult, error) {
	if !c.user.Admin {
		return api.ControlResult{}, errAdminsOnly
	}
	ids, err := read(c, func(in *view) (ids []uint64, err error) {
		selected, err := in.selectInstances(request.Filter, liveStates)
		if err != nil {
			return nil, err
		}
		for _, instance := range selected.list("") {
			if in.checkControl(request.Action, instance) == nil {
				ids = append(ids, instance.ID)
			}
		}
		return ids, nil
	})
	result := api.ControlResult{Count: len(ids), Instances: []api.Instance{}}
	if err != nil || request.DryRun || len(ids) == 0 {
		return result, err
	}
	slices.Sort(ids) // parents before their children
	_, err = c.inChunks("changing", ids, func(change *engine.Change, some []uint64) error {
		if some[0] == ids[0] {
			c.audit(change, text.Count(len(ids), "instance"), fmt.Sprintf("%s all with %+v", request.Action, request.Filter))
		}
		return c.controlEach(change, request, some)
	})
	if err == nil {
		err = c.settle(request.NoWait)
	}
	if err != nil {
		return result, err
	}
	return read(c, func(in *view) (api.ControlResult, error) {
		for _, id := range ids {
			if instance := engine.Get(in.r, id); instance != nil && engine.StatusOf(instance).HasFailed() {
				result.Failed++
			}
		}
		return result, nil
	})
}
