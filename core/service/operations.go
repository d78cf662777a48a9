package service

import "github.com/wftui/wftui/core/api"

// operations says which method carries out each operation of package api.
var operations = tableOf(
	// Sessions
	serve(api.WhoAmI, (*call).whoAmI),
	serveView(api.GetStatus, (*view).status),
	serve(api.Watch, (*call).watch),
	serve(api.GetProgress, (*call).getProgress),

	// Content
	serveView(api.GetNode, (*view).getNode),
	serveView(api.ListChildren, (*view).listChildren),
	serve(api.ReadFile, (*call).readFile),
	serveView(api.PreviewNode, (*view).previewNode),
	serveView(api.DiffContent, (*view).diffContent),
	serveView(api.ListVersions, (*view).listVersions),
	serve(api.SetProperties, (*call).setProperties),
	serve(api.AddNode, (*call).addNode),
	serve(api.MoveNode, (*call).moveNode),
	serve(api.RemoveNode, (*call).removeNode),
	serveView(api.FindNodes, (*view).findNodes),
	serveView(api.ListMatches, (*view).listMatches),
	serveView(api.ExplainQuery, (*view).explainQuery),
	serveView(api.StreamQuery, (*view).streamQuery),
	serve(api.Import, (*call).importContent),
	serve(api.ExportContent, (*call).exportContent),
	serveView(api.ExportXLIFF, (*view).exportXLIFF),

	// History
	serveView(api.ListDeleted, (*view).listDeleted),
	serve(api.RestoreContent, (*call).restoreContent),
	serve(api.EraseContent, (*call).eraseContent),
	serve(api.UndoRun, (*call).undoRun),
	serve(api.Rollback, (*call).rollBack),

	// Models
	serveView(api.ListModels, (*view).listModels),
	serveView(api.ShowModel, (*view).showModel),
	serveView(api.ExportModel, (*view).exportModel),
	serveView(api.DiffModel, (*view).diffModel),
	serveView(api.ValidateModel, (*view).validateModel),
	serve(api.SyncModel, (*call).syncModel),
	serve(api.DeleteModel, (*call).deleteModel),
	serveView(api.ListModelVersions, (*view).listModelVersions),
	serveView(api.ListModelDrafts, (*view).listModelDrafts),
	serveView(api.OpenModelDraft, (*view).openModelDraft),
	serve(api.EditModelDraft, (*call).editModelDraft),
	serve(api.DiscardModelDraft, (*call).discardModelDraft),
	serveView(api.ReviewModelDraft, (*view).reviewModelDraft),
	serve(api.SyncModelDraft, (*call).syncModelDraft),
	serveView(api.DescribeModelPart, (*view).describeModelPart),
	serveView(api.ListModelChoices, (*view).listModelChoices),

	// Instances
	serve(api.Start, (*call).start),
	serve(api.Callback, (*call).callback),
	serveView(api.ListInstances, (*view).listInstances),
	serveView(api.ShowInstance, (*view).showInstance),
	serve(api.ControlInstances, (*call).controlInstances),
	serve(api.MigrateInstances, (*call).migrateInstances),
	serveView(api.ListFailures, (*view).listFailures),

	// Tasks
	serveView(api.Inbox, (*view).inbox),
	serve(api.ShowTask, (*call).showTask),
	serve(api.ActOnTask, (*call).actOnTask),
	serveView(api.ListDelegates, (*view).listDelegates),
	serve(api.ReassignTasks, (*call).reassignTasks),
	serve(api.ChaseTasks, (*call).chaseTasks),
	serve(api.CompleteTasks, (*call).completeTasks),
	serve(api.SaveDraft, (*call).saveDraft),
	serveView(api.ListDecisions, (*view).listDecisions),
	serve(api.CommentOnTask, (*call).commentOnTask),
	serve(api.ResolveThread, (*call).resolveThread),
	serve(api.AcceptSuggestion, (*call).acceptSuggestion),
	serve(api.EditText, (*call).editText),
	serve(api.MarkRead, (*call).markRead),
	serve(api.ReadTaskPicture, (*call).readTaskPicture),

	// Publishing
	serveView(api.ListPublications, (*view).listPublications),
	serveView(api.ListProtections, (*view).listProtections),
	serve(api.Protect, (*call).protect),
	serve(api.Unprotect, (*call).unprotect),

	// Sources
	serve(api.AddSource, (*call).addSource),
	serve(api.RemoveSource, (*call).removeSource),
	serveView(api.ListSources, (*view).listSources),
	serve(api.SyncSource, (*call).syncSource),
	serve(api.HookSource, (*call).hookSource),
	serve(api.NotifySource, (*call).notifySource),

	// Releases
	serveView(api.ListReleases, (*view).listReleases),
	serveView(api.ShowRelease, (*view).showRelease),
	serve(api.ShowReleaseEntry, (*call).showReleaseEntry),
	serve(api.CreateRelease, (*call).createRelease),
	serve(api.AddToRelease, (*call).addToRelease),
	serve(api.RemoveFromRelease, (*call).removeFromRelease),
	serve(api.SubmitRelease, (*call).submitRelease),
	serve(api.MarkViewed, (*call).markViewed),
	serve(api.RescheduleRelease, (*call).rescheduleRelease),
	serve(api.CancelRelease, (*call).cancelRelease),
	serve(api.RollBackRelease, (*call).rollBackRelease),
	serve(api.PreviewRelease, (*call).previewRelease),
	serve(api.ExportRelease, (*call).exportRelease),
	serveView(api.ListCalendar, (*view).listCalendar),
	serve(api.MoveCalendarEntry, (*call).moveCalendarEntry),
	serve(api.CancelCalendarEntry, (*call).cancelCalendarEntry),
	serveView(api.ListReferences, (*view).listReferences),
	serve(api.Relink, (*call).relink),

	// Bulk runs
	serve(api.StartRun, (*call).startRun),
	serve(api.AwaitRun, (*call).awaitRun),
	serve(api.ControlRun, (*call).controlRun),
	serveView(api.ListRuns, (*view).listRuns),
	serveView(api.ShowRun, (*view).showRun),
	serveView(api.ListItems, (*view).listItems),
	serveView(api.ExportRun, (*view).exportRun),

	// Launchers
	serve(api.SaveLauncher, (*call).saveLauncher),
	serve(api.DeleteLauncher, (*call).deleteLauncher),
	serve(api.SwitchLaunchers, (*call).switchLaunchers),
	serveView(api.ListLaunchers, (*view).listLaunchers),
	serveView(api.ShowLauncher, (*view).showLauncher),
	serveView(api.ExportLauncher, (*view).exportLauncher),
	serveView(api.ExplainLaunchers, (*view).explainLaunchers),

	// Reminders and mail
	serve(api.SaveRule, (*call).saveRule),
	serve(api.DeleteRule, (*call).deleteRule),
	serveView(api.ListRules, (*view).listRules),
	serveView(api.ShowRule, (*view).showRule),
	serve(api.PreviewBatch, (*call).previewBatch),
	serve(api.SendBatch, (*call).sendBatch),
	serve(api.RunRule, (*call).runRule),
	serveView(api.ShowBatch, (*view).showBatch),
	serveView(api.ExportReminder, (*view).exportReminder),
	serve(api.TestReminder, (*call).testReminder),
	serveView(api.ListMail, (*view).listMail),
	serveView(api.ShowMail, (*view).showMail),
	serveView(api.ExportMail, (*view).exportMail),
	serve(api.RetryMail, (*call).retryMail),
	serve(api.DiscardMail, (*call).discardMail),

	// Plugins
	serve(api.InstallPlugin, (*call).installPlugin),
	serve(api.TryUpgrade, (*call).tryUpgrade),
	serve(api.RollbackPlugin, (*call).rollbackPlugin),
	serve(api.RemovePlugin, (*call).removePlugin),
	serveView(api.ListPlugins, (*view).listPlugins),
	serveView(api.ShowPlugin, (*view).showPlugin),
	serve(api.PausePart, (*call).pausePart),
	serve(api.ReleasePart, (*call).releasePart),
	serve(api.TryPart, (*call).tryPart),

	// Users, groups and grants
	serve(api.AddUser, (*call).addUser),
	serve(api.ImportPeople, (*call).importPeople),
	serve(api.ChangeUser, (*call).changeUser),
	serve(api.AddKeys, (*call).addKeys),
	serve(api.RemoveKey, (*call).removeKey),
	serve(api.RemoveUser, (*call).removeUser),
	serveView(api.ListUsers, (*view).listUsers),
	serveView(api.ShowUser, (*view).showUser),
	serve(api.SetAbsence, (*call).setAbsence),
	serve(api.SetNotices, (*call).setNotices),
	serve(api.CreateToken, (*call).createToken),
	serve(api.RevokeToken, (*call).revokeToken),
	serveView(api.ListTokens, (*view).listTokens),
	serve(api.AddGroup, (*call).addGroup),
	serve(api.ChangeGroup, (*call).changeGroup),
	serve(api.RemoveGroup, (*call).removeGroup),
	serveView(api.ListGroups, (*view).listGroups),
	serveView(api.ShowGroup, (*view).showGroup),
	serve(api.AddGrant, (*call).addGrant),
	serve(api.RevokeGrant, (*call).revokeGrant),
	serveView(api.ListGrants, (*view).listGrants),

	// Running a workspace
	serveView(api.GetReport, (*view).report),
	serveView(api.ExportTrail, (*view).exportTrail),
	serveView(api.ListTrail, (*view).listTrail),
	serve(api.SaveTrail, (*call).saveTrail),
	serveView(api.ListAudit, (*view).listAudit),
	serve(api.PurgeInstances, (*call).purgeInstances),
	serveView(api.ExportConfig, (*view).exportConfig),
	serve(api.DiffConfig, (*call).diffConfig),
	serve(api.ApplyConfig, (*call).applyConfig),
	serve(api.Backup, (*call).backUp),
	serve(api.Restore, (*call).restore),
	serve(api.CheckWorkspace, (*call).checkWorkspace),
)

// operation is one row of the table. Its method runs only for callers who have the Spec's access level.
type operation struct {
	spec *api.Spec
	run  func(*call) error
}

func tableOf(rows ...operation) map[*api.Spec]func(*call) error {
	table := make(map[*api.Spec]func(*call) error, len(rows))
	for _, row := range rows {
		table[row.spec] = row.run
	}
	return table
}

// serve pairs an operation with its method. The compiler checks that their types agree.
func serve[Params, Result any](op api.Op[Params, Result], method func(*call, Params) (Result, error)) operation {
	return operation{op.Spec, func(c *call) error {
		result, err := method(c, *c.request.Params.(*Params))
		if err == nil {
			*c.request.Result.(*Result) = result
		}
		return err
	}}
}

// serveView is serve for an operation that only reads, from one consistent view of the store.
func serveView[Params, Result any](op api.Op[Params, Result], method func(*view, Params) (Result, error)) operation {
	return serve(op, func(c *call, params Params) (Result, error) {
		return read(c, func(in *view) (Result, error) { return method(in, params) })
	})
}
