// Package content is the screen that browses, queries and edits the content tree.
package content

import (
	"context"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const (
	home        = "/content"
	widestTitle = 48
)

// Entry registers the screen.
func Entry() ui.Entry {
	return ui.Entry{Title: ui.Content, Topics: []api.Topic{api.TopicContent}, New: newLayers}
}

// screen lists the children of a folder, or else the results of a search or a query.
type screen struct {
	*widget.Browser[api.Entry, detail]
	session   *ui.Session
	layers    *layers
	reader    *preview.Reader
	folder    string
	query     string
	lastQuery string // offered again by the form
}

func pathOf(entry api.Entry) string { return entry.Path }

func newScreen(session *ui.Session) *screen {
	s := &screen{session: session, reader: preview.NewReader(session), folder: home}
	s.Browser = widget.NewBrowser(session, widget.Rows[api.Entry]{
		Title: home, Noun: "node", Empty: "There is nothing here that you may read. Press h to go up, or n to add a node.",
		Fetch: s.fetch, ID: pathOf, Marks: true, Search: "words, anywhere below this folder",
		One:    getEntry,
		Filter: s.describeQuery, Clear: func() { s.query = "" },
		Uncounted: func() bool { return s.statement() != "" },
		Columns: []widget.Column[api.Entry]{
			{Title: "Name", Width: 20, Grow: 3, Path: true, Cell: s.name},
			{Title: "Title", Width: 14, Grow: 2, Drop: 1, Cell: func(e api.Entry) draw.Line { return draw.Plain(e.Title) }},
			{Title: "Type", Width: 15, Drop: 3, Cell: func(e api.Entry) draw.Line { return draw.Faint(e.Type) }},
			{Title: "Live", Width: 4, Drop: 2, Cell: live},
		},
	}, s.details())
	return s
}

func (s *screen) fetch(_ string, paging api.Paging) ui.Job[api.Page[api.Entry]] {
	if statement := s.statement(); statement != "" {
		return ui.Call(api.ListMatches, api.ListMatchesRequest{Query: api.Query{Statement: statement}, Paging: paging})
	}
	request := api.ListChildrenRequest{Path: s.folder, Paging: paging}
	return func(ctx context.Context, client api.Client) (api.Page[api.Entry], error) {
		page, err := api.ListChildren.Call(ctx, client, request)
		if request.Path == home && fault.CodeOf(err) == fault.NotFound { // a new workspace, or a user without grants
			return page, nil
		}
		return page, err
	}
}

// getEntry asks a query for the node's row, since a node alone does not tell its title.
func getEntry(path string) ui.Job[api.Entry] {
	query := api.Query{Statement: "SELECT * FROM [nt:base] WHERE ISSAMENODE(" + quote(path) + ")"}
	return func(ctx context.Context, client api.Client) (api.Entry, error) {
		if page, err := api.ListMatches.Call(ctx, client, api.ListMatchesRequest{Query: query}); err == nil && len(page.Items) > 0 {
			return page.Items[0], nil
		}
		return ui.Map(getNode(path), entryOf)(ctx, client) // which says why it is absent, or finds what a query may not
	}
}

func (s *screen) name(entry api.Entry) draw.Line {
	if s.query != "" {
		return draw.Plain(entry.Path)
	}
	return draw.Plain(strings.TrimPrefix(entry.Path, strings.TrimSuffix(s.folder, "/")+"/"))
}

func live(entry api.Entry) draw.Line {
	if entry.Published {
		return draw.Good("✓")
	}
	return nil
}

func (s *screen) Actions() []ui.Action {
	return slices.Concat(s.navigation(), s.starts(), s.releaseActions(), s.edits(), s.histories(), s.Browser.Actions())
}

func (s *screen) View(width, height int) draw.Block {
	if s.Title = draw.Plain(s.folder).ClipStart(min(width/2, widestTitle)).String(); s.query != "" {
		s.Title = "Matches"
	}
	return s.Browser.View(width, height)
}
