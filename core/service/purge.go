package service

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/retention"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/disk"
)

// ArchiveDir is the folder of the workspace that keeps purged instances.
const ArchiveDir = "archive"

func (c *call) purgeInstances(request api.PurgeRequest) (api.PurgeResult, error) {
	age, err := text.ParseAge(request.OlderThan)
	if err != nil {
		return api.PurgeResult{}, err
	}
	selection, err := read(c, func(in *view) (retention.Selection, error) { return in.selectForPurge(request.Filter, age) })
	if err != nil || request.DryRun {
		return api.PurgeResult{Purged: len(selection.Instances), Runs: len(selection.Runs), Emails: len(selection.Letters)}, err
	}
	outcome, err := c.newPurge().Run(selection)
	if err == nil && !c.isScheduled() { // a workspace that is never served has no other occasion
		err = c.Reclaim(c.ctx)
	}
	return presentPurge(outcome), err
}

// selectForPurge takes runs and mail only if the filter can speak of them: a run has a model, and an email has nothing.
func (in *view) selectForPurge(filter api.InstanceFilter, age time.Duration) (selection retention.Selection, err error) {
	ended, err := in.selectInstances(filter, []flow.State{flow.Completed, flow.Aborted})
	if err != nil {
		return selection, err
	}
	cutoff := in.now.Add(-age)
	selection.Instances = retention.OldInstances(in.r, ended.list(""), cutoff)
	if filter == (api.InstanceFilter{Model: filter.Model}) {
		selection.Runs = retention.OldRuns(in.r, model.CanonicalID(filter.Model), cutoff)
	}
	if filter == (api.InstanceFilter{}) {
		selection.Letters = retention.OldLetters(in.r, cutoff, in.now)
	}
	return selection, nil
}

func (c *call) newPurge() retention.Purge {
	return retention.Purge{
		Engine: c.engine, Archive: c.archive, Progress: c.reached,
		Audit: func(change *engine.Change, outcome retention.Outcome) {
			detail := ""
			if outcome.Archive != "" {
				detail = "archived in " + filepath.Base(outcome.Archive)
			}
			c.audit(change, presentPurge(outcome).Summary(), detail)
		},
	}
}

func presentPurge(outcome retention.Outcome) api.PurgeResult {
	return api.PurgeResult{Purged: outcome.Instances, Runs: outcome.Runs, Emails: outcome.Emails, Archive: outcome.Archive, Reclaimed: outcome.Reclaimed}
}

// asSystem returns a call for what the service does of its own accord.
func (s *Service) asSystem(ctx context.Context, op *api.Spec) *call {
	return &call{
		Service: s, ctx: ctx, request: api.Request{Op: op}, work: s.engine.Unattended,
		user: &access.Identity{Name: access.WorkflowService, Admin: true}, by: flow.Person{User: access.WorkflowService},
	}
}

func (s *Service) purgeOnSchedule(ctx context.Context, olderThan time.Duration) error {
	_, err := s.asSystem(ctx, api.PurgeInstances.Spec).purgeInstances(api.PurgeRequest{OlderThan: text.FormatDuration(olderThan)})
	return err
}

func (s *Service) purgeForRun(ctx context.Context, ids []uint64) error {
	_, err := s.asSystem(ctx, api.PurgeInstances.Spec).newPurge().Remove(retention.Selection{Instances: ids})
	return err
}

// archive writes each instance on a line of a new file, as `instance show --json` would.
func (c *call) archive(ids []uint64) (path string, err error) {
	path = c.datedFile(ArchiveDir, "instances", "jsonl.gz")
	return path, c.keepFile(path, func(file io.Writer) error {
		compressed, err := gzip.NewWriterLevel(file, gzip.BestSpeed)
		if err != nil {
			return err
		}
		if err := c.DB.View(func(r storage.Reader) error { return c.over(r).writeInstances(compressed, ids) }); err != nil {
			return err
		}
		return compressed.Close()
	})
}

func (in *view) writeInstances(to io.Writer, ids []uint64) error {
	lines := json.NewEncoder(to)
	for done, id := range ids {
		if done%progressEvery == 0 {
			if err := in.reached("archiving", done, len(ids)); err != nil {
				return err
			}
		}
		instance := engine.Get(in.r, id)
		if instance == nil {
			continue
		}
		archived := in.presentInstance(instance)
		archived.History = presentHistory(in.versionOf(instance), engine.History(in.r, instance))
		if err := lines.Encode(archived); err != nil {
			return err
		}
	}
	return in.ctx.Err()
}

func (in *view) storeStatus() (api.StoreStatus, error) {
	usage, err := in.DB.Usage()
	state := retention.StateOf(in.r)
	status := api.StoreStatus{OnDisk: usage.OnDisk, InTables: usage.InTables, NextPurge: optionalTime(state.Next)}
	status.Free, _ = disk.Free(in.Workspace) // 0 if the workspace has gone, which is no reason to hide the rest
	if full := in.DB.Room(); full != nil {
		status.Problem = full.Error()
	}
	if last := state.Last; !last.Time.IsZero() {
		status.LastPurge = &api.PastPurge{Time: last.Time, PurgeResult: presentPurge(last), Problem: last.Problem}
	}
	return status, err
}
