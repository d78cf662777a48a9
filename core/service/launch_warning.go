package service

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

const maxLaunchWarnings = 10

// settleEdit is settle for a change of content. It warns of the instances that the change has
// launched and that are stale or have failed, since the change itself stands.
func (c *call) settleEdit(noWait bool) ([]string, error) {
	if err := c.settle(noWait); err != nil || c.change == nil || len(c.change.Launched) == 0 {
		return nil, err
	}
	return read(c, func(in *view) ([]string, error) { return in.warnOfTrouble(c.change.Launched), nil })
}

// launchedByPayload tells apart what several decisions in one change have launched.
func (in *view) launchedByPayload() map[string][]uint64 {
	launched := map[string][]uint64{}
	if in.change == nil {
		return launched
	}
	for _, id := range in.change.Launched {
		if instance := engine.Get(in.r, id); instance != nil {
			launched[instance.Payload] = append(launched[instance.Payload], id)
		}
	}
	return launched
}

func (in *view) warnOfTrouble(launched []uint64) (warnings []string) {
	more := 0
	for _, id := range launched {
		instance := engine.Get(in.r, id)
		if instance == nil {
			continue
		}
		problem, found := instance.Problem()
		cause := strings.ReplaceAll(problem.Cause, "<payload>", instance.Payload)
		switch {
		case !found:
		case len(warnings) == maxLaunchWarnings:
			more++
		case problem.Step == "":
			warnings = append(warnings, fmt.Sprintf("instance %d on %s is STALE: %s", id, instance.Payload, cause))
		default:
			warnings = append(warnings, fmt.Sprintf("instance %d of %s on %s failed at %s: %s", id, instance.Model, instance.Payload, problem.Step, cause))
		}
	}
	if more > 0 {
		warnings = append(warnings, fmt.Sprintf("and %s more; an administrator sees all with `wftui instance failures`", text.Number(more)))
	}
	return warnings
}
