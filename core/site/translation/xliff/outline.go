package xliff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// line is a line of an outline that is not blank. Blank lines would match anywhere, so they are not compared.
type line struct {
	gap  string // the blank lines before it
	text string
}

// linesOf returns an outline's lines, and the white space that ends it.
func linesOf(outline string) (lines []line, end string) {
	trimmed := strings.TrimRight(outline, " \t\r\n")
	var gap string
	for text := range strings.Lines(trimmed) {
		if strings.TrimSpace(text) == "" {
			gap += text
		} else {
			lines, gap = append(lines, line{gap: gap, text: strings.TrimRight(text, "\r\n")}), ""
		}
	}
	return lines, outline[len(trimmed):]
}

func compare(older, newer []line) []lcs.Diff {
	texts := func(lines []line) (all []string) {
		for _, l := range lines {
			all = append(all, l.text)
		}
		return all
	}
	return lcs.DiffLines(texts(older), texts(newer))
}

// mergeOutlines returns theirs, the original's outline, with the changes that the copy's editors made from base to ours.
// Where both changed a line, the original wins, but a block of the editors' own is always kept.
func mergeOutlines(base, ours, theirs string) string {
	switch base {
	case theirs:
		return ours
	case ours:
		return theirs
	}
	baseLines, _ := linesOf(base)
	m := outlineMerge{removed: map[int]bool{}, added: map[int][]int{}}
	m.ours, _ = linesOf(ours)
	m.theirs, m.end = linesOf(theirs)
	m.follow(baseLines)
	for _, d := range compare(baseLines, m.ours) {
		m.apply(d)
	}
	if strings.Contains(theirs, "\r\n") {
		return m.write("\r\n")
	}
	return m.write("\n")
}

type outlineMerge struct {
	ours, theirs []line
	end          string
	inTheirs     []int         // for each line of the base, its position in theirs, or none
	isNew        []bool        // for each line of theirs
	after        []int         // for each line of the base, where what follows it goes in theirs
	removed      map[int]bool  // by position in theirs
	added        map[int][]int // lines of ours, by the position in theirs that they go before
}

// follow finds what has become of the base's lines in theirs.
func (m *outlineMerge) follow(base []line) {
	differences := compare(base, m.theirs)
	m.inTheirs, m.after = slices.Repeat([]int{none}, len(base)), make([]int, len(base))
	for i, origin := range unchangedOrigins(differences, len(m.theirs)) {
		m.isNew = append(m.isNew, origin == none)
		if origin != none {
			m.inTheirs[origin], m.after[origin] = i, i+1
		}
	}
	for _, d := range differences {
		for i := d.Start; i < d.End; i++ {
			m.after[i] = d.ReplEnd
		}
	}
}

// apply carries one of the editors' changes over to theirs.
func (m *outlineMerge) apply(d lcs.Diff) {
	replaced := m.inTheirs[d.Start:d.End]
	for _, i := range replaced {
		m.removed[i] = true
	}
	added := positions(d.ReplStart, d.ReplEnd)
	hasOwnBlock := slices.ContainsFunc(added, func(i int) bool { return strings.Contains(m.ours[i].text, ownKey) })
	if len(added) == 0 || slices.Contains(replaced, none) && !hasOwnBlock {
		return
	}
	at := 0
	if d.Start > 0 {
		at = m.after[d.Start-1]
	}
	// A paragraph goes after the rows or items by which the original has lengthened a table or a list.
	for m.ours[d.ReplStart].gap != "" && at > 0 && at < len(m.theirs) && m.isNew[at] && m.theirs[at].gap == "" {
		at++
	}
	m.added[at] = append(m.added[at], added...)
}

func (m *outlineMerge) write(newline string) string {
	var out strings.Builder
	add := func(l line, startsBlock bool) {
		switch {
		case out.Len() == 0:
			if len(m.theirs) > 0 {
				out.WriteString(m.theirs[0].gap)
			}
		case l.gap == "" && startsBlock:
			out.WriteString(newline + newline)
		default:
			out.WriteString(newline + l.gap)
		}
		out.WriteString(l.text)
	}
	startsBlock := true
	for at := range len(m.theirs) + 1 {
		for _, i := range m.added[at] {
			add(m.ours[i], false)
			startsBlock = i+1 == len(m.ours) || m.ours[i+1].gap != ""
		}
		if at == len(m.theirs) {
			break
		}
		next := m.theirs[at]
		switch {
		case m.removed[at]: // what follows takes its place, at the start of a list for example
			startsBlock = startsBlock || next.gap != "" && len(m.added[at]) == 0
		case len(m.added[at]) > 0 && !startsBlock && !m.isNew[at]: // the editors have joined their line to it
			add(line{text: next.text}, false)
		default:
			add(next, startsBlock)
			startsBlock = false
		}
	}
	return out.String() + m.end
}
