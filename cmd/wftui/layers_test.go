package main_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/wftui/wftui/"
	rules := []struct {
		packages, mustNotNeed, except string
	}{
		{`^(tui|cmd/wftui/internal/cli)`, `^(core|storage|plugins|mail)`, `^(core/(api|data|fault|text)|core|plugins)$`},
		{`^(core|storage)`, `^(tui|cmd)|charm\.land|go-plugin|go-mail`, `^$`},
		{`^core`, `badger|pgx`, `^$`},
		{`^core/(workflow/(flow|model|step)|site/content)$`, `^storage`, `^$`},
		{`^plugins/sdk(test)?$`, `^storage|charm\.land|go-plugin`, `^$`},
	}
	forTests := regexp.MustCompile(`/(servicetest|tuitest|storetest|pgtest|memtest|gittest)$`)

	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		packages, forbidden, allowed := regexp.MustCompile(rule.packages), regexp.MustCompile(rule.mustNotNeed), regexp.MustCompile(rule.except)
		checked := 0
		for line := range strings.Lines(strings.ReplaceAll(string(listed), module, "")) {
			names := strings.Fields(line)
			if !packages.MatchString(names[0]) || forTests.MatchString(names[0]) {
				continue
			}
			checked++
			for _, dependency := range names[1:] {
				if forbidden.MatchString(dependency) && !allowed.MatchString(dependency) {
					t.Errorf("%s needs %s", names[0], dependency)
				}
			}
		}
		if checked == 0 {
			t.Errorf("no package matches %s", rule.packages)
		}
	}
}
