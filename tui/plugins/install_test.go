package plugins_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/script"
	"github.com/wftui/wftui/tui/plugins"
	"github.com/wftui/wftui/tui/shell"
	"github.com/wftui/wftui/tui/tuitest"
	"github.com/wftui/wftui/tui/ui"
)

const asAdapter = "serve-script"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == asAdapter {
		script.Serve(os.Args[2])
		return
	}
	m.Run()
}

// openPlugin takes "mark-1" for version 1 of a plugin whose step, mark, writes that version.
func openPlugin(name string) (io.ReadCloser, error) {
	step, version, found := strings.Cut(name, "-")
	if !found {
		return nil, os.ErrNotExist
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	err := archive.AddFS(fstest.MapFS{
		"plugin.yaml": {Data: []byte("{name: acme, version: " + version + ", command: [sh, main.sh]}")},
		"main.sh": {Data: []byte(`echo '{"parts":[{"kind":"step","name":"` + step + `"}]}' >&4
			while read -r call <&3; do echo '{"do":[{"op":"set","values":{"by":` + version + `}}],"return":null}' >&4; done`)},
	})
	return io.NopCloser(&zipped), errors.Join(err, archive.Close())
}

func TestInstallingShowsADryRunFirst(t *testing.T) {
	w := servicetest.NewWith(t, servicetest.Options{ScriptAdapter: []string{os.Args[0], asAdapter}})
	w.Page("/content/news", "News")
	tuitest.Open(t, w.Admin, plugins.Entry()).Press("i").See("No file can be read over SSH")

	console := tuitest.OpenWith(t, shell.Config{Client: w.Admin, Screens: []ui.Entry{plugins.Entry()}, Local: ui.Local{OpenPlugin: openPlugin}})
	console.Press("i").Type("mark").Press("ctrl+s").See("does not exist")
	console.Type("-1").Press("ctrl+s").See("acme 1 would be new").Press("i").See("Install acme 1?").Press("y").See("Installed acme 1")
	w.Sync("{id: marking, steps: [{process: mark}]}")

	console.Press("i").Type("marks-2").Press("ctrl+s").See("marking version 1, line 1: the step mark is gone")
	console.Press("i").See("It would break models").Press("esc")

	console.Press("i").Type("mark-3").Press("tab").Type("type=cq:Page").Press("ctrl+s")
	console.See("acme 3 would replace 1", "differ on 1 of 1 payload", "/content/news", "jcr:content/by · 1 → 3")
	console.Press("i", "y").See("Installed acme 3")
}
