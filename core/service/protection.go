package service

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) protect(request api.Protection) (api.Protection, error) {
	return write(c, func(change *engine.Change) (api.Protection, error) {
		path, err := content.CleanPath(request.Path)
		if err != nil {
			return api.Protection{}, err
		}
		if document, inner := content.Split(path); inner != "" {
			return api.Protection{}, fault.Invalid.New("%s is published whole, so protect that", document)
		}
		if len(request.Models) == 0 {
			return api.Protection{}, fault.Invalid.New("name at least one model that may publish %s", path)
		}
		var models []string
		for _, name := range request.Models {
			version, err := c.over(change.Tx).findModel(name, 0)
			if err != nil {
				return api.Protection{}, err
			}
			if !slices.Contains(models, version.ID) {
				models = append(models, version.ID)
			}
		}
		gate.Protect(change.Tx, gate.Protection{Path: path, Models: models})
		c.audit(change, path, strings.Join(models, ", "))
		return api.Protection{Path: path, Models: models}, nil
	})
}

func (c *call) unprotect(request api.UnprotectRequest) (api.None, error) {
	return write(c, func(change *engine.Change) (api.None, error) {
		path, err := content.CleanPath(request.Path)
		if err != nil {
			return api.None{}, err
		}
		c.audit(change, path, "")
		return api.None{}, gate.Unprotect(change.Tx, path)
	})
}

func (in *view) listProtections(api.None) ([]api.Protection, error) {
	shown := []api.Protection{}
	for _, protection := range gate.Protections(in.r) {
		above := func(root string) bool { return content.Within(root, protection.Path) }
		if in.user.Can(access.Read, protection.Path) || slices.ContainsFunc(in.user.Roots(access.Read), above) {
			shown = append(shown, api.Protection(protection))
		}
	}
	return shown, nil
}
