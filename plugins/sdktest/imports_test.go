package sdktest_test

import (
	"os/exec"
	"regexp"
	"testing"
)

func TestAuthorsImportNeitherTheStoreNorTheConsole(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", ".", "../sdk").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, imports)
	}
	if heavy := regexp.MustCompile(`.*(badger|pgx|charm|wftui/tui|core/workflow/engine).*`).FindAll(imports, -1); heavy != nil {
		t.Errorf("the SDK imports %s", heavy)
	}
}
