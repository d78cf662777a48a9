package sdktest_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAPluginLinksFewModulesAndNoStoredType(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if .Main}}{{$.ImportPath}}{{else}}{{.Path}}{{end}}{{end}}", "../sdk").Output()
	if err != nil {
		t.Fatal(err)
	}
	var modules []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(strings.Fields(string(listed))))) {
		own, isOwn := strings.CutPrefix(name, "github.com/wftui/wftui/")
		if !isOwn {
			modules = append(modules, name)
		} else if !strings.HasPrefix(own, "plugins/") && own != "core/text" && own != "core/fault" {
			t.Errorf("the SDK imports %s", own)
		}
	}
	if len(modules) > 9 {
		t.Errorf("a plugin links %d modules: %s", len(modules), modules)
	}
}
