// Package report works out throughput, the load of open tasks, and how long steps take. It reads a
// bounded number of instances however many there are, so commits keep no figures for it.
package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// Period includes Since, which may be the zero time, and excludes Until.
type Period struct{ Since, Until time.Time }

// Has reports whether a time falls in the period.
func (p Period) Has(t time.Time) bool { return !t.Before(p.Since) && t.Before(p.Until) }

// Scope is the models that a report covers.
type Scope struct {
	only     string                        // a model's id; "" for all
	versions map[string][]*catalog.Version // by model, those that exist and have instances
}

// NewScope covers the model with an id, or with "" every model.
func NewScope(r storage.Reader, models *catalog.Catalog, only string) Scope {
	versions := map[string][]*catalog.Version{}
	for tally := range engine.Tallies(r) {
		known := slices.ContainsFunc(versions[tally.Model], func(v *catalog.Version) bool { return v.Source.Number == tally.Version })
		if known || only != "" && tally.Model != only {
			continue
		}
		if version, err := models.Version(r, tally.Model, tally.Version); err == nil {
			versions[tally.Model] = append(versions[tally.Model], version)
		}
	}
	return Scope{only, versions}
}

// Latest returns a model's newest version that has instances, or nil. A report names that one's steps.
func (s Scope) Latest(model string) *catalog.Version {
	if len(s.versions[model]) == 0 {
		return nil
	}
	return slices.MaxFunc(s.versions[model], func(a, b *catalog.Version) int { return cmp.Compare(a.Source.Number, b.Source.Number) })
}

// source is the store at the moment of a report.
type source struct {
	r   storage.Reader
	now time.Time
}

// Make returns the figures of a period, with the slowest model first. It leaves the diagrams out.
func Make(r storage.Reader, scope Scope, period Period, now time.Time) api.Report {
	from, newest := source{r, now}, engine.LastBefore(r, period.Until, math.MaxUint64)
	report := api.Report{
		Since: period.Since, Until: period.Until, Models: []api.ModelTimes{},
		Throughput: from.throughput(period, scope.only, newest), Tasks: from.taskLoad(scope.versions, scope.only == ""),
	}
	for _, id := range slices.Sorted(maps.Keys(scope.versions)) {
		if times := from.modelTimes(scope.Latest(id), period, newest); times.Sampled > 0 {
			report.Models = append(report.Models, times)
		}
	}
	slices.SortStableFunc(report.Models, func(a, b api.ModelTimes) int { return cmp.Compare(b.Bottleneck().P90MS, a.Bottleneck().P90MS) })
	return report
}
