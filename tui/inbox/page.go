package inbox

import (
	"regexp"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
)

// page is a task's text laid out, with each thread under its passage.
type page struct {
	lines draw.Block
	stops []stop
}

// stop is where a cursor can stand: on a passage, or on a thread.
type stop struct {
	passage     *api.Passage
	thread      *api.Thread
	top, bottom int // its lines
}

// wantsALook reports whether n stops here.
func (s stop) wantsALook() bool {
	return s.passage != nil && s.passage.Change != "" || s.thread != nil && !s.thread.Resolved
}

func (s stop) matches(search *regexp.Regexp) bool {
	if s.passage != nil {
		return search.MatchString(s.passage.Text) || search.MatchString(s.passage.Ref)
	}
	return slices.ContainsFunc(s.thread.Comments, func(c api.Comment) bool { return search.MatchString(c.Text) })
}

// pageOptions is how a reader has asked to see a page. The zero value is how it opens.
type pageOptions struct {
	againstLive bool // and not since their review
	search      *regexp.Regexp
	unfolded    map[string]bool // resolved threads, by id
	notesAside  bool            // there is a column for them
}

const marginWidth = 2

// The signs in a page's margin.
var margins = map[api.ChangeKind]draw.Line{
	"": draw.Space(marginWidth), api.ChangeNew: draw.Good("+ "), api.ChangeEdited: draw.Warn("~ "), api.ChangeRemoved: draw.Bad("− "),
}

func passagesOf(detail api.TaskDetail, againstLive bool) []api.Passage {
	if detail.Reviewed != nil && !againstLive {
		return detail.PassagesSinceReview
	}
	return detail.Passages
}

func (s *screen) layOut(detail api.TaskDetail, options pageOptions, width int) (p page) {
	if !options.notesAside {
		p.add(s.notes(detail, width))
	}
	passages, inner := passagesOf(detail, options.againstLive), width-marginWidth
	placed := map[string]bool{}
	addThreads := func(place *api.Place, passage string) {
		for i, thread := range detail.Threads {
			if !placed[thread.ID] && (place == nil || thread.Place != nil && *thread.Place == *place) {
				placed[thread.ID] = true
				p.addStop(stop{thread: &detail.Threads[i]}, s.thread(thread, passage, options, inner))
			}
		}
	}
	for i, block := range s.reader.Passages(passages, detail.Revision, options.search, inner) {
		passage := &passages[i]
		if i == 0 || !preview.Follows(passage.Block, passages[i-1].Block) {
			p.skipLine()
		}
		p.addStop(stop{passage: passage}, block)
		if passage.Place != nil {
			addThreads(passage.Place, passage.Text)
		}
	}
	if len(passages) == 0 {
		p.add(s.withoutText(detail, width))
	}
	if detail.Unshown > 0 {
		p.add(draw.Warn("! Changes has " + text.Count(detail.Unshown, "more document")).Wrap(width))
	}
	if len(placed) < len(detail.Threads) {
		p.add(draw.Section("Comments", draw.Block{nil}, width)[:1])
		addThreads(nil, "")
	}
	if detail.Preview != nil {
		p.add(preview.Appendix(*detail.Preview, width))
	}
	return p
}

func (s *screen) thread(thread api.Thread, passage string, options pageOptions, width int) draw.Block {
	if thread.Resolved && !options.unfolded[thread.ID] {
		return preview.FoldedThread(thread, width)
	}
	return preview.Thread(s.session, thread, passage, width)
}

func (p *page) skipLine() {
	if len(p.lines) > 0 {
		p.lines = append(p.lines, nil)
	}
}

func (p *page) add(block draw.Block) {
	if len(block) > 0 {
		p.skipLine()
		p.lines = append(p.lines, block...)
	}
}

func (p *page) addStop(at stop, block draw.Block) {
	var change api.ChangeKind
	if at.passage != nil {
		change = at.passage.Change
	}
	at.top, at.bottom = len(p.lines), len(p.lines)+len(block)
	p.lines, p.stops = append(p.lines, block.Indent(margins[change])...), append(p.stops, at)
}

func (s *screen) withoutText(detail api.TaskDetail, width int) draw.Block {
	switch {
	case detail.Withheld:
		return draw.Warn("! " + api.WhyWithheld).Wrap(width)
	case detail.Preview != nil:
		return draw.Faint("It has no readable text; its properties are on another tab").Wrap(width)
	case len(detail.Manifest) > 0: // it has been deleted or moved
		return preview.Manifest(s.session.Theme(), detail.Manifest, width)
	default:
		return draw.Paragraphs(draw.Plain(detail.Payload).Wrap(width), draw.Faint("This payload is outside the workspace; y copies its address").Wrap(width))
	}
}

// notes is what a reader should know before the text: why it came back, and the checks that fail.
func (s *screen) notes(detail api.TaskDetail, width int) draw.Block {
	return draw.Paragraphs(releaseSummary(detail, width), s.sendingBack(detail, width), preview.FailuresInBrief(detail.Checks, width))
}

// sendingBack is the whole reason for which a request came back, and the author's answer.
func (s *screen) sendingBack(detail api.TaskDetail, width int) (block draw.Block) {
	say := func(glyph draw.Line, event *api.Event, did string) {
		if event == nil {
			return
		}
		block = append(block, draw.Join(glyph, draw.Between(draw.Space(1), draw.Strong(event.By), draw.Faint(did+" "+s.session.When(event.Time)))))
		block = append(block, draw.Plain(event.Comment+event.Detail).Wrap(width-marginWidth).Indent(margins[""])...)
	}
	say(draw.Bad("✗ "), detail.SentBack, "sent it back")
	say(draw.Accent("↻ "), detail.Answer, "resubmitted it")
	return block
}
