package service

import (
	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/transfer"
)

func (c *call) exportContent(request api.ExportRequest) (api.None, error) {
	var path string
	tree, err := read(c, func(in *view) (_ interchange.Content, err error) {
		var node *content.Node
		path, node, err = in.findNode(api.NodeRequest{Path: request.Path, Revision: request.Revision})
		if err != nil {
			return nil, err
		}
		if !c.user.Can(access.Read, path) { // a task shows its payload, but not the pages below
			return nil, fault.Denied.New("exporting needs a read grant, and %s has none on %s", c.user.Name, path)
		}
		if request.Revision != "" {
			return interchange.InMemory(path, node), nil
		}
		return transfer.List(c.DB, in.r, path), nil
	})
	switch {
	case err != nil:
	case request.Format == api.ExportJSON || request.Format == "":
		err = interchange.ExportJSON(c.ctx, c.request.Download, tree, path)
	case request.Format == api.ExportPackage:
		err = interchange.ExportPackage(c.ctx, c.request.Download, tree, path, c.Blobs)
	default:
		err = fault.Invalid.New("%.80q is not an export format; use %s or %s", request.Format, api.ExportJSON, api.ExportPackage)
	}
	return api.None{}, err
}
