package service

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

func (in *view) listFailures(request api.FailuresRequest) ([]api.CauseGroup, error) {
	groups := []api.CauseGroup{}
	for group := range engine.Problems(in.r, model.CanonicalID(request.Model)) {
		shown := api.CauseGroup{
			Model: group.Model, State: api.Running, Step: group.Step, Cause: group.Cause, CauseID: causeID(group.Cause), Count: group.Count,
			Remedy: "remove the cause and retry, or terminate",
		}
		if group.Step == "" {
			shown.State, shown.Remedy = api.Stale, in.staleRemedy(group.Model)
		}
		groups = append(groups, shown)
	}
	slices.SortStableFunc(groups, func(a, b api.CauseGroup) int { return cmp.Compare(b.Count, a.Count) })
	return groups, nil
}

// causeID is short enough to type, where a cause is not.
func causeID(cause string) string {
	sum := sha256.Sum256([]byte(cause))
	return fmt.Sprintf("%x", sum[:5])
}

func namesTrouble(filter api.InstanceFilter) bool { return filter.Step != "" || filter.Cause != "" }

// hasTrouble compares whole causes: a part of one could select another group too.
func hasTrouble(instance *flow.Instance, filter api.InstanceFilter) bool {
	problem, ok := instance.Problem()
	return ok && (filter.Step == "" || filter.Step == problem.Step) &&
		(filter.Cause == "" || filter.Cause == problem.Cause || filter.Cause == causeID(problem.Cause))
}

func (in *view) staleRemedy(model string) string {
	versions := catalog.Versions(in.r, model)
	if len(versions) == 0 {
		return fmt.Sprintf("sync the model %s again and restart, or terminate", model)
	}
	remedy := fmt.Sprintf("restart, which runs version %d from its first step, or terminate", versions[len(versions)-1])
	if _, err := in.engine.Launchable(in.r, model); err != nil {
		remedy += "; if a launcher started it, first give the inputs of the model " + model + " values under `variables`"
	}
	return remedy
}
