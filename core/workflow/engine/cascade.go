package engine

import (
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
)

// cascade counts the steps that follow at once from one event, in all the instances that it reaches.
// Each instance bounds its own loops, but a loop around containers that end at once multiplies those
// bounds, all in one commit.
type cascade struct {
	depth int // of the events that are being applied, one because of another
	steps int
}

func (c *cascade) enter(steps int) {
	if c.depth == 0 {
		c.steps = 0
	}
	c.depth++
	c.steps += max(steps, 0)
}

func (c *cascade) leave() { c.depth-- }

// checkRoom refuses a further child once the steps are used up.
func (c *cascade) checkRoom() error {
	if c.steps >= flow.MaxLoopSteps {
		return fault.Invalid.New("the instance and its containers reached the limit of %d steps without waiting for anything", flow.MaxLoopSteps)
	}
	return nil
}
