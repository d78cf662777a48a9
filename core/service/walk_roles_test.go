package service_test

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

// What the lead and the auditor see of their part.
func init() {
	probe(api.GetNode, hiddenAbsent, api.NodeRequest{Path: ledPage}).overseen("", "")
	probe(api.ListVersions, hiddenAbsent, api.NodeRequest{Path: ledPage}).overseen("", "")
	probe(api.ShowInstance, hiddenAbsent, api.ShowInstanceRequest{ID: ledInstance}).overseen("", "")
	probe(api.ShowTask, hiddenAbsent, api.TaskRequest{ID: ledTask}).overseen("", "")
	probe(api.Inbox, hiddenDenied, api.InboxRequest{All: true, Search: "classified", Paging: counted}).overseen("", "")

	for payload, want := range map[string]fault.Code{"": "", "/content": "", ledPage: "", hiddenPage: fault.Denied, "https://example.com/": fault.Denied} {
		probe(api.GetReport, hiddenDenied, api.ReportRequest{Payload: payload}).overseen(want, want)
		probe(api.ExportTrail, hiddenDenied, api.TrailRequest{Payload: payload}).overseen(want, want)
		probe(api.ListTrail, hiddenDenied, api.ListTrailRequest{Payload: payload, SearchRequest: api.SearchRequest{Paging: counted}}).overseen(want, want)
	}
	probe(api.GetReport, hiddenDenied, api.ReportRequest{Model: hiddenModel}).overseen("", "")
}

// What they may do there.
func init() {
	act := func(action api.Action, to string) api.TaskActionRequest {
		return api.TaskActionRequest{ID: ledTask, Action: action, To: to, Comment: "Noted"}
	}
	probe(api.ActOnTask, hiddenAbsent, act(api.ActionClaim, "")).overseen(fault.Denied, fault.Denied)
	probe(api.ActOnTask, hiddenAbsent, act(api.ActionDelegate, lead)).overseen(fault.Denied, fault.Denied)
	probe(api.ActOnTask, hiddenAbsent, act(api.ActionDelegate, "regional")).overseen("", fault.Denied)
	probe(api.ActOnTask, hiddenAbsent, act(api.ActionComment, "")).overseen("", fault.NotFound)
	probe(api.ListDelegates, hiddenAbsent, api.TaskRequest{ID: ledTask}).overseen("", fault.NotFound)
	probe(api.SaveDraft, hiddenAbsent, api.DraftRequest{ID: ledTask, Draft: api.Draft{Comment: "Nearly"}})
	for _, from := range []string{"regional-board", hiddenGroup, "reviewers"} {
		probe(api.ReassignTasks, hiddenDenied, api.ReassignRequest{From: from, To: "colleague"}).overseen("", fault.Denied)
	}
	noMail := outcomes{outsider: fault.Denied, reviewer: fault.Denied, admin: fault.Conflict}
	probe(api.ChaseTasks, noMail, api.ChaseRequest{Tasks: []string{ledTask}}).overseen(fault.Conflict, fault.Denied)
	probe(api.ChaseTasks, noMail, api.ChaseRequest{Tasks: []string{hiddenTask}}).overseen(fault.NotFound, fault.Denied)

	probe(api.SetProperties, hiddenDenied, api.SetRequest{Path: ledPage + "/jcr:content", Properties: data.Map{"text": data.Text("New")}}).overseen("", fault.Denied)
	probe(api.ControlInstances, hiddenAbsent, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{ledInstance}}).overseen(fault.Denied, fault.Denied)
}

// Bulk runs.
func init() {
	preview := func(plan api.RunPlan, paths ...string) api.StartRunRequest {
		plan.Model = openModel
		return api.StartRunRequest{RunPlan: plan, Paths: paths, Preview: true}
	}
	probe(api.StartRun, hiddenDenied, preview(api.RunPlan{Query: "type=cq:Page"})).overseen("", fault.Denied)
	probe(api.StartRun, hiddenDenied, preview(api.RunPlan{Query: "type=cq:Page", Relative: "../../classified"})).overseen("", fault.Denied)
	probe(api.StartRun, hiddenDenied, preview(api.RunPlan{}, ledPage)).overseen("", fault.Denied)
	probe(api.StartRun, hiddenDenied, preview(api.RunPlan{}, ledPage, hiddenPage))
	probe(api.StartRun, hiddenDenied, preview(api.RunPlan{}, "https://example.com/"))
	probe(api.StartRun, hiddenDenied, preview(api.RunPlan{Purge: true}, ledPage))
	probe(api.StartRun, hiddenDenied, preview(api.RunPlan{Override: "Urgent"}, ledPage))
	probeUpload(api.StartRun, hiddenDenied, preview(api.RunPlan{List: "pages.txt"}), hiddenPage+".html")
	probe(api.StartRun, hiddenDenied, api.StartRunRequest{Repeat: hiddenRun, Preview: true}).overseen(fault.NotFound, fault.Denied)

	probe(api.ListRuns, hiddenDenied, counted).overseen("", fault.Denied)
	for run, want := range map[string]fault.Code{ledRun: "", hiddenRun: fault.NotFound} {
		probe(api.ShowRun, hiddenDenied, api.RunRequest{ID: run}).overseen(want, fault.Denied)
		probe(api.AwaitRun, hiddenDenied, api.RunRequest{ID: run}).overseen(want, fault.Denied)
		probe(api.ExportRun, hiddenDenied, api.RunRequest{ID: run}).overseen(want, fault.Denied)
		probe(api.ListItems, hiddenDenied, api.ListItemsRequest{ID: run}).overseen(want, fault.Denied)
	}
	completed := outcomes{outsider: fault.Denied, reviewer: fault.Denied, admin: fault.Conflict}
	probe(api.UndoRun, hiddenDenied, api.UndoRequest{ID: ledRun}).overseen("", fault.Denied)
	probe(api.UndoRun, hiddenDenied, api.UndoRequest{ID: hiddenRun}).overseen(fault.NotFound, fault.Denied)
	probe(api.ControlRun, completed, api.ControlRunRequest{ID: ledRun, Action: api.ActionStop}).overseen(fault.Conflict, fault.Denied)
	probe(api.ControlRun, completed, api.ControlRunRequest{ID: hiddenRun, Action: api.ActionStop}).overseen(fault.NotFound, fault.Denied)
}
