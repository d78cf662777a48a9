package demo

import "github.com/wftui/wftui/core/api"

// bulkRuns leave the lead's run, which finished with failures, and one that stopped after its trial.
func bulkRuns(s *script) {
	const everyPage = "type=cq:Page\npath=" + sitePath

	s.at(9*day, lead, call(api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{
		Title: "Audit every page before the season", Model: "page-audit", Query: everyPage, Runner: "parallel",
	}}))
	s.at(3*hour, admin, call(api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{
		Title: "Keep a version before the redesign", Model: "keep-version", Query: everyPage, Trial: 5,
	}}))
}
