package engine

import (
	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// answer is how one call ended.
type answer struct {
	flow.Call
	step    *model.Step
	result  step.Result
	version string // of the plugin
	err     error
}

func (a *answer) hasEffects() bool {
	return len(a.result.Edits)+len(a.result.Starts)+len(a.result.Mails) > 0
}

// isPlain reports whether the answer concerns nothing but its own instance.
func (a *answer) isPlain() bool { return a.err == nil && !a.hasEffects() && a.result.Assignee == "" }

func (a *answer) returned(result *step.Result) flow.Returned {
	return flow.Returned{Call: a.Call, Result: result, Version: a.version}
}

const maxErrorLength = 8 << 10

// finish commits an answer that the instance awaits. A result that cannot be committed fails its step.
func (c *Change) finish(instance *flow.Instance, a *answer) (after *flow.Instance, err error) {
	failure := a.err
	if failure == nil {
		err := c.Tx.Try(func() (err error) {
			after, err = c.commitResult(instance, a)
			return err
		})
		if err == nil {
			return after, nil
		}
		if failure = step.Permanent(err); c.lastID != nil {
			a.err = failure // so that a Performance does not commit the result after all
		}
	}
	message := failure.Error()
	return c.Apply(instance.ID, flow.Errored{Call: a.Call, Message: message[:min(len(message), maxErrorLength)], Permanent: step.IsPermanent(failure)})
}

func (c *Change) commitResult(instance *flow.Instance, a *answer) (*flow.Instance, error) {
	result := &a.result
	if a.hasEffects() {
		var err error
		if result, err = c.passGate(c.family(instance, a.Token), a.step, result); result == nil || err != nil {
			return Get(c.Tx, instance.ID), err
		}
	}
	if name := a.result.Assignee; name != "" && name != model.Initiator {
		if err := access.CheckName(name); err != nil {
			return nil, fault.Invalid.New("the chooser's answer is not a user or a group: %v", err)
		}
	}
	return c.Apply(instance.ID, a.returned(result))
}

// commitEffects carries out a result's edits, starts and mails as the step's service user.
func (c *Change) commitEffects(family []member, s *model.Step, result *step.Result) error {
	instance := family[0].Instance
	version, err := c.versionOf(instance)
	if err != nil {
		return err
	}
	if err := checkOpenTranslation(c.Tx, result); err != nil {
		return err
	}
	user, err := c.serviceUser(version.Model, s)
	if err != nil {
		return err
	}
	for _, edit := range result.Edits {
		if _, err := c.Edit(Editor{User: user, NoLaunchers: instance.NoLaunchers, spared: family}, edit); err != nil {
			return err
		}
	}
	if err := c.launch(instance); err != nil {
		return err
	}
	for _, start := range result.Starts {
		if err := c.startFor(instance, user, start); err != nil {
			return err
		}
	}
	for _, mail := range result.Mails {
		if c.engine.Hooks.Mail == nil {
			return fault.Invalid.New("this workspace cannot send mail")
		} else if err := c.engine.Hooks.Mail(c, instance, mail); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) startFor(instance *flow.Instance, user *access.Identity, start step.Start) error {
	version, err := c.engine.Models.Version(c.Tx, model.CanonicalID(start.Model), 0)
	if err == nil && !IsURL(start.Payload) {
		_, err = need(user, access.Write, start.Payload)
	}
	if err == nil {
		_, err = c.Start(version, descendant(instance, start.Payload), flow.Start{Variables: start.Variables})
	}
	return err
}
