package tui_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/wftui/wftui/tui"
	"github.com/wftui/wftui/tui/shell"
)

var update = flag.Bool("update", false, "rewrite the key reference in docs/console.md")

func TestTheManualListsTheCommonKeys(t *testing.T) {
	const manual, marker = "../docs/console.md", "<!-- Generated from the action tables by: go test ./tui -update -->\n"
	written, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	guide, _, _ := strings.Cut(string(written), marker)
	everywhere, _ := keyTables()
	want := guide + marker + strings.TrimPrefix(everywhere, "Everywhere\n")
	if *update {
		if err := os.WriteFile(manual, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(written) != want {
		t.Errorf("the key reference in %s is out of date; run: go test ./tui -update", manual)
	}
}

// keyTables returns the table of the keys that work everywhere, and those of all screens.
func keyTables() (everywhere, screens string) {
	everywhere, screens, _ = strings.Cut(strings.TrimPrefix(shell.Reference(tui.Screens()), "\n### "), "\n### ")
	return everywhere, screens
}

func TestNoKeyIsBoundTwice(t *testing.T) {
	everywhere, screens := keyTables()
	for table := range strings.SplitSeq(screens, "\n### ") {
		title, _, _ := strings.Cut(table, "\n")
		bound := map[string]bool{"`U`": true} // the demo's
		for row := range strings.Lines(everywhere + table) {
			if !strings.HasPrefix(row, "| `") {
				continue
			}
			for key := range strings.FieldsSeq(strings.Split(row, " | ")[0][2:]) {
				if bound[key] && key != "`enter`" && key != "`/`" && strings.Count(key, "`") == 2 {
					t.Errorf("%s binds %s, which is taken", title, key)
				}
				bound[key] = true
			}
		}
	}
}
