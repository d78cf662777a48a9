package widget

import (
	"context"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui/ui"
)

const (
	fetchAhead   = 30 // rows left in the window when the next page is fetched
	mostPagesToG = 50 // how far one press of G goes, since a cursor cannot jump
)

// List is a live table. Its cursor and marks follow rows by their id. If the cursor's row leaves
// the list, it stays on screen, struck out, until the cursor moves: a key meant for it never
// reaches a neighbour.
type List[R any] struct {
	Rows[R]
	session *ui.Session
	window  window[R]
	moved   func(refetched bool) // the cursor may be on another row, or the row newer

	rows    []R
	cursor  int
	gone    bool // the cursor's row has left the list
	marks   []R
	search  string
	fresh   bool   // the next rows answer a new question, so the cursor's row may leave quietly
	sought  string // the id to put the cursor on when the next rows arrive
	only    string // the id of the row that Open shows alone
	toEnd   int    // pages that G may still fetch
	top     int    // the first line shown
	visible int    // how many lines are shown

	cells    cellWidths
	measured bool // cells covers the rows that have last arrived
}

// NewList returns a list, which is a whole Screen if it needs no details.
func NewList[R any](s *ui.Session, rows Rows[R]) *List[R] {
	l := &List[R]{Rows: rows, session: s, moved: func(bool) {}, cells: cellWidths{}}
	l.window = window[R]{session: s, changed: l.arrived, fetch: l.fetch}
	return l
}

func (l *List[R]) fetch(paging api.Paging) ui.Job[api.Page[R]] {
	if l.only == "" {
		paging.Count = paging.Count && (l.Uncounted == nil || !l.Uncounted())
		return l.Fetch(l.search, paging)
	}
	one := l.One(l.only)
	return func(ctx context.Context, client api.Client) (api.Page[R], error) {
		row, err := one(ctx, client)
		if code := fault.CodeOf(err); code == fault.NotFound || code == fault.Conflict {
			return api.Page[R]{}, nil
		}
		return api.Page[R]{Items: []R{row}}, err
	}
}

// Refresh fetches the rows again.
func (l *List[R]) Refresh() {
	if l.fresh { // the window's cursors belong to the question before
		l.window.loader.WhenIdle(l.window.restart)
	} else {
		l.window.refresh()
	}
}

// Reset fetches from the start. Call it after changing what Fetch asks for.
func (l *List[R]) Reset() {
	l.fresh, l.only = true, ""
	l.window.restart()
}

// Open shows one row alone, until esc. Without Rows.One, it puts the cursor on the row if that is
// on the first page.
func (l *List[R]) Open(id string) {
	l.search, l.sought, l.fresh, l.marks = "", id, true, nil
	if l.One != nil {
		l.only, l.rows, l.cursor, l.gone, l.window.pages = id, nil, 0, false, nil
		l.moved(false)
	}
	l.window.restart()
}

// Seek is Reset that also ends the search, and puts the cursor on a row if that is on the first page.
func (l *List[R]) Seek(id string) {
	l.search, l.sought = "", id
	l.Reset()
}

// Narrowed reports whether Open has left only one row in the list.
func (l *List[R]) Narrowed() bool { return l.only != "" }

// SearchText is what was typed after "/".
func (l *List[R]) SearchText() string { return l.search }

// Loaded returns the rows near the cursor.
func (l *List[R]) Loaded() []R { return l.rows }

// Current returns the cursor's row, unless there is none or it has left the list.
func (l *List[R]) Current() (row R, ok bool) {
	row, ok = l.shown()
	return row, ok && !l.gone
}

func (l *List[R]) shown() (row R, ok bool) {
	if len(l.rows) == 0 {
		return row, false
	}
	return l.rows[l.cursor], true
}

// Marked returns the marked rows as they were when they were marked.
func (l *List[R]) Marked() []R { return slices.Clone(l.marks) }

// Targets returns what an action applies to: the marked rows, or else the cursor's.
func (l *List[R]) Targets() []R {
	if row, ok := l.Current(); ok && len(l.marks) == 0 {
		return []R{row}
	}
	return l.Marked()
}

// Unmark clears the marks.
func (l *List[R]) Unmark() { l.marks = nil }

