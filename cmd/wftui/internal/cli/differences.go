package cli

import (
	"cmp"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/x/ansi"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func differenceRow(d api.Difference) []string {
	return []string{d.Kind, cmp.Or(path.Join(d.Path, d.Property), "."), phrase(" → ", d.Before, d.After)}
}

// differences prints a row for each, and then the values of several lines as unified diffs.
func (s *session) differences(title string, differences []api.Difference) {
	var long []api.Difference
	part(s, title, differences, func(d api.Difference) []string {
		if strings.Contains(d.Before+d.After, "\n") || s.env.Terminal && len(d.Before+d.After) > s.env.Width/3 { // a table would cut it
			long = append(long, d)
			d.Before, d.After = "", "see below"
		}
		return differenceRow(d)
	})
	for _, d := range long {
		_, hunks, _ := strings.Cut(udiff.Unified("", "", asLines(d.Before), asLines(d.After)), "\n@@")
		s.prose(path.Join(d.Path, d.Property), []string{"@@" + strings.TrimSuffix(hunks, "\n")})
	}
}

// asLines ends a one-line value, so that its diff does not remark on the missing line end.
func asLines(value string) string {
	if value == "" || strings.Contains(value, "\n") {
		return value
	}
	return value + "\n"
}

// changedLines returns the blocks of a text in which words changed, marked as git marks them.
func changedLines(spans []api.Span) (lines []string) {
	marks := map[string][2]string{"added": {"{+", "+}"}, "removed": {"[-", "-]"}}
	var line strings.Builder
	var changed bool
	end := func() {
		if changed {
			lines = append(lines, line.String())
		}
		line.Reset()
		changed = false
	}
	for _, span := range spans {
		mark, differs := marks[span.Kind]
		for i, piece := range strings.Split(span.Text, "\n") {
			if i > 0 {
				end()
			}
			if piece != "" {
				line.WriteString(mark[0] + piece + mark[1])
				changed = changed || differs
			}
		}
	}
	end()
	return lines
}

// prose prints paragraphs as a part. On a terminal they are wrapped, where a table would cut them.
func (s *session) prose(title string, paragraphs []string) {
	var lines []string
	for _, paragraph := range paragraphs {
		paragraph = strings.ReplaceAll(text.Printable(paragraph), "\t", "    ")
		if s.env.Terminal && s.env.Width > 2*len(partIndent) {
			paragraph = ansi.Wrap(paragraph, s.env.Width-len(partIndent), "")
		}
		lines = append(lines, strings.Split(paragraph, "\n")...)
	}
	part(s, title, lines, func(line string) []string { return []string{line} })
}
