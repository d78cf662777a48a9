package engine

import (
	"cmp"
	"errors"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// outcome is how one call ended.
type outcome struct {
	flow.Call
	step    *model.Step
	result  step.Result
	err     error
	plugin  string   // its name and version; "" for a built-in handler
	skipped bool     // a dry run did not make the call
	next    *outcome // in the same proposal
}

func (o *outcome) hasEffects() bool {
	return len(o.result.Edits)+len(o.result.Starts)+len(o.result.Mails) > 0
}

// errDropped stands for the outcome of a call that may have read edits which were then refused. The
// instance goes on waiting for that call.
var errDropped = errors.New("an earlier step's result was refused")

// failureOf returns why a call has failed or its result was refused, or nil.
func (c *Change) failureOf(o *outcome) error { return cmp.Or(c.refusals[o], o.err) }

// refuse fails an outcome for the rest of this change.
func (c *Change) refuse(o *outcome, why error) {
	if c.refusals == nil {
		c.refusals = map[*outcome]error{}
	}
	if !errors.Is(why, gate.ErrOutdatedFile) {
		why = step.Permanent(why)
	}
	c.refusals[o] = why
	if o.hasEffects() {
		c.dropAfter(o)
	}
}

func (c *Change) dropAfter(o *outcome) {
	for later := o.next; later != nil; later = later.next {
		if c.refusals == nil {
			c.refusals = map[*outcome]error{}
		}
		c.refusals[later] = errDropped
	}
}

// carryOut commits the effects of an outcome that the instance awaits, and returns the event that tells
// the instance. It returns nil if the publishing gate has sent the flow elsewhere instead.
func (c *Change) carryOut(instance *flow.Instance, o *outcome) flow.Event {
	if c.failureOf(o) != nil {
		return c.errored(o)
	}
	result := &o.result
	err := checkAssignee(result.Assignee)
	if err == nil && o.hasEffects() {
		err = c.try(func() (err error) {
			result, err = c.passGate(c.family(instance, o.Token), o.step, result)
			return err
		})
	}
	switch {
	case err != nil:
		c.refuse(o, err)
		return c.errored(o)
	case result == nil:
		c.dropAfter(o)
		return nil
	default:
		return flow.Returned{Call: o.Call, Result: result, Version: o.plugin}
	}
}

func (c *Change) errored(o *outcome) flow.Errored {
	const longestMessage = 8 << 10
	failure := c.failureOf(o)
	message := failure.Error()
	return flow.Errored{
		Call: o.Call, Message: message[:min(len(message), longestMessage)],
		Permanent: step.IsPermanent(failure) || fault.IsPanic(failure), Wait: step.WaitAfter(failure),
	}
}

func checkAssignee(name string) error {
	if name == "" || name == model.Initiator {
		return nil
	}
	if err := access.CheckName(name); err != nil {
		return fault.Invalid.New("the chooser's answer is not a user or a group: %v", err)
	}
	return nil
}

// commitEffects carries out a result's edits, starts and mails as the step's service user.
func (c *Change) commitEffects(family []member, s *model.Step, result *step.Result) error {
	instance := family[0].Instance
	version, err := c.versionOf(instance)
	if err != nil {
		return err
	}
	user, err := c.serviceUser(version.Model, s)
	if err != nil {
		return err
	}
	editor := Editor{User: user, NoLaunchers: instance.NoLaunchers, spared: family}
	for _, edit := range content.JoinSets(result.Edits) {
		editor.Credited, editor.Forms = c.authorsOf(family, s, edit)
		if _, err := c.Edit(editor, edit); err != nil {
			return err
		}
	}
	if err := c.redrawRelease(instance, result); err != nil {
		return err
	}
	var started []*flow.Instance
	for _, start := range result.Starts {
		child, err := c.startFor(instance, user, start)
		if err != nil {
			return err
		}
		started = append(started, child)
	}
	if err := c.launch(instance, started...); err != nil { // after the starts, whose reviews go ahead of a launcher's
		return err
	}
	for _, mail := range result.Mails {
		if c.hooks.Mail == nil {
			return fault.Invalid.New("this workspace cannot send mail")
		} else if err := c.hooks.Mail(c, instance, mail); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) startFor(instance *flow.Instance, user *access.Identity, start step.Start) (*flow.Instance, error) {
	version, err := c.engine.Models.Version(c.Tx, model.CanonicalID(start.Model), 0)
	if err == nil && !IsURL(start.Payload) {
		_, err = need(user, access.Write, start.Payload)
	}
	if err != nil {
		return nil, err
	}
	return c.Start(version, descendant(instance, start.Payload), flow.Start{Variables: start.Variables})
}