// Remove drops rows that the user's own action took off the list, and moves the cursor on.
func (l *List[R]) Remove(ids ...string) {
	l.window.loader.Cancel() // its answer may still have them
	for _, id := range ids {
		l.marks = slices.DeleteFunc(l.marks, l.is(id))
		if i := slices.IndexFunc(l.rows, l.is(id)); i >= 0 {
			l.removeAt(i)
		}
	}
	if slices.Contains(ids, l.only) {
		l.only = ""
	}
	l.moved(false)
	l.Refresh()
}

func (l *List[R]) removeAt(i int) {
	l.gone = l.gone && i != l.cursor
	l.rows = slices.Delete(l.rows, i, i+1)
	if i < l.cursor || l.cursor == len(l.rows) {
		l.cursor = max(0, l.cursor-1)
	}
}

func (l *List[R]) is(id string) func(R) bool { return func(row R) bool { return l.ID(row) == id } }

func (l *List[R]) arrived() {
	defer l.moved(true)
	if l.window.err != nil {
		if l.fresh { // the rows on screen answer another question
			l.rows, l.cursor, l.gone = nil, 0, false
		}
		return
	}
	before, had := l.shown()
	id, was := l.sought, l.cursor
	if id == "" && had {
		id = l.ID(before)
	}
	earlier := l.rows
	l.rows, l.gone, l.measured = l.window.rows(), false, false
	l.cursor = slices.IndexFunc(l.rows, l.is(id))
	switch {
	case l.cursor >= 0:
		l.top += l.cursor - was // it keeps its place on screen
	case had && !l.fresh:
		l.cursor, l.gone = l.placeOfGone(earlier, was), true
		l.rows = slices.Insert(l.rows, l.cursor, before)
	default:
		l.cursor = 0
	}
	l.fresh, l.sought = false, ""
	if l.toEnd > 0 {
		l.last(l.toEnd - 1)
	} else if !l.gone {
		l.slide()
	}
}

// placeOfGone is where the row that was earlier[was] stays: as near as it can without splitting a group.
func (l *List[R]) placeOfGone(earlier []R, was int) int {
	if l.Group == nil {
		return min(was, len(l.rows))
	}
	starts, ends := map[string]int{}, map[string]int{}
	for i, row := range slices.Backward(l.rows) {
		group := l.Group(row)
		starts[group], ends[group] = i, max(ends[group], i+1)
	}
	if own := l.Group(earlier[was]); ends[own] > 0 {
		return max(starts[own], min(was, ends[own]))
	}
	for _, row := range earlier[was:] { // it was the last of its group, so it stands before the next
		if start, stays := starts[l.Group(row)]; stays {
			return start
		}
	}
	return len(l.rows)
}

func (l *List[R]) move(by int) { l.moveTo(l.cursor + by) }

func (l *List[R]) moveTo(i int) {
	if l.gone {
		if i > l.cursor {
			i--
		}
		l.removeAt(l.cursor)
	}
	l.cursor, l.toEnd = max(0, min(i, len(l.rows)-1)), 0
	l.moved(false)
	l.slide()
}

// slide moves the window along when the cursor nears one of its ends.
func (l *List[R]) slide() {
	switch {
	case l.window.loader.Busy(): // arrived calls again
	case len(l.window.pages) == pagesHeld && len(l.rows) <= pagesHeld*fetchAhead: // short pages would swing to and fro
	case l.cursor >= len(l.rows)-fetchAhead && l.window.hasMore():
		l.window.forward()
	case l.cursor < fetchAhead && l.window.first > 0:
		l.window.backward()
	}
}

func (l *List[R]) first() {
	l.moveTo(0)
	if l.window.first > 0 {
		l.Reset()
	}
}

func (l *List[R]) last(pages int) {
	l.moveTo(len(l.rows))
	if l.window.hasMore() {
		l.toEnd = pages
	}
}

func (l *List[R]) marked(row R) bool { return slices.ContainsFunc(l.marks, l.is(l.ID(row))) }

func (l *List[R]) toggleMark(row R) {
	if l.marked(row) {
		l.marks = slices.DeleteFunc(l.marks, l.is(l.ID(row)))
	} else {
		l.marks = append(l.marks, row)
	}
	l.move(1)
}

func (l *List[R]) markLoaded() {
	for i, row := range l.rows {
		if !l.marked(row) && (i != l.cursor || !l.gone) {
			l.marks = append(l.marks, row)
		}
	}
}
