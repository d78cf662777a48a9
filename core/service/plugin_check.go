package service

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/plugin"
)

// candidateCheck is how the models would fare with another version of a plugin.
type candidateCheck struct {
	uses     []plugin.Use
	breaks   []api.BrokenCall
	warnings []string
}

func (c *call) checkCandidate(candidate plugin.Candidate) (check candidateCheck, err error) {
	uses, err := read(c, (*view).handlerUses)
	if err != nil {
		return check, err
	}
	check.uses = plugin.Concerning(uses, c.Handlers, candidate)
	for _, problem := range plugin.Problems(c.ctx, check.uses, c.Handlers, candidate) {
		shown := api.BrokenCall{Model: problem.Model, Version: problem.Version, Line: problem.Line, Running: problem.Running, Problem: problem.Cause}
		if problem.Breaks {
			check.breaks = append(check.breaks, shown)
		} else {
			check.warnings = append(check.warnings, shown.String())
		}
	}
	return check, c.ctx.Err()
}

// handlerUses lists the calls in every model version that is current, has instances that have not ended,
// or belongs to a bulk run with payloads left. Each of those counts as an instance.
func (in *view) handlerUses() (uses []plugin.Use, err error) {
	type versionName struct {
		model  string
		number int
	}
	running := map[versionName]int{}
	for id := range catalog.IDs(in.r) {
		if numbers := catalog.Versions(in.r, id); len(numbers) > 0 {
			running[versionName{id, slices.Max(numbers)}] = 0
		}
	}
	for tally := range engine.Tallies(in.r) {
		if isLive(tally) && tally.Count > 0 {
			running[versionName{tally.Model, tally.Version}] += tally.Count
		}
	}
	for _, run := range bulk.Unsettled(in.r) {
		left := run.Pending()
		if run.Runner != bulk.Engine { // whose active payloads have instances
			left += run.Active
		}
		if left > 0 {
			running[versionName{run.Model, run.Version}] += left
		}
	}
	byName := func(a, b versionName) int { return cmp.Or(cmp.Compare(a.model, b.model), a.number-b.number) }
	for _, name := range slices.SortedFunc(maps.Keys(running), byName) {
		version, err := in.engine.Models.Version(in.r, name.model, name.number)
		if err != nil {
			continue // it was deleted, so its instances are stale whatever the plugin does
		}
		for _, call := range version.Calls() {
			uses = append(uses, plugin.Use{Call: call, Version: name.number, Running: running[name]})
		}
	}
	return uses, nil
}
