package simulation

import "github.com/wftui/wftui/core/api"

// protect keeps a subtree for a model that publishes and one that withdraws. The subtrees do not overlap.
func (s *sim) protect(c *choices) error {
	root := c.oneOf(siteRoot+"/a", siteRoot+"/b/x", assetRoot)
	models := []string{c.oneOf("sign-off", "review", "nested", "embargo"), c.oneOf("retire", "withdraw-later")}
	err := send(s, admin, api.Protect, api.Protection{Path: root, Models: models})
	if err == nil {
		s.protected[root] = models
	}
	return err
}

func (s *sim) unprotect(c *choices) error {
	root := c.oneOf(sortedKeys(s.protected)...)
	s.w.Must(send(s, admin, api.Unprotect, api.UnprotectRequest{Path: root}))
	delete(s.protected, root)
	return nil
}

// dropCarriedProtections keeps the subtrees from overlapping after an administrator's restore has moved one.
func (s *sim) dropCarriedProtections() {
	if len(s.protected) == 0 {
		return
	}
	for _, protection := range ask(s, api.ListProtections, api.None{}) {
		if s.protected[protection.Path] == nil {
			ask(s, api.Unprotect, api.UnprotectRequest{Path: protection.Path})
		}
	}
}
