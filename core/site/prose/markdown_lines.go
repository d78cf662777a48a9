package prose

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/text"
)

// softBreak is what stands between two lines of one paragraph, also in a quotation or a list.
var softBreak = regexp.MustCompile(`[ \t]?\r?\n[ \t>]*`)

// Unwrap returns Markdown's words with a space for each line break.
func Unwrap(words string) string { return softBreak.ReplaceAllString(words, " ") }

// joinWrapped makes one run of words that only a line break divides.
func joinWrapped(body string, words []Extent) (runs []Extent) {
	for _, next := range words {
		if last := len(runs) - 1; last >= 0 && Unwrap(body[runs[last].End:next.Start]) == " " {
			runs[last].End = next.End
		} else {
			runs = append(runs, next)
		}
	}
	return runs
}

// Some marks count only by their place in a line. They stay outside any passage, so that no change of words moves them.
var (
	// titleMark opens an alert or an abbreviation, whose text ends with the line.
	titleMark = regexp.MustCompile(`^(?:\[![\w-]+\][+-]?|\*\[[^\]]+\]:|#{1,6}[ \t])`)
	// itemMark opens an item where this parser sees none, such as indented in a shortcode.
	itemMark        = regexp.MustCompile(`^(?:[-+*:]|\d{1,3}[.)])[ \t]`)
	blockAttributes = regexp.MustCompile(`^` + attributeList + `|[ \t]` + attributeList + `$`)
	cellMark        = regexp.MustCompile(`\\?\|`)
)

// marksOf returns a line's marks, in order.
func (p *passageReader) marksOf(line Extent) (marks []Extent) {
	written := p.body[line.Start:line.End]
	found := [][]int{titleMark.FindStringIndex(written), itemMark.FindStringIndex(written)}
	switch masked := p.masked[line.Start:line.End]; {
	case strings.Trim(masked, mask+" \t") == "":
		found = [][]int{{0, len(written)}}
	case masked[0] == '|': // kramdown's tables need no header
		found = slices.DeleteFunc(cellMark.FindAllStringIndex(masked, -1), func(at []int) bool { return masked[at[0]] == '\\' })
	default:
		found = append(found, blockAttributes.FindAllStringIndex(written, -1)...)
	}
	for _, at := range found {
		if at != nil && p.isText(line.Start+at[0]) && p.isText(line.Start+at[1]-1) {
			marks = append(marks, Extent{line.Start + at[0], line.Start + at[1]})
		}
	}
	return marks
}

// maskedLines returns where the lines start that are one mark, such as the fence of a callout.
func (p *passageReader) maskedLines(lines *text.Segments) (starts []int) {
	for i := range lines.Len() {
		line := p.trim(lines.At(i).Start, lines.At(i).Stop)
		if strings.HasPrefix(p.masked[line.Start:line.End], mask) && slices.Contains(p.marksOf(line), line) {
			starts = append(starts, line.Start)
		}
	}
	return starts
}

// isText reports whether the parser took a byte for text. A passage must not begin or end inside a tag or code.
func (p *passageReader) isText(at int) bool { return len(clip(p.Words, Extent{at, at + 1})) > 0 }

// divide returns the parts of a block that lie between the marks of its lines.
func (p *passageReader) divide(lines *text.Segments) (parts []Extent) {
	continues, afterTitle := false, false
	add := func(start, end int) {
		part := p.trim(start, end)
		switch {
		case part.Start == part.End:
		case continues:
			parts[len(parts)-1].End = part.End
		default:
			parts, continues = append(parts, part), true
		}
	}
	for i := range lines.Len() {
		line := p.trim(max(p.Start, lines.At(i).Start), lines.At(i).Stop)
		if line.Start == line.End {
			continue
		}
		if afterTitle && continues && (p.isText(parts[len(parts)-1].End-1) || p.isText(line.Start)) {
			continues = false
		}
		at := line.Start
		for _, mark := range p.marksOf(line) {
			add(at, mark.Start)
			at, continues = max(at, mark.End), false
		}
		add(at, line.End)
		afterTitle = titleMark.MatchString(p.body[line.Start:line.End])
	}
	return parts
}

func (p *passageReader) trim(start, end int) Extent {
	const space = " \t\r\n"
	rest := strings.TrimLeft(p.body[min(start, end):end], space)
	start = end - len(rest)
	return Extent{start, start + len(strings.TrimRight(rest, space))}
}

// clip returns what lies within bounds of extents that are in order.
func clip(extents []Extent, bounds Extent) (within []Extent) {
	first := sort.Search(len(extents), func(i int) bool { return extents[i].End > bounds.Start })
	for _, extent := range extents[first:] {
		if extent.Start >= bounds.End {
			break
		}
		within = append(within, Extent{max(extent.Start, bounds.Start), min(extent.End, bounds.End)})
	}
	return within
}
