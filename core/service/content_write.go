package service

import (
	"cmp"
	"mime"
	"path"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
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
	return c.showEdited(edited, noWait)
}

// showEdited waits for what an edit has caused, and shows the node at a path.
func (c *call) showEdited(edited string, noWait bool) (api.Node, error) {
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
