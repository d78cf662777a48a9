package source

import (
	"context"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/transfer"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Import is an update that has been staged.
type Import struct {
	*Update
	Report *interchange.Report

	target   *transfer.Target
	requests []request
}

// The source's branch decides what is in its subtree, and the caller has confined the sync to that.
var settings = interchange.Settings{Prune: true, MayWrite: func(string) error { return nil }}

// Rehearse fails if the import would.
func (u *Update) Rehearse(ctx context.Context, blobs interchange.Blobs, tree *transfer.Tree) error {
	upload, err := u.Upload(blobs)
	if err == nil {
		_, err = upload.Import(ctx, tree, transfer.Rehearsal{}, settings)
	}
	return err
}

// Stage imports the head's files over a tree, and works out what is to be reviewed.
func (u *Update) Stage(ctx context.Context, blobs interchange.Blobs, tree *transfer.Tree, target *transfer.Target) (*Import, error) {
	upload, err := u.Upload(blobs)
	if err != nil {
		return nil, err
	}
	written := &creditor{Target: target, update: u}
	report, err := upload.Import(ctx, tree, written, settings)
	if err != nil {
		return nil, err
	}
	i := &Import{Update: u, Report: report, target: target}
	i.askForChanges(tree, written.files)
	i.askForDeletions(tree)
	return i, target.Stage.Reader().Err()
}

// creditor is an interchange.Target that names each file's authors, and lists the files.
type creditor struct {
	*transfer.Target
	update *Update
	files  []writtenFile
}

type writtenFile struct{ path, name string }

func (c *creditor) Put(write interchange.Write) error {
	if write.File != "" {
		c.files = append(c.files, writtenFile{path: write.Path, name: write.File})
		if authors := c.update.authorsOf(write.File); len(authors) > 0 {
			write.Author, write.CoAuthors = authors[0], authors[1:]
		}
	}
	return c.Target.Put(write)
}

// askForChanges gives each file a request, but a new asset goes with the page that it is a part of, if that has one.
func (i *Import) askForChanges(tree *transfer.Tree, files []writtenFile) {
	r, hasRequest, isRenamed := i.target.Stage.Reader(), map[string]bool{}, map[string]bool{}
	for _, rename := range i.news.Renames {
		isRenamed[rename.To] = true
	}
	for _, file := range files { // parents first
		isNew := tree.Document(file.path) == 0 || isRenamed[file.name]
		if !isNew || !hasRequest[pageAround(r, file.path)] {
			hasRequest[file.path] = true
			i.requests = append(i.requests, i.requestFor(file.name, request{Path: file.path}))
		}
	}
}

// askForDeletions lists where something may be live that the branch has lost. Each is checked when its turn comes.
func (i *Import) askForDeletions(tree *transfer.Tree) {
	r := i.target.Stage.Reader()
	ask := func(path, file string) {
		if live.Publications.Get(r, path) != nil {
			name := strings.TrimPrefix(file, content.Below(i.Source.To))
			i.requests = append(i.requests, i.requestFor(name, request{Path: path, IsDeletion: true}))
		}
	}
	for _, path := range slices.Backward(i.Report.Pruned) { // parents first
		file, _ := tree.Node(path).SiteFile(path)
		ask(path, file)
		if address := live.AddressOf(r, tree.Document(path)); address != path {
			ask(address, file)
		}
	}
	// Removing or moving a folder ends the reviews of earlier deletions in it, or leads them astray.
	disturbed := slices.Clone(i.target.Busy)
	for _, rename := range i.news.Renames {
		if page := content.PageOfFile(content.Join(i.Source.To, rename.From)); content.IsMarkdownFile(rename.From) && page != i.Source.To {
			disturbed = append(disturbed, page)
		}
	}
	for _, root := range disturbed {
		for _, path := range live.PublishedWithin(r, root) {
			ask(path, "")
		}
	}
}

// Commit goes into the commit that shows the stage. It queues the requests, which StartRequests then starts.
// With a publisher, they are that person's own, and have no review.
func (i *Import) Commit(c *engine.Change, editor engine.Editor, publisher *flow.Person) error {
	if err := i.Check(c.Tx); err != nil {
		return err
	}
	for _, path := range i.target.Busy {
		if _, err := c.Edit(editor, content.Edit{Op: content.OpRemove, Path: path}); err != nil {
			return err
		}
	}
	s := *Sources.Get(c.Tx, i.Source.Name)
	s.Branch, s.Commit, s.Subject = i.branch.Name, i.Head.ID.String(), i.Head.Subject
	Sources.Put(c.Tx, &s)
	queueRequests(c, &s, i.requests, publisher)
	return nil
}

// DecisionOn returns who sends a refused page back to review by having changed it, and with what words.
func (i *Import) DecisionOn(payload string) engine.Decision {
	asked := i.requestFor("", request{})
	if n := slices.IndexFunc(i.requests, func(r request) bool { return r.Path == payload }); n >= 0 {
		asked = i.requests[n]
	}
	return engine.Decision{By: asked.By, Comment: asked.Comment}
}

// IsBehind reports whether a branch has a commit that the source has not.
func (s *Source) IsBehind(branch *git.Branch) bool { return branch.Head != git.ParseID(s.Commit) }

// pageAround returns the page that a document is a part of, or "" if it is a page itself.
func pageAround(r storage.Reader, path string) string {
	for at := path; at != "/"; at = content.Parent(at) {
		if info := repository.Stat(r, at); info != nil && info.IsPage() {
			if at == path {
				break
			}
			return at
		}
	}
	return ""
}
