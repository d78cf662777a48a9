package workspace

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/builtin"
	"github.com/wftui/wftui/plugins/host"
)

// wiring is the service and the parts that it is made of.
type wiring struct {
	Service *service.Service
	opened  []io.Closer
}

// wire opens the store and builds the service on it. The caller holds the workspace's lock.
func (w *Workspace) wire(ctx context.Context, settings Settings) (_ *wiring, err error) {
	parts := &wiring{}
	defer func() {
		if err != nil {
			err = errors.Join(err, parts.close())
		}
	}()

	mailing, err := w.mailConfig(settings)
	if err != nil {
		return nil, err
	}
	calendar, err := settings.Calendar.Calendar()
	if err != nil {
		return nil, err
	}
	gitConfig, err := w.gitConfig(settings)
	if err != nil {
		return nil, err
	}
	store, err := w.openStore(settings)
	if err != nil {
		return nil, err
	}
	parts.opened = append(parts.opened, store.db)
	if err := w.upgrade(ctx, store.db); err != nil {
		return nil, err
	}

	var plugins *host.Host
	callSteps := builtin.CallSteps(func(kind step.Kind, name string) (step.Handler, bool) { return plugins.Lookup(kind, name) })
	plugins, err = host.Open(host.Config{
		Dir: w.Path(pluginDir), Builtins: append(builtin.Parts(), callSteps), Bundled: w.Bundled, Settings: settings.Plugins,
		ScriptAdapter: w.ScriptAdapter, Aliases: settings.Aliases, Clock: w.Clock, Logger: w.Logger,
	})
	if err != nil {
		return nil, err
	}
	parts.opened = append(parts.opened, plugins)

	parts.Service, err = service.New(service.Config{
		DB: store.db, Blobs: store.blobs, Server: store.server, Handlers: plugins, Clock: w.Clock, Logger: w.Logger, Workspace: w.Dir,
		PublishDir:    w.Path(settings.Publish.Dir),
		CallbackBase:  settings.HTTP.callbackBase(),
		Site:          launcher.Site{RunModes: settings.RunModes, Features: settings.Features},
		Mail:          mailing,
		Files:         files{w, plugins},
		Purge:         settings.Purge.config(),
		KeepHistory:   time.Duration(settings.History.Keep),
		RemoteTargets: w.remoteTargets(settings.Publish),
		Git:           gitConfig,
		Calendar:      calendar,
		Secrets:       w.secrets(settings),
		PreviewLink:   settings.Preview.link,
		KeepPositions: settings.Publish.KeepPositions,
	})
	if err != nil {
		return nil, err
	}
	parts.opened = append(parts.opened, parts.Service)
	return parts, nil
}

func (w *wiring) close() (err error) {
	for _, part := range slices.Backward(w.opened) {
		err = errors.Join(err, part.Close())
	}
	return err
}
