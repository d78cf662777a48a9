package service

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/interchange/aem"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/transfer"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
	"github.com/wftui/wftui/storage/disk"
)

// measuringBlobs names binaries without storing them, for a dry run.
type measuringBlobs struct{ interchange.Blobs }

func (measuringBlobs) Store(bytes io.Reader) (content.Binary, error) { return blob.Measure(bytes) }

func (c *call) importContent(request api.ImportRequest) (api.ImportResult, error) {
	if !c.user.Admin && len(c.user.Roots(access.Write)) == 0 {
		return api.ImportResult{}, fault.Denied.New("importing needs a write grant, and %s has none", c.user.Name)
	}
	file, err := c.Blobs.Spool()
	if err != nil {
		return api.ImportResult{}, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	size, err := io.CopyBuffer(struct{ io.Writer }{file}, disk.Guard(file.Name(), c.upload()), make([]byte, 256<<10))
	if err != nil {
		return api.ImportResult{}, err
	}
	options := interchange.Options{Name: request.Name, To: request.To, Blobs: c.Blobs, OmittedPrefix: api.OmittedFile}
	if request.DryRun {
		options.Blobs = measuringBlobs{c.Blobs}
	}
	upload, err := interchange.Open(file, size, options)
	if err != nil {
		return api.ImportResult{}, err
	}
	return c.importUpload(upload, request)
}

// importJob is one import, from its preparation beside the commit loop to its commit.
type importJob struct {
	*call
	upload  *interchange.Upload
	asked   api.ImportRequest
	editor  engine.Editor
	report  *interchange.Report
	models  *aem.Workflows
	removed []string // in the commit, since instances run on them
	mends   []awaitedMend
	// elsewhere is where the documents of a package may have been moved, outside its roots.
	elsewhere []string
}

// errFilesMissing gives up an import that must be repeated with more files.
var errFilesMissing = errors.New("the upload omits files that are needed")

func (c *call) importUpload(upload *interchange.Upload, request api.ImportRequest) (api.ImportResult, error) {
	j := &importJob{call: c, upload: upload, asked: request, editor: c.editor()}
	j.editor.Stamp, j.editor.NoLaunchers, j.editor.Cause = false, request.NoLaunchers, history.Cause{Kind: history.Import}
	roots, err := j.permittedRoots()
	if err != nil {
		return api.ImportResult{}, err
	}
	var result api.ImportResult
	if request.DryRun {
		if err = j.prepare(roots, nil); err == nil {
			result, err = rehearse(c, j.commit)
		}
	} else {
		result, err = staged(c, bigChange{roots: roots, editor: j.editor}, func(stage *repository.Stage) error { return j.prepare(roots, stage) }, j.commit)
	}
	if errors.Is(err, errFilesMissing) {
		return api.ImportResult{Missing: j.report.Missing}, nil
	} else if err != nil || request.DryRun {
		return result, err
	}
	warnings, err := c.settleEdit(request.NoWait)
	if result.Warnings = append(result.Warnings, warnings...); err != nil || request.NoWait || j.report == nil {
		return result, err
	}
	warnings, err = read(c, func(in *view) ([]string, error) { return in.warnOfStillPublished(j.report.Pruned), nil })
	result.Warnings = append(result.Warnings, warnings...)
	return result, err
}

// permittedRoots narrows the upload's roots to the caller's grants, so that nobody holds up the writers of
// what they may not change themselves. Each document is checked again as it is read.
func (j *importJob) permittedRoots() (roots []string, err error) {
	if j.asked.Prune && !j.upload.IsWhole {
		return nil, fault.Invalid.New("--prune needs a folder of Markdown or a package, and %s is neither", j.asked.Name)
	}
	if j.upload.Format == interchange.MarkdownSite { // before anything is read that tells what is there
		if err := j.user.Need(access.Write, j.upload.Path); err != nil {
			return nil, err
		}
	}
	wanted := j.upload.Roots()
	if j.upload.Format == interchange.FileVault {
		places, err := read(j.call, func(in *view) ([]string, error) {
			_, j.elsewhere = transfer.Departures(in.r, wanted)
			// A free one counts too, since what was deleted there may return.
			return slices.DeleteFunc(slices.Clone(j.elsewhere), func(path string) bool { return !repository.Exists(in.r, content.Parent(path)) }), nil
		})
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, rootsOver(places)...)
	}
	for _, root := range wanted {
		if j.user.Can(access.Write, root) {
			roots = append(roots, root)
			continue
		}
		for _, granted := range j.user.Roots(access.Write) {
			if content.Within(granted, root) {
				roots = append(roots, granted)
			}
		}
	}
	return roots, nil
}

