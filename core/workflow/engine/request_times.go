package engine

import (
	"context"
	"fmt"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/step"
)

// releaseDeferrals publishes the pages whose onTime has come.
func (e *Engine) releaseDeferrals(_ context.Context, due []*gate.Deferral) error {
	return e.DoBehind(e.Unattended, func(c *Change) error {
		for _, deferral := range due {
			owner, obstacle := c.Gate().Release(deferral.Path)
			if obstacle == nil {
				continue
			}
			if err := c.Tx.Err(); err != nil {
				return err
			}
			c.tellOwner(&flow.Instance{Initiator: flow.Person(owner), Payload: deferral.Path}, deferral.Path, obstacle)
		}
		return nil
	})
}

// expirePublications withdraws the pages whose offTime has come.
func (e *Engine) expirePublications(_ context.Context, due []*live.Publication) error {
	return e.DoBehind(e.Unattended, func(c *Change) error {
		for _, publication := range due {
			if err := c.Gate().Expire(publication.Path); err != nil {
				return err
			}
		}
		return nil
	})
}

// tellOwner mails whoever scheduled something that it will not happen, if they can be mailed.
func (c *Change) tellOwner(instance *flow.Instance, path string, why error) {
	owner := instance.Initiator.User
	c.Tx.After(func() { c.engine.Logger.Warn("a schedule is called off", "path", path, "owner", owner, "why", why) })
	if c.hooks.Mail == nil {
		return
	}
	mail := step.Mail{
		To: []string{owner}, Subject: "Called off: " + path,
		Text: fmt.Sprintf("What you scheduled for %s will not happen.\n\n%v.\n", path, why),
	}
	_ = c.Tx.Try(func() error { return c.hooks.Mail(c, instance, mail) }) // they may have no address
}
