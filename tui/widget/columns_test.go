package widget_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/tuitest"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// browse shows rows of two cells, which are separated by a bar.
func browse(t *testing.T, rows ...string) *tuitest.Console {
	cell := func(i int) func(string) draw.Line {
		return func(row string) draw.Line { return draw.Plain(strings.Split(row, "|")[i]) }
	}
	return show(t, func(s *ui.Session) ui.Screen {
		return widget.NewBrowser(s, widget.Rows[string]{
			Title: "Rows", ID: func(row string) string { return row },
			Fetch:   func(string, api.Paging) ui.Job[api.Page[string]] { return widget.Itself(api.Page[string]{Items: rows}) },
			Columns: []widget.Column[string]{{Title: "Name", Width: 10, Grow: 1, Cell: cell(0)}, {Title: "Note", Width: 10, Grow: 3, Cell: cell(1)}},
		}, widget.Details[string, string]{
			Load: widget.Itself[string], Tabs: []widget.Tab[string]{{Title: "Pane", Draw: func(string, int) draw.Block { return nil }}},
		})
	})
}

func TestAWideTerminalCutsNoCell(t *testing.T) {
	for _, note := range []string{"short", strings.Repeat("note ", 13) + "end"} {
		name := strings.Repeat("name ", 13) + "end"
		t.Run(note[:4], func(t *testing.T) { browse(t, name+"|"+note).Resize(160, 48).See(name, note, "Pane").SeeNo("…") })
	}
}

func TestPathsThatDifferAtTheirEndAreToldApart(t *testing.T) {
	folder := "/content/dam/" + strings.Repeat("folder/", 12)
	browse(t, folder+"bow.jpg|new", folder+"stern.jpg|new").See("bow.jpg", "stern.jpg")
}
