package service

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/report"
	"github.com/wftui/wftui/core/workflow/model"
)

func (in *view) report(request api.ReportRequest) (api.Report, error) {
	period, err := in.readPeriod(request.Period)
	if err != nil {
		return api.Report{}, err
	}
	if request.Since == "" {
		period.Since = period.Until.Add(-api.DefaultReportSince)
	}
	roots, err := in.overseenPayloads(request.Payload)
	if err != nil {
		return api.Report{}, err
	}
	query := report.Query{Period: period, Model: model.CanonicalID(request.Model), Includes: in.areaOf(roots, period).has, Now: in.now}
	figures, err := report.Make(in.ctx, in.r, &in.engine.Models, query)
	if err != nil {
		return api.Report{}, err
	}
	// A misspelt model is pointed out, but only to those who may learn which models exist.
	if query.Model != "" && in.user.Admin && figures.Throughput.Started == 0 {
		if _, err := in.findModel(query.Model, 0); err != nil {
			return api.Report{}, err
		}
	}
	for i := range figures.Models {
		times := &figures.Models[i]
		if version, err := in.engine.Models.Version(in.r, times.Model, times.Version); err == nil {
			times.Diagram = diagramOf(version.Model, nil, nil)
			annotate(times.Diagram, times.Steps)
		}
	}
	return figures, nil
}

// annotate gives each step of a diagram its times.
func annotate(diagram []api.Step, times []api.StepTime) {
	for s := range diagram {
		if t := slices.IndexFunc(times, func(t api.StepTime) bool { return t.Step == diagram[s].ID }); t >= 0 {
			diagram[s].Time = &times[t]
		}
		for _, branch := range diagram[s].Branches {
			annotate(branch.Steps, times)
		}
	}
}
