package content

import (
	"path"
	"strings"
	"unicode"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/launch"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) navigation() []ui.Action {
	return []ui.Action{
		s.OnRow(ui.Action{Keys: "enter l right", Name: "open", Help: "List the node's children", Footer: true}, nil,
			func(entry api.Entry) { s.enter(entry.Path, "") }),
		{Keys: "h left backspace", Name: "up", Help: "Go up to the parent", Footer: true, Run: s.up},
		{Keys: "f", Name: "query", Help: "Select nodes with a query, counted as you type", Footer: true, Run: s.askQuery},
		{Keys: "o", Name: "go to", Help: "Go to a path or a node id", Run: s.askPath},
		s.Link(ui.Action{Keys: "p", Name: "publications", Help: "Show what went live here, and who approved it"}, ui.Publishing, pathOf),
	}
}

// Open shows a node alone; esc then shows its siblings too.
func (s *screen) Open(node string) {
	ui.Do(s.session, getNode(node), s.reveal)
}

func (s *screen) reveal(node api.Node) {
	s.folder, s.query = path.Dir(node.Path), ""
	s.Browser.Open(node.Path)
}

func (s *screen) enter(folder, cursor string) {
	s.folder, s.query = folder, ""
	s.Seek(cursor)
}

func (s *screen) up() {
	if s.statement() != "" || s.Narrowed() {
		current, _ := s.Current()
		s.enter(s.folder, current.Path)
	} else {
		s.enter(path.Dir(s.folder), s.folder)
	}
}

func (s *screen) askPath() {
	form := widget.Form{Title: "Go to", Verb: "go", Fields: []widget.Field{{Name: "path", Required: true, Hint: "a path or a node id"}}}
	widget.Ask(s.session, form, func(values widget.Values) ui.Job[api.Node] { return getNode(strings.TrimSpace(values["path"])) }, s.reveal)
}

func (s *screen) askQuery() {
	tally := launch.NewTally(s.session)
	widget.Ask(s.session, widget.Form{
		Title: "Query", Verb: "list", Intro: tally.Draw, Watch: func(values widget.Values) { tally.Query(values["query"]) },
		Fields: []widget.Field{{Name: "query", Type: api.LongTextField, Rows: 5, Required: true, Value: s.lastQuery, Hint: launch.QueryHint}},
	}, func(values widget.Values) ui.Job[string] {
		statement := strings.TrimSpace(values["query"])
		return ui.Map(ui.Call(api.ExplainQuery, api.Query{Statement: statement}), func(api.Explanation) string { return statement })
	}, func(statement string) {
		s.query, s.lastQuery = statement, statement
		s.Seek("")
	})
}

func (s *screen) describeQuery() string {
	const longest = 44
	if s.SearchText() != "" {
		return ""
	}
	return draw.Plain(s.query).Clip(longest).String()
}

// statement is the query that the list answers, or "" if it shows a folder. A search is for the
// beginnings of words in pages and assets, or of their names, and nothing in it has a meaning of its own.
func (s *screen) statement() string {
	words := strings.FieldsFunc(strings.ToLower(s.SearchText()), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	if len(words) == 0 {
		return s.query
	}
	return "SELECT * FROM [nt:hierarchyNode] WHERE ISDESCENDANTNODE(" + quote(s.folder) + ") AND " +
		"(CONTAINS(*, '" + strings.Join(words, "* ") + "*') OR NAME() LIKE '" + strings.Join(words, "%") + "%')"
}

func quote(literal string) string { return "'" + strings.ReplaceAll(literal, "'", "''") + "'" }
