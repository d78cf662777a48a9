// Package widget holds the parts that screens are made of.
package widget

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
)

// Rows describes a list. Its functions are called on the session's goroutine.
type Rows[R any] struct {
	Title string
	Noun  string // one row, such as "task"
	Empty string // what to say when there is nothing yet; it names the next key
	// Fetch returns the job that gets one page. Search is what was typed after "/".
	Fetch   func(search string, paging api.Paging) ui.Job[api.Page[R]]
	ID      func(R) string
	Columns []Column[R]

	// The rest is optional.
	Search string         // what "/" looks in; without it, the list has no "/"
	Marks  bool           // space marks rows
	Copy   func(R) string // what "y" copies, instead of the id
	Group  func(R) string // rows of one group stand together under this heading, unless it is ""
	Filter func() string  // describes the screen's own filter, or is "" without one
	Clear  func()         // removes the screen's own filter
	// Uncounted says when the service could count the rows only by reading them all. A long list's
	// title then says "100+".
	Uncounted func() bool
	// One fetches a row by id, so that Open can show it alone wherever in the list it is.
	One   func(id string) ui.Job[R]
	Order func() string // describes the sort order
}

// Whole makes one page of a short list that an operation returns all at once, keeping the rows
// whose text has every word of the search.
func Whole[R any](job ui.Job[[]R], search string, text func(R) string) ui.Job[api.Page[R]] {
	return ui.Map(job, func(rows []R) api.Page[R] {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row R) bool { return !Matches(text(row), search) })
		return api.Page[R]{Items: rows, Total: len(rows)}
	})
}

// Matches reports whether text has every word of search, in any letter case.
func Matches(text, search string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
