package service_test

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

// counted asks for a page so short that a hidden row would show in its cursor, if not in its total.
var counted = api.Paging{Limit: 1, Count: true}

// The session, and people.
func init() {
	adminOnly(api.GetStatus.Spec, api.AddUser.Spec, api.ImportPeople.Spec, api.ChangeUser.Spec, api.ListUsers.Spec, api.RemoveUser.Spec,
		api.AddKeys.Spec, api.RemoveKey.Spec, api.AddGroup.Spec, api.ChangeGroup.Spec, api.ListGroups.Spec, api.ShowGroup.Spec,
		api.RemoveGroup.Spec, api.AddGrant.Spec, api.RevokeGrant.Spec, api.ListGrants.Spec,
		api.CreateToken.Spec, api.ListTokens.Spec, api.RevokeToken.Spec, api.ListAudit.Spec)
	probe(api.WhoAmI, forAll, api.None{})
	probe(api.GetProgress, forAll, api.ProgressRequest{ID: "another"})
	probe(api.Watch, forAll, api.WatchRequest{})
	probe(api.ShowUser, forAll, api.NameRequest{})
	probe(api.ShowUser, hiddenDenied, api.NameRequest{Name: hiddenUser})
	probe(api.SetAbsence, outcomes{outsider: fault.Denied}, api.AbsenceRequest{Substitute: "colleague", Until: "1w"})
	probe(api.SetAbsence, hiddenDenied, api.AbsenceRequest{Substitute: hiddenUser, Until: "1w"})
	probe(api.SetNotices, hiddenDenied, api.NoticesRequest{User: hiddenUser, Notices: api.NoticesNever})
	probe(api.SetAbsence, hiddenDenied, api.AbsenceRequest{User: hiddenUser, Substitute: reviewer, Until: "1w"})
}

// Reading content.
func init() {
	for path, want := range map[string]outcomes{reviewedPage: forReviewer, ownPage: forReviewer, hiddenPage: hiddenAbsent, hiddenChild: hiddenAbsent} {
		probe(api.GetNode, want, api.NodeRequest{Path: path})
		probe(api.GetNode, want, api.NodeRequest{Path: path + "/jcr:content"})
		probe(api.PreviewNode, want, api.NodeRequest{Path: path})
		probe(api.ListVersions, want, api.NodeRequest{Path: path})
		probe(api.DiffContent, want, api.DiffRequest{Path: path})
		probe(api.ListChildren, want, api.ListChildrenRequest{Path: path, Paging: counted})
	}
	probe(api.GetNode, hiddenAbsent, api.NodeRequest{Path: hiddenPage, Published: true})
	probe(api.GetNode, hiddenAbsent, api.NodeRequest{Path: "/content"})
	probe(api.ListChildren, forAll, api.ListChildrenRequest{Path: "/", Paging: counted})
	probe(api.ListChildren, forReviewer, api.ListChildrenRequest{Path: "/content", Paging: counted}).overseen("", "")
	probe(api.ReadFile, hiddenAbsent, api.NodeRequest{Path: hiddenFile})
	probe(api.ExportContent, forReviewer, api.ExportRequest{Path: ownFolder})
	probe(api.ExportContent, outcomes{outsider: fault.NotFound, reviewer: fault.Denied}, api.ExportRequest{Path: reviewedPage})
	probe(api.ExportContent, hiddenAbsent, api.ExportRequest{Path: hiddenPage})

	for _, statement := range []string{
		"type=cq:Page", "fulltext=classified", "type=cq:Page&orderby=path&p.offset=1", "/jcr:root/content//*",
		"SELECT [jcr:title] FROM [cq:PageContent] ORDER BY [jcr:title]",
		"SELECT p.* FROM [cq:Page] AS p INNER JOIN [cq:Page] AS c ON ISCHILDNODE(c, p)",
		"SELECT * FROM [cq:Page] WHERE [classified/jcr:content/jcr:title] LIKE 'C%'",
		"SELECT [classified/jcr:content/jcr:title] FROM [cq:Page]",
		"type=cq:Page&property=classified/jcr:content/jcr:title&property.operation=exists",
		"/jcr:root/content/site//*[*/jcr:content/@jcr:title = 'Classified notes']",
	} {
		query := api.Query{Statement: statement}
		probe(api.FindNodes, forAll, api.FindRequest{Query: query, Limit: 1, Count: true, Quick: true})
		probe(api.ListMatches, forAll, api.ListMatchesRequest{Query: query, Paging: api.Paging{Count: true}})
		probe(api.StreamQuery, forAll, api.StreamQueryRequest{Query: query, Columns: true})
		probe(api.ExplainQuery, forAll, query)
	}
}

