package service

import (
	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) createRelease(request api.ReleaseMembers) (api.Release, error) {
	if len(c.user.Roots(access.Write)) == 0 {
		return api.Release{}, fault.Denied.New("beginning a release needs a write grant, and %s has none", c.user.Name)
	}
	return c.addMembers(request, func(change *engine.Change) (*release.Release, error) {
		return release.Create(change.Tx, request.Name, c.user.Name, change.Now)
	})
}

func (c *call) addToRelease(request api.ReleaseMembers) (api.Release, error) {
	if len(request.Paths) == 0 && request.Query == "" {
		return api.Release{}, fault.Invalid.New("name what is to be added, by paths or by a query")
	}
	return c.addMembers(request, func(change *engine.Change) (*release.Release, error) {
		return c.over(change.Tx).releaseFor(api.ActionEditRelease, request.Name)
	})
}

// addMembers finds the members beside the commit loop, since there may be very many.
func (c *call) addMembers(request api.ReleaseMembers, find func(*engine.Change) (*release.Release, error)) (api.Release, error) {
	members, err := read(c, func(in *view) ([]release.Member, error) { return in.chooseMembers(request) })
	if err != nil {
		return api.Release{}, err
	}
	return c.editRelease(request.Name, func(change *engine.Change) error {
		r, err := find(change)
		if err != nil {
			return err
		}
		if r.Origin.Override != "" && !c.user.Admin {
			return fault.Denied.New("the release %s has an administrator's override, so only an administrator can add to it", r.Name)
		}
		notices, err := r.Add(change.Tx, members, review.Person(c.by))
		change.TellOwners(notices)
		return err
	})
}

func (c *call) editRelease(name string, edit func(*engine.Change) error) (api.Release, error) {
	_, err := write(c, func(change *engine.Change) (api.None, error) { return api.None{}, edit(change) })
	if err == nil {
		err = c.engine.RefreshRelease(c.ctx, name)
	}
	if err != nil {
		return api.Release{}, err
	}
	return c.shownRelease(name)
}

// selectPaths returns the clean paths that a request names, and those that its query selects.
func (in *view) selectPaths(request api.ReleaseMembers) (paths []string, err error) {
	for _, name := range request.Paths {
		path, err := in.resolve(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	if request.Query == "" {
		return paths, nil
	}
	q, err := in.parseQuery(api.Query{Statement: request.Query})
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for path, err := range repository.Select(in.ctx, in.r, q, in.queryOptions(0)) {
		if err != nil {
			return nil, err
		}
		if document, _ := content.Split(path); !seen[document] {
			seen[document] = true
			paths = append(paths, document)
		}
	}
	if len(seen) == 0 {
		return nil, fault.NotFound.New("the query matches nothing that %s may read", in.user.Name)
	}
	return paths, nil
}

func (in *view) chooseMembers(request api.ReleaseMembers) (members []release.Member, err error) {
	paths, err := in.selectPaths(request)
	if err != nil {
		return nil, err
	}
	covered := map[string]bool{}
	for _, path := range paths {
		document, _ := content.Split(path)
		if err := in.user.Need(access.Write, document); err != nil {
			return nil, err
		}
		if covered[document] {
			continue
		}
		chosen, err := release.Choose(in.r, path, request.Tree, request.Withdraw)
		if err != nil {
			return nil, err
		}
		for _, member := range chosen {
			covered[member.Path] = true
		}
		members = append(members, chosen...)
	}
	return members, nil
}

func (c *call) removeFromRelease(request api.ReleaseMembers) (api.Release, error) {
	paths, err := read(c, func(in *view) ([]string, error) { return in.selectPaths(request) })
	if err != nil {
		return api.Release{}, err
	}
	return c.editRelease(request.Name, func(change *engine.Change) error {
		r, err := c.over(change.Tx).releaseFor(api.ActionEditRelease, request.Name)
		if err != nil {
			return err
		}
		return r.Remove(change.Tx, paths, request.Tree)
	})
}