// prepare reads the upload into a stage, or for a dry run into nothing.
func (j *importJob) prepare(roots []string, stage *repository.Stage) error {
	settings := interchange.Settings{
		Prune: j.asked.Prune, Overwrite: j.asked.Overwrite, ReplaceAssets: j.asked.ReplaceAssets,
		MayWrite: func(path string) error { return j.user.Need(access.Write, path) },
		Progress: func(done int) { _ = j.reached("importing", done, 0) }, // Import watches the context itself
	}
	target := &transfer.Target{Stage: stage, IsBusy: func(path string) bool { return isBusy(stage.Reader(), path) }}
	tree, err := read(j.call, func(in *view) (*transfer.Tree, error) {
		target.UserByEmail = usersByEmail(in.r)
		if j.upload.Format == interchange.FileVault {
			settings.Moves, _ = transfer.Departures(in.r, j.upload.Roots())
		}
		if stage != nil && !j.asked.NoLaunchers {
			j.mends = in.awaitedMends(roots)
		}
		return transfer.List(j.DB, in.r, slices.Concat(roots, j.elsewhere)...), nil
	})
	if err != nil {
		return err
	}
	if stage == nil {
		j.report, err = j.upload.Import(j.ctx, tree, transfer.Rehearsal{}, settings)
	} else {
		j.report, err = j.upload.Import(j.ctx, tree, target, settings)
		j.removed = target.Busy
	}
	switch {
	case err != nil:
		return err
	case len(j.report.Missing) > 0:
		return errFilesMissing
	case j.report.PrunesMost != "" && !j.asked.PruneMost && !j.asked.DryRun:
		return fault.Conflict.New("this would %s; check the source and --to, or pass --yes to confirm", j.report.PrunesMost)
	}
	j.models, err = j.workflowsOf(j.report.Workflows)
	return err
}

// usersByEmail has "" for an address that several users share, since it does not tell which of them wrote.
func usersByEmail(r storage.Reader) map[string]string {
	users := map[string]string{}
	for _, principal := range access.All(r, "") {
		if principal.Kind != access.User || principal.Email == "" {
			continue
		}
		address := strings.ToLower(principal.Email)
		if _, shared := users[address]; shared {
			users[address] = ""
		} else {
			users[address] = principal.Name
		}
	}
	return users
}

// isBusy reports whether deleting a path concerns an instance or an approved release.
func isBusy(r storage.Reader, path string) bool {
	for _, instance := range engine.OnPayload(r, path, "") {
		if instance.Live() {
			return true
		}
	}
	return len(release.StakesIn(r, path)) > 0
}

func (j *importJob) commit(change *engine.Change) (api.ImportResult, error) {
	result, err := j.importWorkflows(change, j.models, j.asked, j.present())
	if err != nil {
		return result, err
	}
	for _, path := range j.removed {
		if _, err := change.Edit(j.editor, content.Edit{Op: content.OpRemove, Path: path}); err != nil {
			return result, err
		}
	}
	decide := func(string) engine.Decision {
		return engine.Decision{By: j.by, Admin: j.user.Admin, Comment: "Resubmitted by importing the mended file"}
	}
	if result.Resubmitted, err = j.resubmitMended(change, j.mends, decide); err != nil {
		return result, err
	}
	if summary := j.summary(); summary != "" {
		j.audit(change, result.Path, summary)
	}
	return result, nil
}
