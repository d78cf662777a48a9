package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/fixtures/need"
)

// unpackRelease packs the program with the files that .goreleaser.yaml lists, and unpacks that far from
// the checkout. GoReleaser itself would compile everything again, for four platforms.
func unpackRelease(t *testing.T) (dir string) {
	var release struct{ Archives []struct{ Files []string } }
	must(t, yaml.Unmarshal(readFile(t, "../../.goreleaser.yaml"), &release))
	dir = t.TempDir()
	pack := exec.Command("sh", "-ec", `tar -cf - `+strings.Join(release.Archives[0].Files, " ")+` -C "$1" wftui | tar -xf - -C "$2"`,
		"sh", filepath.Dir(wftuiProgram(t)), dir)
	pack.Dir = need.Checkout(t)
	if output, err := pack.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return dir
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return content
}

// TestPluginGuides follows the archive's own guides with its own program, and offline.
func TestPluginGuides(t *testing.T) {
	t.Parallel()
	release := unpackRelease(t)
	for guide, c := range map[string]struct{ programs, plugins []string }{
		"plugin-author.md":  {plugins: []string{"acme"}},
		"script-plugins.md": {programs: []string{"python3", "node"}, plugins: []string{"acme", "harbour"}},
	} {
		t.Run(guide, func(t *testing.T) {
			for _, program := range c.programs {
				need.Program(t, program)
			}
			w, dir := newWorkspace(t), filepath.Join(t.TempDir(), "my plugins")
			output := followGuide(t, filepath.Join(release, "docs", guide), dir,
				"WFTUI_DATA="+w.dir, "GOPROXY=off", "PATH="+release+string(filepath.ListSeparator)+os.Getenv("PATH"))
			for _, name := range c.plugins {
				checkGuidesPlugin(w, name, output)
				if found, _ := exec.Command("grep", "-rIlF", "-e", need.Checkout(t), "-e", release, "-e", dir, filepath.Join(dir, name)).Output(); len(found) > 0 {
					t.Errorf("a path outside the plugin is named in %s", found)
				}
			}
		})
	}
}

func checkGuidesPlugin(w *workspace, name, output string) {
	w.t.Helper()
	if page := ask[api.Node](w, "content", "get", "/content/"+name+"/home/jcr:content"); page.Properties["requestedBy"].String() != "admin" {
		w.t.Errorf("the step of %s left %v", name, page.Properties)
	}
	if tasks := ask[[]api.Task](w, "inbox"); len(tasks) == 0 || tasks[0].Assignee != "administrators" {
		w.t.Errorf("the chooser gave %+v", tasks)
	}
	for _, want := range []string{name + `-stamp +jcr:content/requestedBy +admin → ADMIN`, "Installed " + name + " 0.2.0", "Rolled " + name + " back to 0.1.0"} {
		if !regexp.MustCompile(want).MatchString(output) {
			w.t.Errorf("the guide never shows %q:\n%s", want, output)
		}
	}
}
