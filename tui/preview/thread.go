package preview

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
)

var mention = regexp.MustCompile(`\B@[\pL\pN._-]*[\pL\pN]`)

// Thread draws a comment and its replies in a frame. Passage is the text that it stands under, or "".
func Thread(s *ui.Session, thread api.Thread, passage string, width int) draw.Block {
	width = min(width, readingWidth)
	inner := width - draw.FrameWidth
	var body draw.Block
	switch {
	case thread.Suggests:
		body = draw.Hang(draw.Accent("suggests "), Rewording(s.Theme(), thread.Quote, thread.Suggestion), inner)
	case thread.Quote != "" && thread.Quote != strings.Join(strings.Fields(passage), " "):
		body = draw.Faint("“" + thread.Quote + "”").Wrap(inner)
	}
	for i, comment := range thread.Comments {
		words := draw.Plain(comment.Text).Marking(mention, theme.Accent)
		if i > 0 {
			words = draw.Join(byline(s, comment), draw.Space(2), words)
		}
		body = append(body, words.Wrap(inner)...)
	}
	frame := draw.Frame{Title: byline(s, thread.Comments[0]), Note: threadState(thread)}
	return frame.Around(body, width, len(body)+draw.FrameHeight)
}

// FoldedThread is one line for a thread that needs nothing more.
func FoldedThread(thread api.Thread, width int) draw.Block {
	first := thread.Comments[0]
	return draw.Block{draw.Dotted(threadState(thread), draw.Faint(strings.TrimSuffix(first.By+": "+first.Text, ": "))).Clip(min(width, readingWidth))}
}

func byline(s *ui.Session, comment api.Comment) draw.Line {
	return draw.Join(draw.Strong(comment.By), draw.Faint(" "+s.When(comment.Time)))
}

func threadState(thread api.Thread) draw.Line {
	switch {
	case thread.Resolved && thread.Applied:
		return draw.Good("✓ applied by " + thread.ResolvedBy)
	case thread.Resolved:
		return draw.Good("✓ resolved by " + thread.ResolvedBy)
	case thread.Quote != "" && thread.Place == nil:
		return draw.Warn("its passage is gone")
	default:
		return nil
	}
}

// Checks lists the results of checks, those that fail first.
func Checks(checks []api.Check, width int) draw.Block {
	var failed draw.Block
	var passed []string
	for _, check := range checks {
		if check.OK {
			passed = append(passed, check.Name)
			continue
		}
		glyph, finding := failedCheck(check)
		failed = append(failed, draw.Hang(glyph, finding, width)...)
	}
	if len(passed) == 0 {
		return failed
	}
	return draw.Stack(failed, draw.Hang(draw.Good("✓ "), draw.Faint(strings.Join(passed, ", ")), width))
}

// FailuresInBrief gives each check that fails one line, so that many findings do not push the page out of a small pane.
func FailuresInBrief(checks []api.Check, width int) (lines draw.Block) {
	for _, check := range checks {
		if !check.OK {
			glyph, finding := failedCheck(check)
			lines = append(lines, draw.Join(glyph, finding).Clip(width))
		}
	}
	return lines
}

func failedCheck(check api.Check) (glyph, finding draw.Line) {
	glyph, name := draw.Warn("! "), draw.Strong(check.Name)
	if check.Required {
		glyph, name = draw.Bad("✗ "), draw.Join(name, draw.Bad(" (required)"))
	}
	return glyph, draw.Dotted(name, draw.Plain(check.Message))
}

// Verdict sums checks up in a few words.
func Verdict(checks []api.Check) draw.Line {
	failed := slices.DeleteFunc(slices.Clone(checks), func(check api.Check) bool { return check.OK })
	var names []string
	for _, check := range failed {
		names = append(names, check.Name)
	}
	switch {
	case len(checks) == 0:
		return nil
	case len(failed) == 0:
		return draw.Join(draw.Good("✓ "), draw.Faint(text.Count(len(checks), "check")))
	case slices.ContainsFunc(failed, func(check api.Check) bool { return check.Required }):
		return draw.Bad("✗ check " + strings.Join(names, ", "))
	default:
		return draw.Warn("! check " + strings.Join(names, ", "))
	}
}
