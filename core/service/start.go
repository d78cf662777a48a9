package service

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/idempotency"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

func (c *call) start(request api.StartRequest) (api.Instance, error) {
	request.Comment = cmp.Or(request.Comment, request.Variables["comment"].String()) // so that reviewers see it in the history
	if err := checkComment(request.Comment); err != nil {
		return api.Instance{}, err
	}
	var mismatch string
	id, err := write(c, func(change *engine.Change) (uint64, error) {
		if request.Key == "" {
			return c.startInstance(change, request)
		}
		if first := idempotency.StartedWith(change.Tx, c.user.Name, request.Key); first != 0 {
			mismatch = c.over(change.Tx).keyMismatch(first, request)
			change.Resume(first)
			return first, nil
		}
		id, err := c.startInstance(change, request)
		idempotency.RecordStart(change.Tx, c.user.Name, request.Key, id)
		return id, err
	})
	instance, err := c.settled(id, request.NoWait, err)
	instance.Notice = cmp.Or(mismatch, instance.Notice)
	return instance, err
}

// keyMismatch says so if a key's first instance is not what its repeat asks for.
func (in *view) keyMismatch(id uint64, request api.StartRequest) string {
	first, payload := engine.Get(in.r, id), request.Payload
	if path, err := in.resolve(payload); err == nil {
		payload = path
	}
	if first == nil || first.Model == model.CanonicalID(request.Model) && first.Payload == payload {
		return ""
	}
	return fmt.Sprintf("the key %.80q belongs to %s on %s, so %s was not started on %s; use another key", request.Key, first.Model, first.Payload, request.Model, request.Payload)
}

// settled finishes a request that has acted on one instance, unless that failed.
func (c *call) settled(id uint64, noWait bool, err error) (api.Instance, error) {
	if err == nil {
		err = c.settle(noWait, id)
	}
	if err != nil {
		return api.Instance{}, err
	}
	return read(c, func(in *view) (api.Instance, error) { return in.caused(id), nil })
}

func (c *call) startInstance(change *engine.Change, request api.StartRequest) (uint64, error) {
	in := c.over(change.Tx)
	version, err := in.modelToStart(request.Model)
	if err == nil {
		err = in.variableCheck(version)(request.Variables)
	}
	if err != nil {
		return 0, err
	}
	payload := request.Payload
	if engine.IsURL(payload) {
		if !c.mayStartOnURL(version) {
			return 0, fault.Denied.New("starting a workflow on a URL needs a write grant, or a place among the starters other than through %s; %s has neither", access.Everyone, c.user.Name)
		}
	} else {
		if payload, err = in.resolve(payload); err != nil {
			return 0, err
		}
		if !c.user.Can(access.Write, payload) {
			return 0, fault.Denied.New("starting a workflow needs a write grant on its payload, and %s has none on %s", c.user.Name, payload)
		}
	}
	if err := c.checkOverride(request.Override); err != nil {
		return 0, err
	}
	origin := flow.Instance{Payload: payload, Initiator: c.by, Override: request.Override}
	instance, err := change.Start(version, origin, flow.Start{Variables: request.Variables, Comment: request.Comment})
	if err != nil {
		return 0, err
	}
	if request.Override != "" {
		c.audit(change, payload, fmt.Sprintf("instance %d of %s, with an override: %s", instance.ID, version.ID, request.Override))
	}
	return instance.ID, nil
}

func (c *call) checkOverride(reason string) error {
	switch {
	case reason == "":
		return nil
	case !c.user.Admin:
		return fault.Denied.New("only administrators may override a refusal, an open review or a protection")
	case strings.TrimSpace(reason) == "":
		return fault.Invalid.New("an override needs a reason, which the log keeps")
	default:
		return checkComment(reason)
	}
}

// modelToStart returns a model's latest version, if the caller may start it.
func (in *view) modelToStart(name string) (*catalog.Version, error) {
	version, err := in.findModel(name, 0)
	if err != nil {
		return nil, err
	}
	if !in.mayStart(version) {
		return nil, in.unknownModel(version.ID)
	}
	if missing := version.Missing(in.roster.Known); len(missing) > 0 {
		return nil, fault.Conflict.New("the model %s cannot start, because these handlers are not installed: %s", version.ID, strings.Join(missing, ", "))
	}
	return version, nil
}

func (c *call) callback(request api.CallbackRequest) (api.CallbackResult, error) {
	if err := checkComment(request.Fail); err != nil {
		return api.CallbackResult{}, err
	}
	// Callers have no name, so the token is what keeps one's receipts from another.
	if c.request.ID != "" {
		c.request.ID += " " + request.Token
	}
	id, err := write(c, func(change *engine.Change) (uint64, error) {
		instance, err := change.Callback(request.Token, flow.Callback{Variables: request.Variables, Route: request.Route, Failure: request.Fail})
		if err != nil {
			return 0, err
		}
		return instance.ID, nil
	})
	if err == nil {
		err = c.settle(request.NoWait, id)
	}
	if err != nil {
		return api.CallbackResult{}, err
	}
	return read(c, func(in *view) (api.CallbackResult, error) {
		instance := engine.Get(in.r, id)
		if instance == nil {
			return api.CallbackResult{ID: formatID(id), State: api.Purged}, nil
		}
		failed := request.Fail == "" && instance.First(flow.ForRepair) != nil
		return api.CallbackResult{ID: formatID(id), State: api.State(instance.State), Notice: in.notice(instance), Failed: failed}, nil
	})
}
