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
	only := model.CanonicalID(request.Model)
	scope := report.NewScope(in.r, &in.engine.Models, only)
	if only != "" && scope.Latest(only) == nil {
		if _, err := in.findModel(only, 0); err != nil {
			return api.Report{}, err
		}
	}
	figures := report.Make(in.r, scope, period, in.now)
	for i := range figures.Models {
		times := &figures.Models[i]
		times.Diagram = diagramOf(scope.Latest(times.Model).Model, nil, nil)
		annotate(times.Diagram, times.Steps)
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
