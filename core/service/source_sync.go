package service

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/source"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/transfer"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

func (c *call) syncSource(request api.SyncSourceRequest) (api.SourceSync, error) {
	if request.Publish && !c.user.Admin {
		return api.SourceSync{}, fault.Denied.New("only administrators may publish a source's changes without a review")
	}
	find := func(in *view) (*source.Source, error) { return in.findSource(request.Name) }
	if _, err := read(c, find); err != nil {
		return api.SourceSync{}, err
	}
	release, err := c.takeTurn(request.Name)
	if err != nil {
		return api.SourceSync{}, err
	}
	defer release()
	followed, err := read(c, find) // as the sync before has left it
	if err != nil {
		return api.SourceSync{}, err
	}
	job := &syncJob{call: c, asked: request, source: followed}
	job.editor = engine.Editor{User: access.SourceIdentity(followed.Name, followed.To), Cause: history.Cause{Kind: history.Import}}
	result, failure := job.run()
	if c.ctx.Err() != nil || c.draining.Err() != nil && failure != nil { // it stays due
		return result, cmp.Or(failure, c.ctx.Err())
	}
	err = c.DB.Update(c.ctx, func(tx *storage.Tx) error {
		source.NoteSync(tx, followed, c.Clock.Now(), failure)
		return nil
	})
	started, unstarted := source.StartRequests(c.engine, c.work, followed.Name)
	if err := cmp.Or(failure, err, unstarted, c.settle(request.NoWait)); err != nil {
		return result, err
	}
	result.Started, result.Joined = len(started.Instances), started.Joined
	return read(c, func(in *view) (api.SourceSync, error) {
		result.Warnings = append(result.Warnings, in.warnOfTrouble(started.Instances)...)
		result.Failed, result.Undelivered = in.outcomeOf(started.Instances)
		return result, nil
	})
}

// takeTurn waits until no other sync of a source is under way, in this process or in another.
func (c *call) takeTurn(name string) (release func(), _ error) {
	stored, _ := c.syncing.LoadOrStore(name, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	ctx, stop := c.untilDrained()
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		stop()
		return nil, context.Cause(ctx)
	}
	lease, err := c.DB.Lease(ctx, access.SourceName(name))
	if err != nil {
		lease.Release = func() {}
	}
	release = func() {
		lease.Release()
		stop()
		<-turn
	}
	if err != nil {
		release()
	}
	return release, err
}

// syncJob is one sync, up to the commit of its content.
type syncJob struct {
	*call
	asked  api.SyncSourceRequest
	source *source.Source
	editor engine.Editor
}

func (j *syncJob) run() (_ api.SourceSync, err error) {
	address, err := git.ParseAddress(j.source.URL, "")
	if err != nil {
		return api.SourceSync{}, err
	}
	ctx, stop := j.untilDrained()
	defer stop()
	branch, err := j.git.Open(ctx, address, j.source.Branch, mirrorOf(j.source.Name))
	if err != nil {
		return api.SourceSync{}, err
	}
	defer func() { err = cmp.Or(err, branch.Close()) }()
	if err := cmp.Or(branch.MustExist(), j.checkNotTarget(address, branch.Name)); err != nil {
		return api.SourceSync{}, err
	}
	if !j.source.IsBehind(branch) {
		return write(j.call, func(*engine.Change) (api.SourceSync, error) { return emptySync(j.source.Name, j.source.Commit), nil })
	}
	users, err := read(j.call, func(in *view) (map[string]string, error) { return usersByEmail(in.r), nil })
	if err != nil {
		return api.SourceSync{}, err
	}
	update, err := source.Read(j.source, branch, users)
	if err == nil && len(update.Renames()) > 0 {
		err = j.move(update)
	}
	if err != nil {
		return api.SourceSync{}, err
	}
	return j.importFiles(update)
}

