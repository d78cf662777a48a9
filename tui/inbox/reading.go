package inbox

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

// reading is one task on the whole screen, with a cursor that moves by paragraph.
type reading struct {
	*screen
	id     string
	detail *api.TaskDetail // nil until it has arrived; it stays while something is being written

	pageOptions
	searchText string
	tab        int
	page       page
	laidOutFor layoutKey
	opened     bool // the cursor has been put where the task opens
	cursor     int  // among the page's stops
	offset     int  // the first line shown
	visible    int  // how many are
	following  bool // the next frame scrolls to the cursor

	noted     api.MarkReadRequest
	composer  *composer
	typeAhead ui.TypeAhead
}

// layoutKey is all that the page depends on, so that moving and typing lay nothing out again.
type layoutKey struct{ epoch, tab, width int }

func (s *screen) read(task api.Task) {
	s.reading = &reading{screen: s, id: task.ID, pageOptions: pageOptions{unfolded: map[string]bool{}}, visible: 1}
}

// stillReading ends the reading of a task that has left the list or cannot be shown, and else brings it up to date.
func (s *screen) stillReading() bool {
	r := s.reading
	if r == nil {
		return false
	}
	row, listed := s.Current()
	listed = listed && row.ID == r.id
	detail, loaded := s.Detail()
	switch {
	case listed && loaded:
		r.detail = &detail
	case r.composer == nil && (r.detail != nil || s.session.Idle()):
		s.reading = nil
	}
	return s.reading != nil
}

// noteRead clears the row's unread sign.
func (r *reading) noteRead() {
	request := api.MarkReadRequest{ID: r.id, Revision: r.detail.Revision}
	for _, thread := range r.detail.Threads {
		request.Comments += len(thread.Comments)
	}
	if r.detail.Unread && request != r.noted {
		r.noted = request
		ui.Go(r.session, ui.Call(api.MarkRead, request), func(api.None, error) { r.Refresh() }) // at worst it stays unread
	}
}

// layOutAt brings the page up to date, and keeps the cursor on what it was on.
func (r *reading) layOutAt(width int) {
	key := layoutKey{r.session.Epoch(), r.tab, width}
	if key == r.laidOutFor {
		return
	}
	r.laidOutFor = key
	if r.tab > 0 {
		r.page.lines = r.tabs()[r.tab].Draw(*r.detail, width)
		return
	}
	was, stood := r.at()
	r.page = r.layOut(*r.detail, r.pageOptions, width)
	if !r.opened {
		r.opened = true
		r.open()
		r.goToUnsent()
	} else if stood {
		r.cursor = r.page.find(was, r.cursor)
		if now, stands := r.at(); stands && r.offset > 0 {
			r.offset += now.top - was.top
		}
	}
}

// open goes to the first edit. An author begins with the reason, and finds the comments after it.
func (r *reading) open() {
	first := slices.IndexFunc(r.page.stops, func(at stop) bool {
		return at.wantsALook() && (at.thread != nil) == r.detail.Resubmits
	})
	if first >= 0 && (!r.detail.Resubmits || r.page.stops[first].bottom <= r.visible) {
		r.moveTo(first)
	}
}

// find returns the stop that an earlier layout's has become, or the nearest to where that was.
func (p page) find(was stop, position int) int {
	best, bestLikeness := min(position, max(0, len(p.stops)-1)), 0
	for i, at := range p.stops {
		likeness := 0
		if was.thread != nil && at.thread != nil && was.thread.ID == at.thread.ID {
			return i
		} else if was.passage == nil || at.passage == nil {
			continue
		}
		if was.passage.Block == at.passage.Block {
			likeness += 2
		}
		if was.passage.Place != nil && at.passage.Place != nil && *was.passage.Place == *at.passage.Place {
			likeness++
		}
		if likeness > bestLikeness {
			best, bestLikeness = i, likeness
		}
	}
	return best
}

// at returns the cursor's stop.
func (r *reading) at() (at stop, stands bool) {
	if r.tab > 0 || r.cursor >= len(r.page.stops) {
		return at, false
	}
	return r.page.stops[r.cursor], true
}

func (r *reading) moveTo(position int) {
	r.cursor, r.following = max(0, min(position, len(r.page.stops)-1)), true
}

// move goes to the next paragraph, but scrolls first wherever that would pass lines that were not on screen.
func (r *reading) move(by int) {
	at, stands := r.at()
	next, end := r.cursor+by, r.offset+r.visible
	switch {
	case !stands || by < -1 || by > 1:
		r.scroll(by)
	case next < 0 || next >= len(r.page.stops) || by > 0 && at.bottom > end || by < 0 && at.top < r.offset:
		r.scroll(by * max(1, r.visible/2))
	default:
		r.moveTo(next)
	}
}

// scroll takes the cursor along if it would leave the screen, unless something is being written about it.
func (r *reading) scroll(by int) {
	r.offset = max(0, min(r.offset+by, len(r.page.lines)-r.visible))
	inView := func(at stop) bool { return at.bottom > r.offset && at.top < r.offset+r.visible }
	if at, stands := r.at(); stands && r.composer == nil && !inView(at) {
		if first := slices.IndexFunc(r.page.stops, inView); first >= 0 {
			r.cursor = first
		}
	}
}

// follow scrolls the cursor into view, with its passage's threads and some lines around them.
func (r *reading) follow() {
	if at, stands := r.at(); stands && r.following {
		for _, below := range r.page.stops[r.cursor+1:] {
			if below.thread == nil || below.thread.Place == nil {
				break
			}
			at.bottom = below.bottom
		}
		around := max(0, min(2, (r.visible-(at.bottom-at.top))/2))
		r.offset = min(max(r.offset, at.bottom+around-r.visible), at.top-around)
	}
	r.following, r.offset = false, max(0, min(r.offset, len(r.page.lines)-r.visible))
}

// targets returns the stops that n and N jump between.
func (r *reading) targets() (positions []int) {
	for i, at := range r.page.stops {
		if r.search == nil && at.wantsALook() || r.search != nil && at.matches(r.search) {
			positions = append(positions, i)
		}
	}
	return positions
}

// jump goes to the next or the previous target, and round at the ends. With 0 the cursor's own counts.
func (r *reading) jump(by int) {
	targets := r.targets()
	if len(targets) == 0 {
		if by != 0 {
			r.session.Inform("Nothing to jump to; t compares with another state, and Changes has every value")
		}
		return
	}
	next, onOne := slices.BinarySearch(targets, r.cursor)
	if by < 0 || onOne {
		next += by
	}
	r.showTab(0)
	r.moveTo(targets[(next+len(targets))%len(targets)])
}

func (r *reading) setSearch(text string) {
	r.searchText, r.search = text, nil
	if words := strings.Fields(strings.ToValidUTF8(text, "")); len(words) > 0 {
		r.search = regexp.MustCompile("(?i)" + strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, " ")), " ", `\s+`))
		r.jump(0)
	}
	r.session.Redraw()
}

func (r *reading) showTab(tab int) {
	if tab = (tab + len(r.tabs())) % len(r.tabs()); tab != r.tab {
		r.tab, r.offset, r.following = tab, 0, true
	}
}

func (r *reading) back() {
	if r.search != nil {
		r.setSearch("")
	} else {
		r.reading = nil
	}
}

// keyHint names a key inside a frame.
func keyHint(key, does string) draw.Line { return draw.Join(draw.Accent(key), draw.Faint(" "+does)) }