// History. A task shows nothing that was deleted, and gives no right to restore or roll back.
func init() {
	adminOnly(api.EraseContent.Spec)
	probe(api.ListDeleted, forAll, api.ListDeletedRequest{Paging: counted})
	for path, want := range map[string]outcomes{ownPage: {outsider: fault.Denied}, reviewedPage: hiddenDenied, hiddenPage: hiddenDenied} {
		probe(api.RestoreContent, want, api.RestoreContentRequest{Path: path, At: "0s", Tree: true})
		probe(api.Rollback, outcomes{outsider: fault.Denied, reviewer: fault.Denied, admin: fault.NotFound}, api.RollbackRequest{Path: path})
	}
}

// Changing content. A task shows its payload, but gives no right to change it.
func init() {
	byGrant, title := outcomes{outsider: fault.Denied}, data.Map{"jcr:title": data.Text("Changed")}
	for path, want := range map[string]outcomes{ownPage: byGrant, reviewedPage: hiddenDenied, hiddenPage: hiddenDenied} {
		probe(api.SetProperties, want, api.SetRequest{Path: path + "/jcr:content", Properties: title})
		probe(api.RemoveNode, want, api.RemoveRequest{Path: path, DryRun: true})
		probeUpload(api.Import, want, api.ImportRequest{Name: "part.json", To: path + "/part"}, `{"text": "new"}`)
	}
	probe(api.RemoveNode, hiddenDenied, api.RemoveRequest{Path: hiddenPage})
	probe(api.AddNode, outcomes{fault.Denied, fault.Denied, fault.Conflict}, api.AddRequest{Path: hiddenPage})
	probe(api.AddNode, outcomes{fault.Denied, "", fault.Conflict}, api.AddRequest{Path: ownPage + "/part"})
	probe(api.MoveNode, hiddenDenied, api.MoveRequest{Path: hiddenPage, To: ownFolder + "/taken"})
	probe(api.MoveNode, hiddenDenied, api.MoveRequest{Path: ownPage, To: hiddenChild + "/given"})
	probe(api.MoveNode, hiddenDenied, api.MoveRequest{Path: ownFolder, Before: "files"})
}

// Models and instances.
func init() {
	adminOnly(api.MigrateInstances.Spec)
	adminOnly(api.SyncModel.Spec, api.ValidateModel.Spec, api.ExportModel.Spec, api.DiffModel.Spec, api.DeleteModel.Spec)
	adminOnly(api.SaveLauncher.Spec, api.ListLaunchers.Spec, api.ShowLauncher.Spec, api.ExportLauncher.Spec,
		api.DeleteLauncher.Spec, api.SwitchLaunchers.Spec, api.ExplainLaunchers.Spec)
	probe(api.ListModels, forAll, api.None{})
	probe(api.ShowModel, forAll, api.ModelRequest{ID: openModel})
	probe(api.ShowModel, hiddenAbsent, api.ModelRequest{ID: hiddenModel})
	probe(api.ShowModel, outcomes{fault.NotFound, fault.NotFound, fault.NotFound}, api.ModelRequest{ID: hiddenModel + "x"})

	probe(api.Start, hiddenAbsent, api.StartRequest{Model: hiddenModel, Payload: ownPage})
	probe(api.Start, hiddenDenied, api.StartRequest{Model: openModel, Payload: hiddenPage})
	probe(api.Start, hiddenDenied, api.StartRequest{Model: openModel, Payload: reviewedPage})
	probe(api.Start, hiddenDenied, api.StartRequest{Model: openModel, Payload: ownPage, Variables: data.Map{"priority": data.Text("high")}})

	for _, filter := range []api.InstanceFilter{{}, {Model: hiddenModel}, {Payload: "/content"}, {Initiator: hiddenUser}, {State: api.Completed}} {
		probe(api.ListInstances, forAll, api.ListInstancesRequest{InstanceFilter: filter, Paging: counted})
	}
	probe(api.ShowInstance, forReviewer, api.ShowInstanceRequest{ID: ownInstance, Diagram: true})
	probe(api.ShowInstance, hiddenAbsent, api.ShowInstanceRequest{ID: hiddenInstance})
	probe(api.ControlInstances, hiddenDenied, api.ControlRequest{Action: api.ActionTerminate, All: true, DryRun: true})
	probe(api.ControlInstances, hiddenAbsent, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{hiddenInstance}})
	probe(api.ControlInstances, outcomes{outsider: fault.NotFound, reviewer: fault.Denied}, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{ownInstance}})
	probe(api.Callback, outcomes{fault.NotFound, fault.NotFound, fault.NotFound}, api.CallbackRequest{Token: hiddenInstance + "-mistyped"})
}

