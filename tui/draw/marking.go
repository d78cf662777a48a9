package draw

import (
	"regexp"

	"github.com/wftui/wftui/tui/theme"
)

// Marking gives a tone to what a pattern finds in the line, even across its other tones. With a nil
// pattern it changes nothing.
func (l Line) Marking(pattern *regexp.Regexp, tone theme.Tone) Line {
	if pattern == nil {
		return l
	}
	text := l.String()
	var marked Line
	done, column := 0, 0 // in bytes and in cells
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		start := column + Plain(text[done:match[0]]).Width()
		end := start + Plain(text[match[0]:match[1]]).Width()
		marked = append(append(marked, l.Cut(column, start)...), l.Cut(start, end).In(tone)...)
		done, column = match[1], end
	}
	return append(marked, l.Cut(column, l.Width())...)
}