func (j *syncJob) listTree() (*transfer.Tree, error) {
	return read(j.call, func(in *view) (*transfer.Tree, error) { return transfer.List(j.DB, in.r, j.source.To), nil })
}

// move has a commit of its own, since a stage cannot move. So it first makes sure that the files can be imported.
func (j *syncJob) move(update *source.Update) error {
	tree, err := j.listTree()
	if err != nil {
		return err
	}
	if err := update.Rehearse(j.ctx, measuringBlobs{j.Blobs}, tree); err != nil {
		return err
	}
	return j.engine.Do(j.ctx, j.work, func(change *engine.Change) error { return update.Move(change, j.editor) })
}

func (j *syncJob) importFiles(update *source.Update) (api.SourceSync, error) {
	var imported *source.Import
	var mends []awaitedMend
	prepare := func(stage *repository.Stage) error {
		tree, err := j.listTree()
		if err == nil {
			mends, err = read(j.call, func(in *view) ([]awaitedMend, error) { return in.awaitedMends([]string{j.source.To}), nil })
		}
		if err == nil {
			target := &transfer.Target{Stage: stage, IsBusy: func(path string) bool { return isBusy(stage.Reader(), path) }}
			imported, err = update.Stage(j.ctx, j.Blobs, tree, target)
		}
		return err
	}
	return staged(j.call, bigChange{roots: []string{j.source.To}, editor: j.editor}, prepare, func(change *engine.Change) (api.SourceSync, error) {
		var publisher *flow.Person
		result := presentSync(imported)
		detail := result.Summary()
		if j.asked.Publish {
			publisher, detail = &j.by, detail+"; published without a review"
		}
		j.audit(change, j.source.To, detail)
		if err := imported.Commit(change, j.editor, publisher); err != nil {
			return result, err
		}
		_, err := j.resubmitMended(change, mends, imported.DecisionOn)
		return result, err
	})
}

func emptySync(name, commit string) api.SourceSync {
	none := []string{}
	return api.SourceSync{Name: name, Commit: commit, Added: none, Changed: none, Moved: []api.MovedFile{}, Removed: none, LeftOut: none, Warnings: none}
}

func presentSync(imported *source.Import) api.SourceSync {
	report, result := imported.Report, emptySync(imported.Source.Name, imported.Head.ID.String())
	renamed := map[string]bool{}
	for _, rename := range imported.Renames() {
		result.Moved, renamed[rename.From], renamed[rename.To] = append(result.Moved, api.MovedFile(rename)), true, true
	}
	others := func(files []string) []string {
		return orEmpty(slices.DeleteFunc(slices.Clone(files), func(file string) bool { return renamed[file] }))
	}
	result.Added, result.Changed, result.Removed = others(report.Added), others(report.Changed), others(report.Gone)
	result.LeftOut = orEmpty(slices.Concat(report.LeftOut, imported.Submodules))
	result.Warnings = orEmpty(slices.Concat(report.Warnings, warnOfOverwrites(report.Overwritten)))
	return result
}

// syncDue is the worker of scheduled syncs, and of those that a webhook has asked for. A failure stays with its source.
func (s *Service) syncDue(ctx context.Context, due []*source.Source) error {
	for _, followed := range due {
		request := api.SyncSourceRequest{Name: followed.Name, NoWait: true}
		user := access.SourceIdentity(followed.Name, followed.To)
		c := &call{
			Service: s, ctx: ctx, request: api.Request{Op: api.SyncSource.Spec, Params: &request},
			user: user, by: flow.Person{User: user.Name}, work: s.engine.Unattended,
		}
		_, err := c.syncSource(request)
		switch {
		case err == nil:
		case ctx.Err() != nil || fault.CodeOf(err) == fault.Unavailable || errors.Is(err, context.Canceled):
			return err
		case err.Error() != followed.Problem:
			s.Logger.Warn("a source could not be synced", "source", followed.Name, "error", err)
		}
	}
	return nil
}
