package service

import (
	"cmp"
	"fmt"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

// smallSubtree is how many documents a move or a removal may look through inside the commit loop.
const smallSubtree = 64

// subtreeEdit is a move or a removal of the node that name resolves to.
type subtreeEdit struct {
	name     string
	describe func(path string) content.Edit

	forRelease bool
}

// editSubtree has commit make a move or a removal. A big one is surveyed beside the commit loop first,
// while writers to its subtree wait.
func editSubtree[Result any](c *call, e subtreeEdit, commit func(*engine.Change, engine.Editor, content.Edit) (Result, error)) (result Result, err error) {
	editor := c.editor()
	editor.ForRelease = e.forRelease
	big, err := read(c, func(in *view) (*content.Edit, error) { return in.bigEdit(e), nil })
	if err != nil {
		return result, err
	}
	if big == nil {
		return write(c, func(change *engine.Change) (none Result, err error) {
			path, err := c.over(change.Tx).resolve(e.name)
			if err != nil {
				return none, err
			}
			return commit(change, editor, e.describe(path))
		})
	}
	return staged(c, bigChange{roots: []string{big.Path, cmp.Or(big.To, big.Path)}, editor: editor},
		func(stage *repository.Stage) error {
			extent, err := stage.Expect(*big)
			editor.Surveyed = &extent
			return err
		},
		func(change *engine.Change) (Result, error) { return commit(change, editor, *big) })
}

// bigEdit returns the edit with clean paths if it takes many documents along. For one that is going to be
// refused it returns nil too, and leaves the refusal to the commit.
func (in *view) bigEdit(e subtreeEdit) *content.Edit {
	path, err := in.resolve(e.name)
	if err != nil || path == "/" || !in.user.Can(access.Write, path) {
		return nil
	}
	edit := e.describe(path)
	if edit.Op == content.OpMove {
		edit.To, err = content.CleanPath(edit.To)
		if _, inner := content.Split(edit.To); err != nil || inner != "" || content.Within(edit.To, path) || !in.user.Can(access.Write, edit.To) {
			return nil
		}
	}
	documents := 0
	for range repository.Below(in.r, path) {
		documents++
		if documents > smallSubtree {
			return &edit
		}
	}
	return nil
}

func (c *call) moveNode(request api.MoveRequest) (api.Node, error) {
	var from string
	move := subtreeEdit{name: request.Path, forRelease: request.ForRelease, describe: func(path string) content.Edit {
		return content.Edit{Op: content.OpMove, Path: path, To: cmp.Or(request.To, path), Before: request.Before}
	}}
	to, err := editSubtree(c, move, func(change *engine.Change, editor engine.Editor, edit content.Edit) (string, error) {
		from = edit.Path
		_, err := change.Edit(editor, edit)
		return edit.To, err
	})
	if err != nil {
		return api.Node{}, err
	}
	node, err := c.showEdited(to, request.NoWait)
	if err != nil || from == "" || from == node.Path { // a repeated request is answered without the edit
		return node, err
	}
	return read(c, func(in *view) (api.Node, error) {
		if left := len(live.PublishedWithin(in.r, from)); left > 0 {
			node.Warnings = append(node.Warnings, fmt.Sprintf("%s still has %s published; each goes when it is next published or withdrawn",
				from, text.Count(left, "document")))
			node.Warnings = append(node.Warnings, in.warnOfUsers(from)...)
			if len(live.UsersWithin(in.r, from)) > 0 {
				node.Warnings = append(node.Warnings, fmt.Sprintf("`wftui content relink %s %s` rewrites their references, as one release", from, node.Path))
			}
		}
		return node, nil
	})
}

func (c *call) removeNode(request api.RemoveRequest) (removal api.Removal, err error) {
	remove := subtreeEdit{name: request.Path, describe: func(path string) content.Edit { return content.Edit{Op: content.OpRemove, Path: path} }}
	if request.DryRun {
		removal, err = c.rehearseRemoval(remove)
	} else {
		removal, err = editSubtree(c, remove, c.remove)
	}
	if err != nil {
		return removal, err
	}
	if removal.Warnings, err = c.settleEdit(request.NoWait); err != nil {
		return removal, err
	}
	return read(c, func(in *view) (api.Removal, error) {
		if removal.Published = len(live.PublishedWithin(in.r, removal.Path)); removal.Published > 0 {
			removal.Warnings = append(removal.Warnings, in.warnOfUsers(removal.Path)...)
		}
		return removal, nil
	})
}

func (c *call) rehearseRemoval(e subtreeEdit) (api.Removal, error) {
	var edit content.Edit
	extent, err := read(c, func(in *view) (extent repository.Extent, err error) {
		path, err := in.resolve(e.name)
		edit = e.describe(path)
		if err == nil && in.user.Can(access.Write, path) {
			extent = repository.Survey(in.r, path)
		}
		return extent, err
	})
	if err != nil {
		return api.Removal{}, err
	}
	editor := c.editor()
	editor.Surveyed = &extent
	return rehearse(c, func(change *engine.Change) (api.Removal, error) { return c.remove(change, editor, edit) })
}

func (c *call) remove(change *engine.Change, editor engine.Editor, edit content.Edit) (removal api.Removal, err error) {
	removal.Path = edit.Path
	if editor.Surveyed != nil {
		removal.Nodes = editor.Surveyed.Nodes
	} else if c.user.Can(access.Write, edit.Path) {
		removal.Nodes = repository.Survey(change.Tx, edit.Path).Nodes
	}
	removal.Aborted, err = change.Edit(editor, edit)
	c.audit(change, removal.Path, text.Count(removal.Nodes, "node"))
	return removal, err
}
