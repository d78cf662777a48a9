package bulk_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
)

// brandsIn returns each payload of a list with its variable brand, or the list's mistake.
func brandsIn(file io.Reader) string {
	list, err := bulk.ReadList(file, func(string) bool { return false })
	if err != nil {
		return err.Error()
	}
	own, _, err := list.Variables(bulk.Columns{Used: model.Variables{Names: []string{"brand"}}, Check: func(data.Map) error { return nil }}, "")
	if err != nil {
		return err.Error()
	}
	var found []string
	for _, payload := range list.Payloads {
		found = append(found, fmt.Sprintf("%s=%s", payload, own[payload]["brand"].String()))
	}
	return strings.Join(found, " ")
}

func TestAColumnGivesTheRightValuesOrNamesTheMistake(t *testing.T) {
	for file, want := range map[string]string{
		"#,path,brand\n1,/a,A\n2,/b,B\n":                   "/a=A /b=B",
		"path,brand\nThe page,Its name\n/a,A\n":            "/a=A",
		"path,brand\n/a\n/b,B\n":                           "/a= /b=B",
		"path,brand\n/a,\"A\nA\"\n#/b,/x\n#,\n/c,5\" C,\n": "/a=A\nA /c=5\" C",
		"brand,path\nA,/a\n\"#1\",/b\n# C,/c\n":            "/a=A /b=#1",
		"brand,path\nA,/a\n#1,/b\n":                        "line 3 could be a comment or a row",
		"path,brand\n/a,A\n/b,Zenith, Inc.\n":              "line 3: it has 3 cells for 2 headings",
		"path,brand\n/a,\"A\n/b,B\n":                       "line 2 opens a quote that is not closed",
		"path,brnad\n/a,A\n":                               `the column "brnad" looks like the variable "brand"`,
		"path,brand,brands\n/a,A,B\n":                      "/a=A",
		"path,brand\n/a,#N/A\n":                            "line 2: the cell for brand holds the spreadsheet's error",
	} {
		if got := brandsIn(strings.NewReader(file)); got != want && (want[0] == '/' || !strings.HasPrefix(got, want)) {
			t.Errorf("%q gave %q, want %q", file, got, want)
		}
	}
}

func TestAWorkbooksMergedCellCountsForEachOfItsRows(t *testing.T) {
	book := excelize.NewFile()
	err := errors.Join(book.SetSheetRow("Sheet1", "A1", &[]any{"#", "Path", "Brand"}),
		book.SetSheetRow("Sheet1", "A2", &[]any{"#1", "/a", "Apex"}), book.SetSheetRow("Sheet1", "A3", &[]any{"#2", "/b"}),
		book.SetSheetRow("Sheet1", "A4", &[]any{"#3", "/c"}), book.MergeCell("Sheet1", "C2", "C3"))
	file, writeErr := book.WriteToBuffer()
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	if got := brandsIn(file); got != "/a=Apex /b=Apex /c=" {
		t.Errorf("got %q", got)
	}
}
