package service

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) protect(request api.Protection) (api.Protected, error) {
	return write(c, func(change *engine.Change) (api.Protected, error) {
		var models []string
		for _, name := range request.Models {
			version, err := c.over(change.Tx).findModel(name, 0)
			if err != nil {
				return api.Protected{}, err
			}
			models = append(models, version.ID)
		}
		protection, err := gate.NewProtection(request.Path, models)
		if err != nil {
			return api.Protected{}, err
		}
		gate.Protect(change.Tx, protection)
		c.audit(change, protection.Path, strings.Join(protection.Models, ", "))
		saved := api.Protected{Protection: api.Protection(protection)}
		// A subtree may be protected before it is made, but a mistyped path would leave the real one open.
		if !repository.Exists(change.Tx, protection.Path) {
			saved.Warnings = []string{"there is nothing at " + protection.Path + " yet; check the path"}
		}
		return saved, nil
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
