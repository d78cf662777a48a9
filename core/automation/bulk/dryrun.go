package bulk

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Forecast is what a run would do to one payload.
type Forecast struct {
	Changes     []content.Difference // with absolute paths
	Published   []string
	Unpublished []string
	Manifest    []gate.Change // what goes live or comes down, or else what a task would show
	Skipped     []string      // steps that act outside the store, and were not called
	WaitsAt     string        // the step beyond which nothing can be foreseen
	Failure     *Failure
}

// DryRun runs a model on a payload and stores nothing.
func DryRun(ctx context.Context, e *engine.Engine, version *catalog.Version, run *Run, item Item) (Forecast, error) {
	p, skipped, err := e.DryRun(ctx, engine.EphemeralRun{
		Version: version, Origin: run.origin(item), Variables: run.variables(item), Key: "dry-" + strconv.Itoa(item.Number),
	})
	if err != nil {
		if isOutage(err) {
			return Forecast{}, err
		}
		return Forecast{Failure: &Failure{Message: err.Error()}}, nil
	}
	lineage := p.Lineage()
	forecast := Forecast{Skipped: skipped, Failure: failureIn(lineage...), Changes: repository.Changes(p.Draft())}
	if last := lineage[len(lineage)-1]; forecast.Failure == nil && last.State == flow.Running {
		forecast.WaitsAt = last.Tokens[len(last.Tokens)-1].Step
	}
	forecast.Published, forecast.Unpublished = publishing(p.Draft())
	now := e.Clock.Now()
	forecast.Manifest = gate.Rehearsed(p.Draft(), now)
	if request := e.RequestOf(p.Draft(), lineage[0]); forecast.WaitsAt != "" && len(forecast.Manifest) == 0 && request.ChangesPublic() {
		if ahead, _ := request.Manifest(); ahead != nil {
			forecast.Manifest = slices.Collect(gate.Describe(p.Draft(), request.Forecast(ahead, now), now))
		}
	}
	return forecast, ctx.Err()
}

func publishing(draft *storage.Tx) (published, unpublished []string) {
	for _, path := range slices.Sorted(maps.Keys(maps.Collect(live.Deliveries.Originals(draft)))) {
		if live.Publications.Get(draft, path) != nil {
			published = append(published, path)
		} else {
			unpublished = append(unpublished, path)
		}
	}
	return published, unpublished
}
