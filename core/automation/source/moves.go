package source

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// Renames lists the files that have other names now.
func (u *Update) Renames() []git.Rename { return u.news.Renames }

// move takes a document to the path that its file's new name stands for.
type move struct {
	document uint64
	to       string
}

// Move moves the documents of renamed files, so that they keep their history and their open reviews.
// It comes before the import, and can be repeated. A document that cannot move is left to the import,
// which removes it and adds another.
func (u *Update) Move(c *engine.Change, editor engine.Editor) error {
	if err := u.Check(c.Tx); err != nil {
		return err
	}
	for _, m := range u.moves(c.Tx) {
		from := repository.PathOf(c.Tx, m.document) // which its parent's move may have changed
		if content.Within(m.to, from) || repository.Exists(c.Tx, m.to) || isBelowAsset(c.Tx, m.to) {
			continue
		}
		if err := makeFolders(c, editor, content.Parent(m.to)); err != nil {
			return err
		}
		if _, err := c.Edit(editor, content.Edit{Op: content.OpMove, Path: from, To: m.to}); err != nil {
			return err
		}
	}
	return nil
}

// moves puts parents first.
func (u *Update) moves(r storage.Reader) (moves []move) {
	folders := map[string]bool{} // of the head
	for _, file := range u.files {
		for folder := path.Dir(file.Name); folder != "." && !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	byTarget := map[string]move{}
	for _, rename := range u.news.Renames {
		from, to := content.Join(u.Source.To, rename.From), content.Join(u.Source.To, rename.To)
		if repository.Stat(r, from) == nil || fileAt(r, from) != from { // it is no asset
			if !content.IsMarkdownFile(to) || fileAt(r, content.PageOfFile(from)) != from {
				continue
			}
			from, to = content.PageOfFile(from), content.PageOfFile(to)
		}
		clean, err := content.CleanPath(to)
		_, inner := content.Split(to)
		// A page takes along all that is below it, which is wrong if files stay in its folder.
		leavesFiles := from == u.Source.To || folders[strings.TrimPrefix(from, content.Below(u.Source.To))]
		if err == nil && clean == to && inner == "" && !leavesFiles {
			byTarget[to] = move{document: repository.Stat(r, from).Number(), to: to}
		}
	}
	return slices.SortedFunc(maps.Values(byTarget), func(a, b move) int { return cmp.Compare(a.to, b.to) })
}

// fileAt returns the file that the document at a path stands for, or "".
func fileAt(r storage.Reader, path string) (file string) {
	if node := repository.Node(r, path); node != nil {
		file, _ = node.SiteFile(path)
	}
	return file
}

func isBelowAsset(r storage.Reader, path string) bool {
	for ; path != "/"; path = content.Parent(path) {
		if info := repository.Stat(r, path); info != nil && info.Type == content.AssetType {
			return true
		}
	}
	return false
}

// makeFolders makes a site's own kind of folder, where a move would make plain ones.
func makeFolders(c *engine.Change, editor engine.Editor, path string) error {
	if repository.Exists(c.Tx, path) {
		return nil
	}
	if err := makeFolders(c, editor, content.Parent(path)); err != nil {
		return err
	}
	_, err := c.Edit(editor, content.Edit{Op: content.OpAdd, Path: path, Node: interchange.SiteFolder(path)})
	return err
}
