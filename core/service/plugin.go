package service

import (
	"context"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
)

func (c *call) installPlugin(request api.InstallPluginRequest) (api.Plugin, error) {
	return c.switchPlugin(func() (plugin.Status, error) { return c.Handlers.Install(c.ctx, c.request.Upload, request.File) })
}

func (c *call) rollbackPlugin(request api.PluginRequest) (api.Plugin, error) {
	return c.switchPlugin(func() (plugin.Status, error) { return c.Handlers.Rollback(request.Name) })
}

func (c *call) switchPlugin(act func() (plugin.Status, error)) (api.Plugin, error) {
	name, err := changePlugins(c, act, func(change *engine.Change, status plugin.Status) string {
		c.audit(change, status.Name, "version "+status.Version+", SHA-256 "+status.Checksum)
		return status.Name
	})
	if err != nil {
		return api.Plugin{}, err
	}
	return read(c, func(in *view) (api.Plugin, error) { return in.showPlugin(api.PluginRequest{Name: name}) })
}

func (c *call) removePlugin(request api.RemovePluginRequest) (api.PluginRemoval, error) {
	plan := func() (api.PluginRemoval, error) {
		return read(c, func(in *view) (api.PluginRemoval, error) { return in.planRemoval(request.Name) })
	}
	if request.DryRun {
		return plan()
	}
	return changePlugins(c, func() (api.PluginRemoval, error) {
		removal, err := plan()
		if err == nil {
			err = c.Handlers.Remove(request.Name)
		}
		return removal, err
	}, func(change *engine.Change, removal api.PluginRemoval) api.PluginRemoval {
		c.audit(change, removal.Name, "version "+removal.Version)
		return removal
	})
}

// changePlugins is write for what is kept beside the store: it acts, unless the request is a repeat,
// and then has that recorded.
func changePlugins[Done, Result any](c *call, act func() (Done, error), record func(*engine.Change, Done) Result) (result Result, err error) {
	var done Done
	repeat, err := read(c, func(in *view) (bool, error) { return in.isRepeat(), nil })
	if err == nil && !repeat {
		done, err = act()
	}
	if err != nil {
		return result, err
	}
	c.hub.announce(func(a announcement) {
		a.to(access.Administrators, api.TopicPlugins)
		a.to(access.Everyone, api.TopicModels) // which say what they miss
	})
	c.ctx = context.WithoutCancel(c.ctx) // it has happened, whether or not the caller still listens
	return write(c, func(change *engine.Change) (Result, error) {
		c.enlist(change.Tx)
		return record(change, done), nil
	})
}

func (in *view) planRemoval(name string) (api.PluginRemoval, error) {
	status, err := in.findPlugin(name)
	removal := api.PluginRemoval{Name: status.Name, Version: status.Version, Models: []string{}}
	notItsOwn := func(kind step.Kind, part string) bool {
		handler, found := in.Handlers.Lookup(kind, part)
		return !found || handler.Info().Plugin != name
	}
	for _, version := range in.startable() {
		if len(version.Missing(notItsOwn)) > 0 {
			removal.Models = append(removal.Models, version.ID)
		}
	}
	return removal, err
}
