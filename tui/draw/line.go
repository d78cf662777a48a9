// Package draw lays text out. Its Line is the only way onto the screen, and every constructor
// passes its text through text.Line, so what users wrote never reaches a terminal as a command.
package draw

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/theme"
)

// Line is styled text. Its methods return a new Line.
type Line []span

type span struct {
	text        string
	width       int
	tone        theme.Tone
	highlighted bool
	lineBreak   bool // a space, except to Wrap
	click       func()
	wheel       func(rows int)
	standsFor   *pictureRow // nil for text
}

// Toned returns untrusted text in a tone.
func Toned(tone theme.Tone, s string) (line Line) {
	for part := range strings.Lines(s) {
		part, broken := strings.CutSuffix(part, "\n")
		part = text.Line(strings.TrimSuffix(part, "\r"))
		line = append(line, span{text: part, width: ansi.StringWidth(part), tone: tone})
		if broken {
			line = append(line, span{text: " ", width: 1, tone: tone, lineBreak: true})
		}
	}
	return line
}

// Plain is ordinary text.
func Plain(s string) Line { return Toned(theme.Plain, s) }

// Strong is a title.
func Strong(s string) Line { return Toned(theme.Strong, s) }

// Faint is metadata.
func Faint(s string) Line { return Toned(theme.Faint, s) }

// Accent is what has the focus, or a key.
func Accent(s string) Line { return Toned(theme.Accent, s) }

// Good is a success.
func Good(s string) Line { return Toned(theme.Good, s) }

// Warn is something that needs a look.
func Warn(s string) Line { return Toned(theme.Warn, s) }

// Bad is a failure.
func Bad(s string) Line { return Toned(theme.Bad, s) }

// Painted takes one line that the console itself has already styled. Never give it users' text.
func Painted(styled string) Line { return Line{{text: styled, width: ansi.StringWidth(styled)}} }

// Space is a gap of some cells.
func Space(width int) Line { return repeat(theme.Plain, " ", width) }

// Rule is a horizontal line.
func Rule(width int) Line { return repeat(theme.Border, "─", width) }

func repeat(tone theme.Tone, cell string, width int) Line {
	if width <= 0 {
		return nil
	}
	return Line{{text: strings.Repeat(cell, width), width: width, tone: tone}}
}

// Join puts lines end to end.
func Join(parts ...Line) Line { return slices.Concat(parts...) }

// Between joins the parts that are not empty, with a separator.
func Between(separator Line, parts ...Line) (line Line) {
	for _, part := range parts {
		if len(line) > 0 && len(part) > 0 {
			line = append(line, separator...)
		}
		line = append(line, part...)
	}
	return line
}

// Dotted joins the parts that are not empty with faint dots.
func Dotted(parts ...Line) Line { return Between(Faint(" · "), parts...) }

// Width is the number of cells that the line takes.
func (l Line) Width() (width int) {
	for _, s := range l {
		width += s.width
	}
	return width
}

// String is the line's text without styles.
func (l Line) String() string {
	var out strings.Builder
	for _, s := range l {
		out.WriteString(ansi.Strip(s.text))
	}
	return out.String()
}

// In gives the whole line one tone.
func (l Line) In(tone theme.Tone) Line { return l.with(func(s *span) { s.tone = tone }) }

// Highlighted marks the line as the cursor's.
func (l Line) Highlighted() Line { return l.with(func(s *span) { s.highlighted = true }) }

// OnClick makes the line answer the mouse, where no part of it does already.
func (l Line) OnClick(click func()) Line {
	return l.with(func(s *span) {
		if s.click == nil {
			s.click = click
		}
	})
}

func (l Line) with(change func(*span)) Line {
	l = slices.Clone(l)
	for i := range l {
		change(&l[i])
	}
	return l
}
