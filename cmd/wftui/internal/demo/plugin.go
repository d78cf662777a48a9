package demo

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"

	"github.com/wftui/wftui/core/api"
	fixtures "github.com/wftui/wftui/fixtures/demo"
	"github.com/wftui/wftui/plugins/example"
	"github.com/wftui/wftui/plugins/host"
)

// Plugin describes the plugin in Go that the demo's models need. The program must call example.Serve
// when it is given these arguments.
func Plugin(program string, args ...string) host.Bundled {
	return host.Bundled{Name: example.Name, Version: example.Version, Parts: example.Parts(), Path: program, Args: args}
}

// scriptPlugin installs a folder with a script, and runs its step.
func scriptPlugin(s *script) {
	s.at(30*day, admin, installScript)
	s.at(30*day, admin, eachFixture("plugin/model.yaml", func(name, text string) action {
		return call(api.SyncModel, api.ModelSource{Name: name, Source: text})
	}))
	s.start(30*day, author, "mark-checked", "/fares/groups", "Read against this year's price list.")
}

func installScript(ctx context.Context, client api.Client) error {
	folder, err := fs.Sub(fixtures.Files, "plugin")
	if err != nil {
		return err
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	if err := errors.Join(archive.AddFS(folder), archive.Close()); err != nil {
		return err
	}
	_, err = api.InstallPlugin.Upload(ctx, client, api.InstallPluginRequest{File: "harbour-office"}, &zipped)
	return err
}
