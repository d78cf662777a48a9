package service

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage/blob"
	"github.com/wftui/wftui/storage/disk"
)

// MaxUploadBytes bounds one upload.
const MaxUploadBytes = 16 << 30

// upload returns the bytes that came with the request.
func (c *call) upload() io.Reader {
	all := c.unlimitedUpload()
	return io.MultiReader(io.LimitReader(all, MaxUploadBytes), refuseMore{all})
}

func (c *call) unlimitedUpload() io.Reader {
	if c.request.Upload == nil {
		return strings.NewReader("")
	}
	return c.request.Upload
}

type refuseMore struct{ rest io.Reader }

func (r refuseMore) Read(p []byte) (int, error) {
	if n, err := r.rest.Read(p); n == 0 {
		return 0, err
	}
	return 0, fault.Invalid.New("the upload is larger than %d GiB", MaxUploadBytes>>30)
}

// measuringBlobs names binaries without storing them, for a dry run.
type measuringBlobs struct{ interchange.Blobs }

func (measuringBlobs) Store(bytes io.Reader) (content.Binary, error) { return blob.Measure(bytes) }

func (c *call) importContent(request api.ImportRequest) (api.ImportResult, error) {
	if !c.user.Admin && len(c.user.Roots(access.Write)) == 0 {
		return api.ImportResult{}, fault.Denied.New("importing needs a write grant, and %s has none", c.user.Name)
	}
	read, err := c.readPackage(request)
	if err != nil {
		return api.ImportResult{}, err
	}
	if request.Prune && (read.Site == nil || !read.Site.Whole) {
		return api.ImportResult{}, fault.Invalid.New("--prune needs a folder of Markdown, and %s is not one", request.Name)
	}
	if read.Site != nil {
		return c.importSite(request, read)
	}
	workflows, err := c.workflowsOf(read)
	if err != nil {
		return api.ImportResult{}, err
	}
	// Only the part that holds content needs a grant, and not the folders above it.
	path, root := read.Top()
	if err := c.user.Need(access.Write, path); err != nil { // before a refusal could tell what is there
		return api.ImportResult{}, err
	}
	result, err := writeUnless(request.DryRun, c, func(change *engine.Change) (api.ImportResult, error) {
		result, err := c.importWorkflows(change, workflows, request, api.ImportResult{Path: path, Warnings: orEmpty(read.Warnings)})
		if err != nil {
			return result, err
		}
		plan, err := read.Plan(storedTree{change.Tx}, request.ReplaceAssets)
		if err != nil {
			return result, err
		}
		result.Kept = plan.Kept
		countImport(&result, root)
		c.audit(change, path, fmt.Sprintf("%s from %s", text.Count(result.Nodes, "node"), request.Name))
		if len(read.Originals) > 0 {
			result.Path, result.Files = read.Path, presentFiles(plan)
		}
		return result, c.applyImport(change, request, plan)
	})
	if err != nil {
		return result, err
	}
	warnings, err := c.settleEdit(request.NoWait)
	result.Warnings = append(result.Warnings, warnings...)
	return result, err
}

func (c *call) applyImport(change *engine.Change, request api.ImportRequest, plan *interchange.Plan) error {
	editor := c.editor()
	editor.Stamp, editor.NoLaunchers = false, true
	for _, edit := range plan.Before {
		if _, err := change.Edit(editor, edit); err != nil {
			return err
		}
	}
	editor.NoLaunchers = request.NoLaunchers
	for _, edit := range plan.Edits {
		if _, err := change.Edit(editor, edit); err != nil {
			return err
		}
	}
	return nil
}

func presentFiles(plan *interchange.Plan) *api.ImportedFiles {
	return &api.ImportedFiles{Added: orEmpty(plan.Added), Changed: orEmpty(plan.Changed), Gone: orEmpty(plan.Gone), Removed: []string{}, Unchanged: plan.Unchanged}
}

func (c *call) readPackage(request api.ImportRequest) (*interchange.Package, error) {
	file, err := c.Blobs.Spool()
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	size, err := io.Copy(file, disk.Guard(file.Name(), c.upload()))
	if err != nil {
		return nil, err
	}
	options := interchange.Options{Name: request.Name, To: request.To, Blobs: c.Blobs}
	if request.DryRun {
		options.Blobs = measuringBlobs{c.Blobs}
	}
	return interchange.Read(file, size, options)
}

// countImport counts root, which is at result.Path, without the assets that were kept.
func countImport(result *api.ImportResult, root *content.Node) {
	kept, skipped := map[string]bool{}, ""
	for _, path := range result.Kept {
		kept[path] = true
	}
	for path, node := range root.Walk(result.Path) {
		if kept[path] {
			skipped = path
		}
		switch {
		case node.Type == "" || skipped != "" && content.Within(path, skipped):
			continue
		case node.Type == content.PageType:
			result.Pages++
		case node.Type == content.AssetType:
			result.Assets++
		}
		result.Nodes++
	}
}

func (c *call) exportContent(request api.ExportRequest) (api.None, error) {
	var path string
	tree, err := read(c, func(in *view) (_ *content.Node, err error) {
		if path, _, err = in.findNode(api.NodeRequest{Path: request.Path}); err != nil {
			return nil, err
		}
		if !c.user.Can(access.Read, path) { // a task shows its payload, but not the pages below
			return nil, fault.Denied.New("exporting needs a read grant, and %s has none on %s", c.user.Name, path)
		}
		return repository.Tree(in.r, path), nil
	})
	switch {
	case err != nil:
	case request.Format == api.ExportJSON || request.Format == "":
		err = interchange.WriteJSON(c.request.Download, tree)
	case request.Format == api.ExportPackage:
		err = interchange.WritePackage(c.request.Download, path, tree, c.Blobs)
	default:
		err = fault.Invalid.New("%.80q is not an export format; use %s or %s", request.Format, api.ExportJSON, api.ExportPackage)
	}
	return api.None{}, err
}
