package service

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
)

// report reads a bounded number of instances however many there are, so commits keep no figures for it.
func (in *view) report(request api.ReportRequest) (api.Report, error) {
	p, err := in.readPeriod(request.Period)
	if err != nil {
		return api.Report{}, err
	}
	if request.Since == "" {
		p.since = p.until.Add(-api.DefaultReportSince)
	}
	only := model.CanonicalID(request.Model)
	versions := in.versionsInUse(only)
	if only != "" && len(versions) == 0 {
		if _, err := in.findModel(only, 0); err != nil {
			return api.Report{}, err
		}
	}
	newest := engine.LastBefore(in.r, p.until, math.MaxUint64)
	report := api.Report{
		Since: p.since, Until: p.until, Models: []api.ModelTimes{},
		Throughput: in.throughput(p, only, newest), Tasks: in.taskLoad(versions, only == ""),
	}
	for _, id := range slices.Sorted(maps.Keys(versions)) {
		latest := slices.MaxFunc(versions[id], func(a, b *catalog.Version) int { return cmp.Compare(a.Source.Number, b.Source.Number) })
		if times := in.modelTimes(latest, p, newest); times.Sampled > 0 {
			report.Models = append(report.Models, times)
		}
	}
	slices.SortStableFunc(report.Models, func(a, b api.ModelTimes) int { return cmp.Compare(b.Bottleneck().P90MS, a.Bottleneck().P90MS) })
	return report, nil
}

// versionsInUse returns, by model, the versions that exist and have instances.
func (in *view) versionsInUse(only string) map[string][]*catalog.Version {
	versions := map[string][]*catalog.Version{}
	for tally := range engine.Tallies(in.r) {
		known := slices.ContainsFunc(versions[tally.Model], func(v *catalog.Version) bool { return v.Source.Number == tally.Version })
		if known || only != "" && tally.Model != only {
			continue
		}
		if version, err := in.engine.Models.Version(in.r, tally.Model, tally.Version); err == nil {
			versions[tally.Model] = append(versions[tally.Model], version)
		}
	}
	return versions
}
