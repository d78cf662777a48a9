package bulk_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/automation/bulk"
)

func TestReadListAsPeopleSaveIt(t *testing.T) {
	want := []string{"/site/a", "/site/b, c.pdf"}
	for name, file := range map[string]string{
		"plain":            "/site/a\n/site/b, c.pdf\n",
		"Windows":          "\ufeff/site/a \r\n\r\n/site/b, c.pdf\r\n\r\n",
		"old Mac":          "/site/a/\r/site/b, c.pdf",
		"comments":         "# to do\n/site/a\n# and\n/site/b, c.pdf\n",
		"one column":       "Path\n/site/a\n\"/site/b, c.pdf\"\n",
		"table":            "title,path\nA,/site/a\n\"B\nand C\",\"/site/b, c.pdf\"\n,\n",
		"semicolons":       "sep=;\nPages to fix;;\n;;\nNo;PATH;Template\n1;/site/a;/conf/x\n2;/site/b, c.pdf;/conf/x\n",
		"tabs, no heading": "/site/a\tA\n/site/b, c.pdf\tB\n",
	} {
		got, err := bulk.ReadList(strings.NewReader(file), func(path string) bool { return slices.Contains(want, path) })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
}

func TestReadListNamesTheMistake(t *testing.T) {
	for file, want := range map[string]string{
		"":                     "holds no path",
		"site/a\n/site/b\n":    "line 1",
		"/site/a\nsite/b\n":    "line 2",
		"/site/a\n/site//b\n":  "line 2",
		"/site/a\n/site/\xe9":  "line 2 is not UTF-8",
		"from,to\n/a,/b\n":     "columns 1 and 2",
		"n,path\n1,/a\n2,\n":   "line 3 has no path in column 2",
		"/site/a\n/site/../..": "line 2",
	} {
		if _, err := bulk.ReadList(strings.NewReader(file), func(string) bool { return false }); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}
