package main_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/api/remote"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage/postgres/pgtest"
)

// markPlugin is the zip of a script whose step, mark, sets a variable to the plugin's version.
func markPlugin(t *testing.T, version string) []byte {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, content := range map[string]string{
		"plugin.yaml": "{name: acme, version: " + version + ", command: [sh, main.sh]}",
		"main.sh": `echo '{"parts":[{"kind":"step","name":"mark"}]}' >&4
			while read -r call <&3; do echo '{"do":[{"op":"set_vars","values":{"by":` + version + `}}],"return":null}' >&4; done`,
	} {
		file, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(file, content)
		must(t, err)
	}
	must(t, archive.Close())
	return zipped.Bytes()
}

func TestOneInstallReachesEveryServer(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewURL()
	first, second, late := onStore(t, url), onStore(t, url), onStore(t, url)
	first.serve()
	second.serve()
	versionOn := func(w *workspace) string {
		return ask[api.Trial](w, "plugin", "try", "mark", "https://example.com").Variables["by"].String()
	}
	first.run("plugin", "install", examplePlugin(t))
	first.run("plugin", "install", first.write("1.zip", string(markPlugin(t, "1"))))
	second.run("plugin", "install", second.write("2.zip", string(markPlugin(t, "2"))))
	if got := fmt.Sprint(versionOn(first), versionOn(second), versionOn(late)); got != "222" {
		t.Errorf("after the upgrade, the versions are %s", got)
	}
	late.run("content", "add", "/content/page")
	late.run("plugin", "try", "content-owner", "/content/page") // a binary of many chunks
	late.run("plugin", "rollback", "acme")
	if got := fmt.Sprint(versionOn(first), versionOn(second), versionOn(late)); got != "111" {
		t.Errorf("after the rollback, the versions are %s", got)
	}
	first.run("plugin", "remove", "acme", "--yes")
	second.must("the removal reaches the others", func() bool {
		return len(ask[[]api.Plugin](second, "plugin", "list")) == 1 && len(ask[[]api.Plugin](late, "plugin", "list")) == 1
	})
}

func TestInstallingOverHTTPNeedsItsOwnSetting(t *testing.T) {
	t.Parallel()
	for _, allowed := range []bool{false, true} {
		w := newWorkspace(t)
		w.write("wftui.yaml", fmt.Sprintf("{ssh: {listen: off, allow_plugin_install: true}, http: {listen: '127.0.0.1:0', allow_plugin_install: %t}}", allowed))
		w.run("user", "add", "author")
		address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(w.serve().announcement)
		install := func(user string) error {
			token := ask[api.Token](w, "token", "create", user).Secret
			client := remote.Client{URL: "http://" + address, Token: token}
			_, err := api.InstallPlugin.Upload(t.Context(), client, api.InstallPluginRequest{File: "acme.zip"}, bytes.NewReader(markPlugin(t, "1")))
			return err
		}
		if err := install("author"); fault.CodeOf(err) != fault.Denied {
			t.Errorf("an author gets %v", err)
		}
		if err := install("admin"); (err == nil) != allowed || !allowed && fault.CodeOf(err) != fault.Denied {
			t.Errorf("with allow_plugin_install: %t, an administrator gets %v", allowed, err)
		}
	}
}
