package service

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
)

// resolve turns a path or a node id into a clean path. The node need not exist.
func (in *view) resolve(name string) (string, error) {
	if strings.HasPrefix(name, "/") {
		return content.CleanPath(name)
	}
	if uuid.Validate(name) != nil {
		return "", fault.Invalid.New("%.200q is neither a path, which starts with a slash, nor a node id", name)
	}
	switch paths := slices.DeleteFunc(repository.Locate(in.r, name), func(path string) bool { return !in.reads(path) }); len(paths) {
	case 0:
		return "", fault.NotFound.New("there is no node with the id %s", name)
	case 1:
		return paths[0], nil
	default:
		return "", fault.Conflict.New("several nodes were imported with the id %s; name one by its path: %s", name, strings.Join(paths, ", "))
	}
}

// findNode reports a node that the caller may not read as absent.
func (in *view) findNode(request api.NodeRequest) (path string, node *content.Node, err error) {
	if path, err = in.resolve(request.Path); err != nil {
		return "", nil, err
	}
	if !in.reads(path) {
		return "", nil, repository.NotFound(path)
	}
	switch {
	case request.Revision != "" && request.Published:
		return "", nil, fault.Invalid.New("ask for either a revision or what is published")
	case request.Revision != "":
		if node, err = in.keptOrPublishedNode(path, request.Revision); err != nil {
			return "", nil, err
		}
	case request.Published:
		if node = live.PublishedTree(in.r, path); node == nil {
			return "", nil, fault.NotFound.New("%s is not published", path)
		}
	default:
		node = repository.Node(in.r, path)
	}
	if node == nil {
		return "", nil, repository.NotFound(path)
	}
	return path, node, nil
}

func (in *view) getNode(request api.NodeRequest) (api.Node, error) {
	path, node, err := in.findNode(request)
	if err != nil {
		return api.Node{}, err
	}
	shown := api.Node{
		Path: path, ID: uuid.UUID(node.ID).String(), Type: node.Type,
		Properties: node.Props.JSON(), Types: map[string]string{}, Children: []string{},
	}
	for name, value := range node.Props {
		if value.Type != content.TypeString {
			shown.Types[name] = value.Type.String()
		}
	}
	document, _ := content.Split(path)
	shown.PublishedRevision = live.PublishedRevision(in.r, document)
	if request.Published || request.Revision != "" {
		for _, child := range node.Children {
			shown.Children = append(shown.Children, child.Name)
		}
		shown.Revision = cmp.Or(request.Revision, shown.PublishedRevision)
		return shown, nil
	}
	for _, child := range in.children(path, "") {
		if shown.MoreChildren = len(shown.Children) == api.MaxPageSize; shown.MoreChildren {
			break
		}
		shown.Children = append(shown.Children, content.Name(child))
	}
	if shown.MoreChildren && node.Child(content.ContentName) != nil && !slices.Contains(shown.Children, content.ContentName) {
		shown.Children = append(shown.Children, content.ContentName)
	}
	// A folder's revision would cost reading all that is in it.
	if d := repository.Get(in.r, document); !d.HasParts || d.Root.Type == content.PageType || d.Root.Type == content.AssetType {
		if payload, err := repository.LoadPayload(in.r, path); err == nil {
			shown.Revision = payload.Revision
		}
	}
	return shown, nil
}

// children visits the paths of the children that the caller may read, or must pass to reach what they may.
func (in *view) children(parent, after string) iter.Seq2[string, string] {
	return func(yield func(position, path string) bool) {
		from, _ := strconv.ParseUint(after, 10, 64) // anything else starts from the top
		for child := range repository.Children(in.r, parent, from) {
			path := content.Join(parent, child.Name)
			if (in.user.LeadsTo(path) || in.reads(path)) && !yield(strconv.FormatUint(child.Position+1, 10), path) {
				return
			}
		}
	}
}

func (in *view) listChildren(request api.ListChildrenRequest) (api.Page[api.Entry], error) {
	parent, err := in.resolve(request.Path)
	if err != nil {
		return api.Page[api.Entry]{}, err
	}
	if parent != "/" && !in.user.LeadsTo(parent) && !in.reads(parent) || !repository.Exists(in.r, parent) {
		return api.Page[api.Entry]{}, repository.NotFound(parent)
	}
	list := func(after string) iter.Seq2[string, string] { return in.children(parent, after) }
	return pageOf(request.Paging, list, nil, in.presentEntry)
}

func (in *view) presentEntry(path string) api.Entry {
	entry := api.Entry{Name: content.Name(path), Path: path}
	if node := repository.Node(in.r, path); node != nil && in.reads(path) {
		document, _ := content.Split(path)
		entry.Type, entry.Title, entry.Published = node.Type, node.Title(), live.Publications.Get(in.r, document) != nil
	}
	return entry
}

func (c *call) readFile(request api.NodeRequest) (api.None, error) {
	binary, err := read(c, func(in *view) (content.Binary, error) {
		path, node, err := in.findNode(request)
		if err != nil {
			return content.Binary{}, err
		}
		binary, _, isFile := node.File()
		if !isFile {
			return binary, fault.Invalid.New("%s is a %s without a binary", path, node.Type)
		}
		return binary, nil
	})
	if err != nil {
		return api.None{}, err
	}
	bytes, err := c.Blobs.Open(binary)
	if err != nil {
		return api.None{}, err
	}
	defer bytes.Close()
	_, err = io.Copy(c.request.Download, bytes)
	return api.None{}, err
}
