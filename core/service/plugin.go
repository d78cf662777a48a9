package service

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
)

// clusterPatience is how long an install waits for the other servers. It measures processes, and so runs on real time.
const clusterPatience = 20 * time.Second

func (c *call) installPlugin(request api.InstallPluginRequest) (api.Plugin, error) {
	reach := cluster.Everywhere
	if request.Here {
		reach = cluster.OnlyHere
	}
	return c.switchPlugin(reach, request.Force, func() (plugin.Candidate, error) {
		return c.Handlers.Prepare(c.ctx, c.request.Upload, request.File)
	})
}

func (c *call) rollbackPlugin(request api.PluginRequest) (api.Plugin, error) {
	return c.switchPlugin(cluster.AsInstalled, request.Force, func() (plugin.Candidate, error) { return c.Handlers.PrepareRollback(request.Name) })
}

func (c *call) switchPlugin(reach cluster.Reach, force bool, prepare func() (plugin.Candidate, error)) (api.Plugin, error) {
	var warnings []string
	name, err := changePlugins(c, func() (status plugin.Status, err error) {
		candidate, err := prepare()
		if err != nil {
			return status, err
		}
		defer candidate.Close()
		warnings, err = c.activatePlugin(candidate, reach, force)
		return candidate.Status(), err
	}, func(change *engine.Change, status plugin.Status) string {
		detail := "version " + status.Version + ", SHA-256 " + status.Checksum
		if force {
			detail += ", forced"
		}
		c.audit(change, status.Name, detail)
		return status.Name
	})
	if err != nil {
		return api.Plugin{}, err
	}
	shown, err := read(c, func(in *view) (api.Plugin, error) { return in.showPlugin(api.PluginRequest{Name: name}) })
	shown.Warnings = warnings
	return shown, err
}

// activatePlugin refuses a version that would break a model, unless it is forced.
func (c *call) activatePlugin(candidate plugin.Candidate, reach cluster.Reach, force bool) (warnings []string, err error) {
	check, err := c.checkCandidate(candidate)
	if err != nil {
		return nil, err
	}
	status, warnings := candidate.Status(), check.warnings
	var broken []string
	for _, problem := range check.breaks {
		broken = append(broken, problem.String())
	}
	if broken != nil && !force {
		return nil, fault.Conflict.New("%s %s would break models, so nothing was changed:\n  %s\nKeep what they use until they have moved on, or pass --force",
			status.Name, status.Version, strings.Join(broken, "\n  "))
	}
	shared, err := c.plugins.Change(c.ctx, status.Name, reach, func() error {
		_, err := candidate.Activate()
		return err
	})
	if shared {
		ctx, cancel := context.WithTimeout(c.ctx, clusterPatience)
		defer cancel()
		for _, server := range c.roster.AwaitPlugin(ctx, status.Name, status.Version) {
			warnings = append(warnings, fmt.Sprintf("the server %s does not have this version yet; its log says if it cannot run it", server))
		}
	}
	return append(warnings, broken...), err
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
			_, err = c.plugins.Change(c.ctx, request.Name, cluster.AsInstalled, func() error { return c.Handlers.Remove(request.Name) })
		}
		return removal, err
	}, func(change *engine.Change, removal api.PluginRemoval) api.PluginRemoval {
		c.audit(change, removal.Name, "version "+removal.Version)
		return removal
	})
}

// announcePlugins tells consoles, and the other servers, that what is installed here has changed.
func (s *Service) announcePlugins() {
	s.hub.announce(func(a announcement) {
		a.to(access.Administrators, api.TopicPlugins)
		a.to(access.Everyone, api.TopicModels) // which say what they miss
	})
	if s.DB.IsShared() {
		s.reviewServers()
	}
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
	c.announcePlugins()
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
