package bulk_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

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
		got, err := readPayloads(strings.NewReader(file), func(path string) bool { return slices.Contains(want, path) })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
}

func TestReadListNamesTheMistake(t *testing.T) {
	for file, want := range map[string]string{
		"":                     "holds no path",
		"PK\x03\x04cut short":  "save the spreadsheet as xlsx",
		"site/a\n/site/b\n":    "line 1",
		"/site/a\nsite/b\n":    "line 2",
		"/site/a\n/site//b\n":  "line 2",
		"/site/a\n/site/\xe9":  "line 2 is not UTF-8",
		"from,to\n/a,/b\n":     "columns 1 and 2",
		"n,path\n1,/a\n2,\n":   "line 3 has no path in column 2",
		"/site/a\n/site/../..": "line 2",
	} {
		if _, err := readPayloads(strings.NewReader(file), func(string) bool { return false }); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}

func TestAnAddressFromABrowserStandsForItsPage(t *testing.T) {
	exists := func(path string) bool {
		return slices.Contains([]string{"/", "/content/s/café", "/content/dam/a.html", "/content/dam/a"}, path)
	}
	const host, page = "https://author.example.com:4502", "/content/s/café"
	for address, want := range map[string]string{
		host + "/editor.html/content/s/caf%C3%A9.html":                        page,
		host + "/ui#/aem/editor.html/content/s/café.html":                     page,
		host + "/sites.html/content/s/café":                                   page,
		host + "/cf#/content/s/café.html":                                     page,
		host + "/sites/properties.html?item=%2Fcontent%2Fs%2Fcaf%C3%A9&tab=2": page,
		host + "/content/s/café.html?wcmmode=disabled#top":                    page,
		"/content/s/café.html":                                                page,
		host + "/assetdetails.html/content/dam/a.html":                        "/content/dam/a.html",
		host + "/editor.html/content/s/gone.html":                             "/content/s/gone",
		"/content/s/café.old.html":                                            "/content/s/café.old.html",
		host + "/content/elsewhere.html":                                      host + "/content/elsewhere.html",
		host + "/":                                                            host + "/",
	} {
		if got, err := readPayloads(strings.NewReader(address), exists); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%s gave %q, %v", address, got, err)
		}
	}
}

func TestAWorkbookIsReadAsItIsShown(t *testing.T) {
	book := excelize.NewFile()
	read := func(edits ...error) ([]string, error) {
		file, err := book.WriteToBuffer()
		if err := errors.Join(append(edits, err)...); err != nil {
			t.Fatal(err)
		}
		return readPayloads(file, func(string) bool { return false })
	}
	_, err := book.NewSheet("Pages")
	got, err := read(err, book.SetCellStr("Sheet1", "A1", "Notes"), book.SetCellStr("Pages", "A1", "Pages to fix"),
		book.SetSheetRow("Pages", "B3", &[]any{"No", "Template", "Path"}),
		book.SetSheetRow("Pages", "B4", &[]any{1, "/conf/x", "/site/a "}),
		book.SetSheetRow("Pages", "B5", &[]any{2, "/conf/x", "/site/filtered-out"}), book.SetRowVisible("Pages", 5, false),
		book.SetSheetRow("Pages", "B7", &[]any{3, "/conf/x", "/site/b"}))
	if err != nil || !slices.Equal(got, []string{"/site/a", "/site/b"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := read(book.SetCellStr("Sheet1", "A2", "/site/done")); !strings.Contains(fmt.Sprint(err), `"Sheet1" and "Pages" both hold paths`) {
		t.Errorf("two lists gave %v", err)
	}
}

func readPayloads(file io.Reader, exists func(path string) bool) ([]string, error) {
	list, err := bulk.ReadList(file, exists)
	if err != nil {
		return nil, err
	}
	return list.Payloads, nil
}
