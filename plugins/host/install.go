package host

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/plugin"
)

const keptReleases = 4 // the current one, and three to roll back to

// Remove implements plugin.Manager.
func (h *Host) Remove(name string) error {
	h.changing.Lock()
	defer h.changing.Unlock()
	if _, err := h.releases(name); err != nil {
		return err
	}
	installed := maps.Clone(h.manifest)
	delete(installed, name)
	if err := installed.save(h.config.Dir, h.manifest); err != nil {
		return err
	}
	h.load(installed)
	return nil
}

func (h *Host) releases(name string) ([]release, error) {
	switch {
	case h.manifest[name] != nil:
		return h.manifest[name], nil
	case h.loaded[name] != nil:
		return nil, fault.Conflict.New("the plugin %s is part of wftui itself", name)
	default:
		return nil, fault.NotFound.New("no plugin is named %q%s", name, text.DidYouMean(name, slices.Sorted(maps.Keys(h.loaded))))
	}
}

// switchTo makes the first of a plugin's releases the one that runs.
func (h *Host) switchTo(releases []release) (plugin.Status, error) {
	name, installed := releases[0].Name, manifest{}
	maps.Copy(installed, h.manifest)
	installed[name] = releases[:min(len(releases), keptReleases)]
	if err := installed.save(h.config.Dir, h.manifest); err != nil {
		return plugin.Status{}, err
	}
	h.load(installed)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.loaded[name].forgive() // installing the same binary again mends a damaged copy
	return h.status(name), nil
}
