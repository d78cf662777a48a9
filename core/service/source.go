package service

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/source"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

const never = "never"

func (c *call) addSource(request api.AddSourceRequest) (api.Source, error) {
	added, err := c.parseSource(request)
	if err != nil {
		return api.Source{}, err
	}
	return write(c, func(change *engine.Change) (_ api.Source, err error) {
		in, s := c.over(change.Tx), *added
		if s.Models.Change, err = in.sourceModel(cmp.Or(request.Model, source.Reviewed.Change), false); err != nil {
			return api.Source{}, err
		}
		if s.Models.Deletion, err = in.sourceModel(cmp.Or(request.DeletionModel, source.Reviewed.Deletion), true); err != nil {
			return api.Source{}, err
		}
		if err := source.Add(change.Tx, &s, change.Now); err != nil {
			return api.Source{}, err
		}
		c.audit(change, s.To, s.Name+" from "+s.URL)
		return presentSource(&s), nil
	})
}

func (c *call) parseSource(request api.AddSourceRequest) (*source.Source, error) {
	address, err := git.ParseAddress(request.URL, "")
	switch {
	case err != nil:
		return nil, err
	case address.IsLocal() && !c.local:
		return nil, fault.Denied.New("a repository on the server's own disk can be added only on that machine")
	case address.IsLocal() && !filepath.IsAbs(address.String()):
		return nil, fault.Invalid.New("name a repository on this machine by its whole path, such as /srv/site.git")
	}
	s := &source.Source{
		Name: request.Name, URL: address.String(), Branch: request.Branch, Folder: strings.Trim(strings.TrimPrefix(request.Folder+"/", "./"), "/"),
		Every: source.DefaultEvery, AddedBy: c.user.Name,
	}
	if s.Branch != "" {
		if err := cmp.Or(git.CheckBranch(s.Branch), c.checkNotTarget(address, s.Branch)); err != nil {
			return nil, err
		}
	}
	if request.Every == never {
		s.Every = 0
	} else if request.Every != "" {
		if s.Every, err = text.ParseDuration(request.Every); err != nil || s.Every < time.Second {
			return nil, fault.Invalid.New("%.40q is no time between syncs; write a second or more, like 30s or 1h, or %s", request.Every, never)
		}
	}
	s.To, err = content.CleanPath(request.To)
	return s, err
}

// sourceModel returns the id of a model that a source can start. A later sync tells the two apart by whether they publish.
func (in *view) sourceModel(name string, forDeletions bool) (string, error) {
	version, err := in.findModel(name, 0)
	if err != nil {
		return "", err
	}
	switch effects := version.Effects(in.engine.Models.Children(in.r)); {
	case forDeletions && effects.Has(model.Publishes):
		return "", fault.Invalid.New("the model %s publishes, so it cannot be the one for deletions", version.ID)
	case !forDeletions && !effects.Has(model.Publishes):
		return "", fault.Invalid.New("the model %s publishes nothing, so it cannot be the one for changes", version.ID)
	}
	_, err = in.engine.Launchable(in.r, version.ID)
	return version.ID, err
}

// findSource hides a source from those who may not sync it.
func (in *view) findSource(name string) (*source.Source, error) {
	var names []string
	for _, s := range source.Sources.Scan(in.r, storage.Range{}) {
		if !in.user.Can(access.Write, s.To) {
			continue
		}
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return nil, fault.NotFound.New("there is no source %.80q%s", name, text.DidYouMean(name, names))
}

func (in *view) listSources(api.None) ([]api.Source, error) {
	listed := []api.Source{}
	for _, s := range source.Sources.Scan(in.r, storage.Range{}) {
		if in.user.Can(access.Write, s.To) {
			listed = append(listed, presentSource(s))
		}
	}
	return listed, nil
}

func presentSource(s *source.Source) api.Source {
	shown := api.Source{
		Name: s.Name, URL: s.URL, Branch: s.Branch, Folder: s.Folder, To: s.To, Every: never,
		Model: s.Models.Change, DeletionModel: s.Models.Deletion, HasHook: s.Hook != "",
		Commit: s.Commit, Subject: fmt.Sprintf("%.200s", s.Subject), Checked: optionalTime(s.Checked), Next: optionalTime(s.Next), Problem: s.Problem,
	}
	if s.Every > 0 {
		shown.Every = text.FormatDuration(s.Every)
	}
	return shown
}

func (c *call) removeSource(request api.SourceRequest) (api.Source, error) {
	removed, err := write(c, func(change *engine.Change) (api.Source, error) {
		s, err := c.over(change.Tx).findSource(request.Name)
		if err != nil {
			return api.Source{}, err
		}
		source.Sources.Delete(change.Tx, s.Name)
		c.audit(change, s.To, s.Name)
		return presentSource(s), nil
	})
	if err != nil {
		return removed, err
	}
	return removed, c.git.Forget(mirrorOf(removed.Name))
}

func (c *call) hookSource(request api.SourceRequest) (api.SourceHook, error) {
	var token string // kept out of the change's result, which write stores
	_, err := write(c, func(change *engine.Change) (api.None, error) {
		s, err := c.over(change.Tx).findSource(request.Name)
		if err == nil {
			token = source.NewHook(change.Tx, *s)
			c.audit(change, s.To, s.Name)
		}
		return api.None{}, err
	})
	if err == nil && c.repeated {
		err = fault.Conflict.New("this request has already made a webhook, whose token is not stored; make another")
	}
	if err != nil {
		return api.SourceHook{}, err
	}
	return api.SourceHook{Token: token, URL: c.Git.BaseURL + api.SourceHookPath + token}, nil
}

// notifySource keeps strangers out of the commit loop.
func (c *call) notifySource(notice api.SourceNotice) (api.None, error) {
	hooked, err := read(c, func(in *view) (*source.Source, error) { return source.Hooked(in.r, notice.Token), nil })
	if err != nil || hooked == nil {
		return api.None{}, cmp.Or(err, fault.NotFound.New("no source has this webhook"))
	}
	return api.None{}, c.DB.Update(c.ctx, func(tx *storage.Tx) error {
		source.Notify(tx, hooked.Name, c.Clock.Now())
		return nil
	})
}