// Tasks.
func init() {
	for _, request := range []api.InboxRequest{{}, {Search: "classified"}, {Model: hiddenModel}, {Sort: "payload", GroupBy: "model"}} {
		request.Paging = counted
		probe(api.Inbox, forAll, request)
	}
	probe(api.Inbox, hiddenDenied, api.InboxRequest{All: true, Paging: counted}).overseen("", "")
	probe(api.ListDecisions, forAll, counted)
	for task, want := range map[string]outcomes{ownTask: forReviewer, hiddenTask: hiddenAbsent} {
		probe(api.ShowTask, want, api.TaskRequest{ID: task})
		probe(api.ShowTask, want, api.TaskRequest{ID: task, Passages: true})
		probe(api.MarkRead, want, api.MarkReadRequest{ID: task})
		probe(api.CommentOnTask, want, api.CommentRequest{ID: task, Text: "Old, @" + hiddenUser, Quote: "ews", Suggest: new("Notes")})
		probe(api.ListDelegates, want, api.TaskRequest{ID: task})
		probe(api.SaveDraft, want, api.DraftRequest{ID: task, Draft: api.Draft{Comment: "Nearly"}})
		probe(api.ActOnTask, want, api.TaskActionRequest{ID: task, Action: api.ActionComment, Comment: "Seen"})
		probe(api.CompleteTasks, forAll, api.CompleteRequest{Tasks: []api.Shown{{ID: task}}}) // refusals are in its outcomes
	}
	absent := outcomes{fault.NotFound, fault.NotFound, fault.NotFound}
	probe(api.ResolveThread, absent, api.ResolveRequest{ID: hiddenTask, Thread: "99"})
	probe(api.AcceptSuggestion, absent, api.AcceptRequest{ID: ownTask, Thread: "99"})
	probe(api.ReadTaskPicture, absent, api.TaskPicture{ID: ownTask, Path: hiddenFile})
	probe(api.EditText, absent, api.EditTextRequest{ID: ownTask, Place: api.Place{Document: hiddenPage}, Text: "Changed"})
	probe(api.EditText, outcomes{outsider: fault.NotFound, reviewer: fault.Denied},
		api.EditTextRequest{ID: ownTask, Place: api.Place{Document: reviewedPage}, Was: "News", Text: "Changed"})
	probe(api.ActOnTask, outcomes{outsider: fault.NotFound, reviewer: fault.Denied}, api.TaskActionRequest{ID: ownTask, Action: api.ActionDelegate, To: outsider})
}

// Plugins and mail.
func init() {
	adminOnly(api.Backup.Spec, api.CheckWorkspace.Spec, api.ExportConfig.Spec, api.DiffConfig.Spec, api.ApplyConfig.Spec)
	localOnly(api.Restore.Spec)
	localOnly(api.InstallPlugin.Spec, api.TryUpgrade.Spec, api.RollbackPlugin.Spec)
	adminOnly(api.RemovePlugin.Spec, api.ListPlugins.Spec, api.ShowPlugin.Spec, api.PausePart.Spec, api.ReleasePart.Spec, api.TryPart.Spec)
	adminOnly(api.ListMail.Spec, api.ShowMail.Spec, api.ExportMail.Spec, api.RetryMail.Spec, api.DiscardMail.Spec)
	adminOnly(api.SaveRule.Spec, api.ListRules.Spec, api.ShowRule.Spec, api.DeleteRule.Spec, api.PreviewBatch.Spec, api.ShowBatch.Spec,
		api.SendBatch.Spec, api.RunRule.Spec, api.TestReminder.Spec, api.ExportReminder.Spec)
}
