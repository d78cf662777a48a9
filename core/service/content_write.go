package service

import (
	"cmp"
	"fmt"
	"mime"
	"path"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

func (c *call) editor() engine.Editor {
	return engine.Editor{User: c.user, Actor: c.by.Actor, Stamp: true}
}

// editNode makes one edit to the node that name resolves to, and shows the node afterwards.
func (c *call) editNode(name string, noWait bool, describe func(path string) (content.Edit, error)) (api.Node, error) {
	edited, err := write(c, func(change *engine.Change) (string, error) {
		path, err := c.over(change.Tx).resolve(name)
		if err != nil {
			return "", err
		}
		edit, err := describe(path)
		if err == nil {
			_, err = change.Edit(c.editor(), edit)
		}
		return cmp.Or(edit.To, path), err
	})
	if err != nil {
		return api.Node{}, err
	}
	warnings, err := c.settleEdit(noWait)
	if err != nil {
		return api.Node{}, err
	}
	node, err := read(c, func(in *view) (api.Node, error) { return in.getNode(api.NodeRequest{Path: edited}) })
	if fault.CodeOf(err) == fault.NotFound { // the edit stands all the same
		node, err = api.Node{Path: edited, Properties: data.Map{}, Children: []string{}}, nil
		warnings = append(warnings, edited+" was changed, and has since been moved or removed")
	}
	node.Warnings = warnings
	return node, err
}

func (c *call) setProperties(request api.SetRequest) (api.Node, error) {
	return c.editNode(request.Path, request.NoWait, func(path string) (content.Edit, error) {
		return content.SetFromJSON(path, request.Properties)
	})
}

func (c *call) moveNode(request api.MoveRequest) (api.Node, error) {
	var from string
	node, err := c.editNode(request.Path, request.NoWait, func(path string) (content.Edit, error) {
		from = path
		return content.Edit{Op: content.OpMove, Path: path, To: cmp.Or(request.To, path), Before: request.Before}, nil
	})
	if err != nil || from == "" || from == node.Path { // a repeated request is answered without the edit
		return node, err
	}
	return read(c, func(in *view) (api.Node, error) {
		if left := len(live.PublishedWithin(in.r, from)); left > 0 {
			node.Warnings = append(node.Warnings, fmt.Sprintf("%s still has %s published; each goes when it is next published or withdrawn",
				from, text.Count(left, "document")))
		}
		return node, nil
	})
}

func (c *call) addNode(request api.AddRequest) (api.Node, error) {
	target, err := content.CleanPath(request.Path)
	if err != nil {
		return api.Node{}, err
	}
	if err := c.user.Need(access.Write, target); err != nil { // before the upload is stored
		return api.Node{}, err
	}
	node, err := c.newNode(target, request)
	if err != nil {
		return api.Node{}, err
	}
	return c.editNode(target, request.NoWait, func(path string) (content.Edit, error) {
		return content.Edit{Op: content.OpAdd, Path: path, Node: node}, nil
	})
}

func (c *call) newNode(target string, request api.AddRequest) (*content.Node, error) {
	given, err := content.SetFromJSON(target, request.Properties)
	if err != nil {
		return nil, err
	}
	props, nodeType := given.Props, cmp.Or(request.Type, given.Props[content.PrimaryTypeProp].Text())
	delete(props, content.PrimaryTypeProp)
	for _, special := range []string{content.PageType, content.AssetType, content.FileType} {
		if nodeType != special && strings.EqualFold(nodeType, special) { // it would quietly make a plain node
			return nil, fault.Invalid.New("letter case matters in the type %q; did you mean %q?", nodeType, special)
		}
	}
	var file *content.Node
	if request.File {
		bytes, err := c.Blobs.Store(c.upload())
		if err != nil {
			return nil, err
		}
		file = content.NewFile("original", bytes, cmp.Or(mime.TypeByExtension(path.Ext(target)), "application/octet-stream"))
	}
	_, inner := content.Split(target)
	switch {
	case nodeType == content.AssetType, nodeType == "" && file != nil && inner == "" && content.Within(target, content.AssetRoot):
		return content.NewAsset(props, file), nil
	case file != nil && cmp.Or(nodeType, content.FileType) != content.FileType:
		return nil, fault.Invalid.New("a %s cannot hold a file; use %s or %s", nodeType, content.FileType, content.AssetType)
	case file != nil:
		file.Props = props
		return file, nil
	case nodeType == content.PageType:
		return content.NewPage(props), nil
	default:
		return &content.Node{Type: cmp.Or(nodeType, content.UnstructuredType), Props: props}, nil
	}
}

func (c *call) removeNode(request api.RemoveRequest) (api.Removal, error) {
	removal, err := writeUnless(request.DryRun, c, func(change *engine.Change) (removal api.Removal, err error) {
		if removal.Path, err = c.over(change.Tx).resolve(request.Path); err != nil {
			return removal, err
		}
		if c.user.Can(access.Write, removal.Path) {
			removal.Nodes, removal.Published = countNodes(change.Tx, removal.Path), len(live.PublishedWithin(change.Tx, removal.Path))
		}
		removal.Aborted, err = change.Edit(c.editor(), content.Edit{Op: content.OpRemove, Path: removal.Path})
		c.audit(change, removal.Path, text.Count(removal.Nodes, "node"))
		return removal, err
	})
	if err == nil {
		removal.Warnings, err = c.settleEdit(request.NoWait)
	}
	return removal, err
}

func countNodes(r storage.Reader, root string) (nodes int) {
	add := func(path string, node *content.Node) {
		for range node.Walk(path) {
			nodes++
		}
	}
	if node := repository.Node(r, root); node != nil {
		add(root, node)
	}
	for path, document := range repository.Descendants(r, root) {
		add(path, document.Root)
	}
	return nodes
}
