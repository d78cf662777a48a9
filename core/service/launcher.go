package service

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/fixtures"
	"github.com/wftui/wftui/storage"
)

// seedLaunchers adds each built-in launcher that the workspace has never had.
func seedLaunchers(tx *storage.Tx, now time.Time) error {
	texts, err := fixtures.Launchers()
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		l, mistakes := launcher.Parse([]byte(texts[name]))
		if mistakes != nil {
			return fmt.Errorf("the built-in launcher %s: %w", name, mistakes)
		}
		l.Saved, l.SavedBy = now, access.Admin
		err = errors.Join(err, launcher.Seed(tx, *l))
	}
	return err
}

func (c *call) saveLauncher(file api.LauncherSource) (api.Launcher, error) {
	parsed, err := launcher.Parse([]byte(file.Source))
	if err != nil {
		return api.Launcher{}, fault.Invalid.New("%s is not a valid launcher:\n%v", strings.TrimSpace("the file "+file.Name), err)
	}
	return write(c, func(change *engine.Change) (api.Launcher, error) {
		if err := file.CheckReplace("launcher", parsed.ID); err != nil && launcher.Launchers.Get(change.Tx, parsed.ID) != nil {
			return api.Launcher{}, err
		}
		parsed.Saved, parsed.SavedBy = change.Now, c.by.User
		saved, err := launcher.Save(change.Tx, *parsed)
		if err != nil {
			return api.Launcher{}, err
		}
		c.audit(change, saved.ID, fmt.Sprintf("starts %s when %s is %s", saved.Model, cmp.Or(saved.Glob, saved.Query), saved.Event))
		return c.over(change.Tx).presentLauncher(saved), nil
	})
}

func (c *call) deleteLauncher(request api.LauncherRequest) (api.Launcher, error) {
	return write(c, func(change *engine.Change) (api.Launcher, error) {
		shown, err := c.over(change.Tx).showLauncher(request)
		if err == nil {
			launcher.Delete(change.Tx, shown.ID)
			c.audit(change, shown.ID, "")
		}
		return shown, err
	})
}

func (c *call) switchLaunchers(request api.SwitchLaunchersRequest) ([]api.Launcher, error) {
	if request.All == (len(request.IDs) > 0) {
		return nil, fault.Invalid.New("name launchers, or ask for all")
	}
	if err := checkComment(request.Reason); err != nil {
		return nil, err
	}
	return write(c, func(change *engine.Change) ([]api.Launcher, error) {
		var switched []*launcher.Launcher
		if request.All {
			switched = launcher.HoldAll(change.Tx, !request.Enabled)
		}
		for _, id := range request.IDs {
			l, err := launcher.Find(change.Tx, id)
			if err != nil {
				return nil, err
			}
			switched = append(switched, launcher.Switch(change.Tx, *l, request.Enabled, request.Reason))
		}
		shown := c.over(change.Tx).presentLaunchers(switched)
		for _, l := range shown {
			c.audit(change, l.ID, strings.TrimSuffix(l.State()+": "+request.Reason, ": "))
		}
		return shown, nil
	})
}
