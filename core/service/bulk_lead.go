package service

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

// checkLeadsPlan refuses a run that only an administrator may start.
func (c *call) checkLeadsPlan(plan bulk.Plan) error {
	switch {
	case c.user.Admin:
		return nil
	case !c.user.CanAnywhere(access.Write):
		return fault.Denied.New("a bulk run needs a write grant besides manage, and %s has none", c.user.Name)
	case plan.Purge:
		return fault.Denied.New("only administrators may purge a run's instances")
	default:
		return nil
	}
}

// confine keeps a lead's run to their part. A query's hits outside it are left out. A payload that was named
// is refused, since the lead counts on it being done.
func (c *call) confine(p *proposal) error {
	p.plan.Confined = !c.user.Admin
	if !p.plan.Confined {
		return nil
	}
	check := func(payload string) error {
		if engine.IsURL(payload) {
			return fault.Denied.New("only administrators may start a bulk run on a URL, such as %.200s", payload)
		}
		return c.user.NeedForBulk(payload)
	}
	outside := func(payload string) bool { return check(payload) != nil }
	first := slices.IndexFunc(p.payloads, outside)
	if first < 0 {
		return nil
	}
	if p.plan.Selection.Query == "" {
		return check(p.payloads[first])
	}
	found := len(p.payloads)
	p.payloads = slices.DeleteFunc(p.payloads, outside)
	p.warnings = append(p.warnings, fmt.Sprintf("left out %s outside what %s both manages and writes", text.Count(found-len(p.payloads), "payload"), c.user.Name))
	return nil
}
