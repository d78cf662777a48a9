package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
)

// allPlugins ends with the built-in parts, as if they were one more plugin.
func (s *Service) allPlugins() []plugin.Status {
	builtIn := plugin.Status{Name: api.BuiltIn, Bundled: true, Health: plugin.Running}
	for _, info := range s.Handlers.All() {
		if info.Plugin == "" {
			builtIn.Parts = append(builtIn.Parts, plugin.Part{Info: info})
		}
	}
	return append(s.Handlers.List(), builtIn)
}

func (s *Service) findPlugin(name string) (plugin.Status, error) {
	var names []string
	for _, status := range s.allPlugins() {
		if status.Name == name {
			return status, nil
		}
		names = append(names, status.Name)
	}
	return plugin.Status{}, fault.NotFound.New("no plugin is named %.80q%s", name, text.DidYouMean(name, names))
}

func (in *view) listPlugins(request api.ListPluginsRequest) ([]api.Plugin, error) {
	plugins := []api.Plugin{}
	for _, status := range in.allPlugins() {
		if request.All || !status.Bundled {
			plugins = append(plugins, in.presentPlugin(status))
		}
	}
	return plugins, nil
}

func (in *view) showPlugin(request api.PluginRequest) (api.Plugin, error) {
	status, err := in.findPlugin(request.Name)
	shown := in.presentPlugin(status)
	for _, line := range status.Log {
		shown.Log = append(shown.Log, api.PluginLog(line))
	}
	return shown, err
}

func (in *view) presentPlugin(status plugin.Status) api.Plugin {
	shown := api.Plugin{
		Name: status.Name, Version: status.Version, Checksum: status.Checksum, Installed: status.Installed, Bundled: status.Bundled,
		Script: status.Script, MemoryLimit: status.MemoryLimit,
		Earlier: orEmpty(status.Earlier), Health: api.Health(status.Health), Problem: status.Problem, RetryAt: status.RetryAt, Restarts: status.Restarts,
	}
	names := map[step.Kind][]string{}
	for _, part := range status.Parts {
		names[part.Kind] = append(names[part.Kind], part.Name)
		shown.Parts = append(shown.Parts, in.presentPart(part))
	}
	shown.Steps, shown.Choosers, shown.Rules = orEmpty(names[step.KindStep]), orEmpty(names[step.KindChooser]), orEmpty(names[step.KindRule])
	return shown
}

func (in *view) presentPart(part plugin.Part) api.Part {
	shown := api.Part{
		Kind: string(part.Kind), Name: part.Name, Label: part.Label, Args: []api.PartArg{}, Concurrency: part.Concurrency, Outside: part.Outside,
		Active: part.Active, Calls: part.Calls, Failures: part.Failures, Mean: part.Mean, Slowest: part.Slowest,
	}
	for _, arg := range part.Args {
		shown.Args = append(shown.Args, api.PartArg(arg))
	}
	if part.Timeout > 0 {
		shown.Timeout = text.FormatDuration(part.Timeout)
	}
	if pause := engine.Pauses.Get(in.r, part.Name); pause != nil {
		shown.Paused = new(in.presentPause(pause))
	}
	return shown
}
