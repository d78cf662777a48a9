package prose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// tagEnds are the slashes of markup, which an address such as /b must not match.
	tagEnds  = regexp.MustCompile(`</[\w-]+\s*>|\{\{[<%]\s*/[\w-]+|/>`)
	entities = regexp.MustCompile(`&#?\w{1,32};`)
)

// splice puts text in the place of an extent.
type splice struct {
	Extent
	text string
}

func (r *Replacer) inMarkdown(body string) (replaced string, total int) {
	if r.changesAddresses() {
		return around(tagEnds, r.unwrapProse(body), r.replaceAll)
	}
	var splices []splice
	for _, passage := range Passages(body) {
		changes, count := r.inPassage(body, passage)
		splices, total = append(splices, changes...), total+count
	}
	return spliced(body, splices), total
}

// isPhrase reports whether a line wrap could divide Find.
func (r *Replacer) isPhrase() bool { return strings.Contains(r.Find, " ") }

// unwrapProse is unwrapFound for all the words of a body.
func (r *Replacer) unwrapProse(body string) string {
	if !r.isPhrase() {
		return body
	}
	var splices []splice
	for _, passage := range Passages(body) {
		for _, words := range passage.Words {
			splices = append(splices, splice{words, r.unwrapFound(body[words.Start:words.End])})
		}
	}
	return spliced(body, splices)
}

func spliced(body string, splices []splice) string {
	slices.SortFunc(splices, func(a, b splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		if s.Start >= done { // two links may have led to the same title
			out.WriteString(body[done:s.Start] + s.text)
			done = s.End
		}
	}
	return out.String() + body[done:]
}

// unwrapFound joins the lines that divide an occurrence of Find, and keeps all other line breaks.
func (r *Replacer) unwrapFound(words string) string {
	var found []Extent // in the unwrapped words
	at := 0
	for before := range strings.SplitSeq(Unwrap(words), r.Find) {
		at += len(before) + len(r.Find)
		found = append(found, Extent{at - len(r.Find), at})
	}
	var out strings.Builder
	done, unwrapped := 0, 0
	for _, lineBreak := range softBreak.FindAllStringIndex(words, -1) {
		unwrapped += lineBreak[0] - done
		if len(clip(found, Extent{unwrapped, unwrapped + 1})) > 0 {
			out.WriteString(words[done:lineBreak[0]] + " ")
		} else {
			out.WriteString(words[done:lineBreak[1]])
		}
		done, unwrapped = lineBreak[1], unwrapped+1
	}
	return out.String() + words[done:]
}

func (r *Replacer) inPassage(body string, passage Passage) (splices []splice, total int) {
	var changed []int // where those of the words start
	for i, extent := range slices.Concat(passage.Words, passage.captions) {
		here := Replacer{Find: r.Find, With: r.escapedFor(body, passage, extent, i >= len(passage.Words)), added: r.added}
		words, count := around(entities, r.unwrapFound(body[extent.Start:extent.End]), here.inText)
		if r.added = here.added; count == 0 {
			continue
		}
		splices, total = append(splices, splice{extent, words}), total+count
		if i < len(passage.Words) {
			changed = append(changed, extent.Start)
		}
	}
	for _, label := range passage.Labels {
		if i, _ := slices.BinarySearch(changed, label.Start); i < len(changed) && changed[i] < label.End {
			r.added += len(label.Insert)
			splices = append(splices, splice{Extent{label.At, label.At}, label.Insert})
		}
	}
	return splices, total
}

// escapedFor returns With as it must be written among some words, so that it stays text.
func (r *Replacer) escapedFor(body string, passage Passage, words Extent, isCaption bool) string {
	const inLine = "-" // any markup after which no block begins
	switch {
	case isCaption && (passage.IsHTML || strings.HasSuffix(body[:words.Start-1], "=")): // of a tag
		return strings.NewReplacer(`"`, "&#34;", "'", "&#39;").Replace(EscapeHTMLInMarkdown(r.With))
	case isCaption:
		return EscapeTitle(body[words.Start-1:words.Start], r.With)
	case passage.IsHTML:
		return EscapeHTMLInMarkdown(r.With)
	case words.Start == passage.Start && strings.HasPrefix(body[words.Start:], r.Find):
		return EscapeMarkdown("", r.With)
	default:
		return EscapeMarkdown(inLine, r.With)
	}
}
