package service

import (
	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

func (c *call) whoAmI(api.None) (api.Session, error) {
	return c.session(), nil
}

func (c *call) session() api.Session {
	return api.Session{
		User: c.user.Name, Actor: c.by.Actor, Admin: c.user.Admin, Groups: c.user.Groups, Now: c.Clock.Now(),
		Lead: c.user.CanAnywhere(access.Manage), Auditor: c.user.CanAnywhere(access.Audit),
	}
}

func (in *view) status(api.None) (api.Status, error) {
	status := api.Status{
		Workspace: in.Workspace, Format: storage.Format, Scheduling: in.isScheduled(), Resting: backup.StageOf(in.r) == backup.Resting,
		Instances: map[api.State]int{}, Backlog: []api.Backlog{},
		Documents: repository.Count(in.r), Published: live.PublishedCount(in.r),
	}
	for _, state := range api.States {
		status.Instances[state] = 0
	}
	stranded := -in.engine.Busy()
	for tally := range engine.Tallies(in.r) {
		status.Instances[api.State(tally.Status.State())] += tally.Count
		if tally.Status.HasFailed() {
			status.Failed += tally.Count
		}
		if tally.Status.HasWork() {
			stranded += tally.Count
		}
	}
	for _, count := range engine.Assignees(in.r) {
		status.OpenTasks += count
	}
	for _, pause := range engine.Pauses.Scan(in.r, storage.Range{}) {
		held := in.presentPause(pause).Waiting
		status.Backlog, stranded = append(status.Backlog, api.Backlog{Kind: "paused steps", Overdue: held, Problem: pauseMessage(pause)}), stranded-held
	}
	if stranded > 0 && !status.Scheduling {
		status.Backlog = append(status.Backlog, api.Backlog{Kind: "steps", Overdue: stranded})
	}
	var unplaced int
	if status.Servers, unplaced = in.servers(); unplaced > 0 {
		status.Backlog = append(status.Backlog, api.Backlog{Kind: "plugin steps", Overdue: unplaced, Problem: noAbleServer})
	}
	stalled := 0
	for _, run := range bulk.Unsettled(in.r) {
		if run.State == bulk.Running && !status.Scheduling {
			stalled++
		}
	}
	if stalled > 0 {
		status.Backlog = append(status.Backlog, api.Backlog{Kind: "bulk runs", Overdue: stalled})
	}
	for _, worker := range in.workers {
		if count, problem := worker.Overdue(in.r, in.now); count > 0 {
			status.Backlog = append(status.Backlog, api.Backlog{Kind: worker.Name(), Overdue: count, Problem: problem})
		}
	}
	status.Backlog = append(status.Backlog, in.mailBacklog()...)
	if stall := in.DB.Stalled(); stall != nil {
		status.Stalled = stall.Error()
	}
	var err error
	status.Store, err = in.storeStatus()
	return status, err
}
