package service

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/config"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (s *Service) configParts() config.Parts {
	return config.Parts{Models: &s.engine.Models, Reminders: s.reminders, Templates: s.templates}
}

func (in *view) exportConfig(api.None) (api.ExportedConfig, error) {
	present, err := in.configParts().Read(in.r)
	if err != nil {
		return api.ExportedConfig{}, err
	}
	return present.Export()
}

func (c *call) diffConfig(request api.ConfigRequest) (api.ConfigChanges, error) {
	_, foreseen, err := c.rehearseConfig(request)
	return foreseen, err
}

func (c *call) applyConfig(request api.ConfigRequest) (api.ConfigChanges, error) {
	wanted, foreseen, err := c.rehearseConfig(request)
	if err != nil {
		return api.ConfigChanges{}, fmt.Errorf("nothing was applied: %w", err)
	}
	return write(c, func(change *engine.Change) (api.ConfigChanges, error) {
		changes, err := c.putConfig(change, wanted, request.Prune)
		for i, made := range changes {
			changes[i].Diff = "" // a receipt must be small
			if made.Action != api.ConfigKeep {
				c.audit(change, made.Name, string(made.Action)+" "+made.Kind)
			}
		}
		return api.ConfigChanges{Changes: changes, Warnings: foreseen.Warnings}, err
	})
}

// rehearseConfig applies files to a draft, and checks the models there, where they find each other and their
// groups. That may start a plugin, which the commit loop must not wait for.
func (c *call) rehearseConfig(request api.ConfigRequest) (*config.Config, api.ConfigChanges, error) {
	wanted, unread, err := config.Parse(request.Files)
	if err != nil {
		return nil, api.ConfigChanges{}, err
	}
	foreseen, err := rehearse(c, func(draft *engine.Change) (api.ConfigChanges, error) {
		changes, err := c.putConfig(draft, wanted, request.Prune)
		if err != nil {
			return api.ConfigChanges{}, err
		}
		warnings, err := c.over(draft.Tx).examineConfig(wanted, changes)
		return api.ConfigChanges{Changes: changes, Warnings: orEmpty(warnings)}, err
	})
	for _, name := range unread {
		foreseen.Warnings = append(foreseen.Warnings, name+" is no part of a configuration, and was not read")
	}
	return wanted, foreseen, err
}

func (c *call) putConfig(change *engine.Change, wanted *config.Config, prune bool) ([]api.ConfigChange, error) {
	workspace := config.Workspace{Parts: c.configParts(), Tx: change.Tx, Now: change.Now, By: c.by.User}
	changes, err := workspace.Apply(wanted, prune)
	if err != nil {
		return nil, err
	}
	if caller := access.Identify(change.Tx, c.user.Name); caller == nil || !caller.Admin {
		return nil, fault.Conflict.New("%s would no longer be an administrator; list them in %s, or have another administrator apply this", c.user.Name, api.ConfigUsers)
	}
	return changes, nil
}

// examineConfig checks the models and launchers that have been added or changed, as saving each would.
func (in *view) examineConfig(wanted *config.Config, changes []api.ConfigChange) (warnings []string, _ error) {
	for _, change := range changes {
		var found []string
		switch {
		case !slices.Contains([]api.ConfigAction{api.ConfigAdd, api.ConfigUpdate}, change.Action):
		case change.Kind == "model":
			check, err := in.checkModel(wanted.FileOfModel(change.Name))
			if err != nil {
				return nil, err
			}
			found = check.Warnings
		case change.Kind == "launcher":
			found = in.presentLauncher(launcher.Launchers.Get(in.r, change.Name)).Warnings
		}
		for _, warning := range found {
			warnings = append(warnings, fmt.Sprintf("the %s %s: %s", change.Kind, change.Name, warning))
		}
	}
	return warnings, nil
}
