// Package host installs plugins, supervises their processes, and offers their parts to the engine
// beside the built-in ones.
package host

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/inprocess"
)

// Host is a step.Registry and a plugin.Manager. Only one may be open on a directory.
type Host struct {
	config    Config
	processes processes
	handlers  atomic.Pointer[map[partKey]step.Handler] // replaced whole, so that Lookup takes no lock

	unpacking sync.Mutex
	changing  sync.Mutex // held through an install, a rollback or a removal
	mu        sync.Mutex
	manifest  manifest
	loaded    map[string]*supervisor // by plugin name
}

type partKey struct {
	kind step.Kind
	name string
}

func keyOf(part step.Info) partKey { return partKey{part.Kind, part.Name} }

// Open reads what is installed. It starts no process: each plugin starts with its first call.
func Open(config Config) (_ *Host, err error) {
	config.Clock = cmp.Or(config.Clock, clockwork.NewRealClock())
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	if config.Dir, err = filepath.Abs(config.Dir); err != nil {
		return nil, err
	}
	for name, settings := range config.Settings {
		if err := settings.check(name); err != nil {
			return nil, err
		}
	}
	installed, err := readManifest(config.Dir)
	if err != nil {
		return nil, err
	}
	prune(filepath.Join(config.Dir, stagingDir), nil)
	h := &Host{config: config}
	h.load(installed)
	return h, nil
}

// Close stops every plugin, and fails the calls that are still under way.
func (h *Host) Close() error {
	h.processes.close()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, supervisor := range h.loaded {
		supervisor.recorder.write()
		supervisor.recorder.stop()
	}
	return nil
}

// Lookup finds a built-in or plugin handler.
func (h *Host) Lookup(kind step.Kind, name string) (step.Handler, bool) {
	handlers := *h.handlers.Load()
	handler, found := handlers[partKey{kind, name}]
	if !found {
		handler, found = handlers[partKey{kind, h.config.Aliases[name]}]
	}
	return handler, found
}

// All describes every handler, ordered by name.
func (h *Host) All() []step.Info {
	var all []step.Info
	for _, handler := range *h.handlers.Load() {
		all = append(all, handler.Info())
	}
	slices.SortFunc(all, func(a, b step.Info) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind)) })
	return all
}

// List implements plugin.Manager.
func (h *Host) List() []plugin.Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	var list []plugin.Status
	for _, name := range slices.Sorted(maps.Keys(h.loaded)) {
		list = append(list, h.status(name))
	}
	return list
}

func (h *Host) status(name string) plugin.Status {
	status := h.loaded[name].status()
	for i, release := range h.manifest[name] {
		if i > 0 {
			status.Earlier = append(status.Earlier, release.Version)
		}
	}
	return status
}

// load makes installed current. Plugins that have not changed keep their processes.
func (h *Host) load(installed manifest) {
	h.mu.Lock()
	defer h.mu.Unlock()
	handlers, loaded := map[partKey]step.Handler{}, map[string]*supervisor{}
	for _, builtin := range h.config.Builtins {
		handlers[keyOf(builtin.Info())] = builtin
	}
	// Install refuses a name that is taken. If a later wftui brings one that a plugin already has,
	// the plugin keeps it, so that its models go on working as they did.
	for _, program := range h.programs(installed) {
		supervisor := h.loaded[program.Name]
		if supervisor == nil || supervisor.program.Checksum != program.Checksum {
			supervisor = newSupervisor(h, program)
			supervisor.record()
		}
		loaded[program.Name] = supervisor
		for _, handler := range supervisor.handlers {
			handlers[keyOf(handler.info)] = handler
		}
	}
	h.handlers.Store(&handlers)
	for name, former := range h.loaded {
		if loaded[name] != former {
			former.retire()
			former.recorder.stop()
			_ = os.Remove(former.recorder.path) // there is none unless it was called
		}
	}
	h.warnOfStraySettings(loaded)
	h.manifest, h.loaded = installed, loaded
}

// warnOfStraySettings names the sections of wftui.yaml that no plugin reads. They are no error, since
// a plugin may need its settings before it can be installed.
func (h *Host) warnOfStraySettings(loaded map[string]*supervisor) {
	names := slices.Sorted(maps.Keys(loaded))
	for _, section := range slices.Sorted(maps.Keys(h.config.Settings)) {
		if loaded[section] != nil {
			continue
		}
		warning := fmt.Sprintf("plugins.%s in wftui.yaml names no installed plugin%s", section, text.DidYouMean(section, names))
		h.config.Logger.Warn(warning)
		if meant, found := text.Closest(section, names); found && loaded[meant] != h.loaded[meant] && !loaded[meant].journal.has("wftui: "+warning) {
			loaded[meant].journal.add("wftui: " + warning)
		}
	}
}

// programs returns the bundled plugins, and then the installed ones.
func (h *Host) programs(installed manifest) (programs []program) {
	for _, bundled := range h.config.Bundled {
		if installed[bundled.Name] != nil {
			continue
		}
		p := program{release: release{Name: bundled.Name, Version: bundled.Version}, path: bundled.Path, args: bundled.Args, local: bundled.Parts}
		for _, part := range bundled.Parts {
			p.Parts = append(p.Parts, inprocess.Handler(part).Info())
		}
		programs = append(programs, p)
	}
	for _, releases := range installed {
		programs = append(programs, releases[0].program(h.config.Dir))
	}
	return programs
}
