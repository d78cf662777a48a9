package prose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/wftui/wftui/core/fault"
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

// inMarkdown writes With as it is if that leaves the markup alone, and else escaped. Needless escapes would break
// addresses, and hide the words from the next search.
func (r *Replacer) inMarkdown(body string) (replaced string, total int, err error) {
	if r.changesAddresses() {
		replaced, total = r.inSource(r.unwrapProse(body))
		meansMarkup := strings.ContainsAny(r.Find, "<>[]{}*`|\n")
		if total > 0 && !meansMarkup && !isTangled(body) && !r.keepsMarkup(body, replaced) {
			return "", 0, r.breaksMarkup()
		}
		return replaced, total, nil
	}
	passages, added := Passages(body), r.added
	for _, escape := range []escaper{escapeSparingly, EscapeMarkdown} {
		var splices []splice
		r.added, total = added, 0
		for _, passage := range passages {
			changes, count := r.inPassage(body, passage, escape)
			splices, total = append(splices, changes...), total+count
		}
		if replaced = spliced(body, splices); total == 0 || r.keepsMarkup(body, replaced) {
			return replaced, total, nil
		}
	}
	return "", 0, r.breaksMarkup()
}

func (r *Replacer) breaksMarkup() error {
	return fault.Invalid.New("replacing %.80q would change the markup around it, such as emphasis or a link; edit the page's file", r.Find)
}

// keepsMarkup lets a paragraph go with its words, but not fall apart at a line that has become empty.
func (r *Replacer) keepsMarkup(body, replaced string) bool {
	if r.added > maxAdded {
		return true // Properties reports that
	}
	was, paragraphs := markupOf(body)
	is, paragraphsNow := markupOf(replaced)
	return slices.Equal(was, is) && (paragraphsNow <= paragraphs || strings.Contains(r.With, "\n"))
}

// inSource also replaces in markup and code, where With is written as it is.
func (r *Replacer) inSource(body string) (replaced string, total int) {
	var out strings.Builder
	done := 0
	writeUntil := func(end int, with string) {
		here := Replacer{Find: r.Find, With: with, added: r.added}
		part, count := around(tagEnds, body[done:end], here.replaceAll)
		out.WriteString(part)
		done, total, r.added = end, total+count, here.added
	}
	if inProse := escapeSparingly("", r.With); inProse != r.With && !isTangled(body) {
		for _, passage := range Passages(body) {
			for _, words := range passage.Words {
				if !passage.IsHTML && words.Start >= done && strings.Contains(body[words.Start:words.End], r.Find) {
					writeUntil(words.Start, r.With)
					writeUntil(words.End, inProse)
				}
			}
		}
	}
	writeUntil(len(body), r.With)
	return out.String(), total
}

// markupOf lists a body's markup in order, and counts its paragraphs. Bare addresses count as words.
func markupOf(body string) (kinds []ast.NodeKind, paragraphs int) {
	plain := []ast.NodeKind{ast.KindText, ast.KindString, ast.KindParagraph, ast.KindTextBlock, ast.KindAutoLink}
	_ = ast.Walk(wordParser.Parse(text.NewReader([]byte(maskAll(extensions, maskTemplates(body))))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && !slices.Contains(plain, node.Kind()) {
			kinds = append(kinds, node.Kind())
		} else if entering && node.Kind() == ast.KindParagraph {
			paragraphs++
		}
		return ast.WalkContinue, nil
	})
	return kinds, paragraphs
}

// findWithEntities returns Find as many editors write it into Markdown.
func (r *Replacer) findWithEntities() string { return strings.ReplaceAll(r.Find, "&", "&amp;") }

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

func (r *Replacer) inPassage(body string, passage Passage, escape escaper) (splices []splice, total int) {
	var changed []int // where those of the words start
	for i, extent := range slices.Concat(passage.Words, passage.captions) {
		here := Replacer{Find: r.Find, With: r.escapedFor(body, passage, extent, i >= len(passage.Words), escape), added: r.added}
		written := strings.ReplaceAll(body[extent.Start:extent.End], r.findWithEntities(), r.Find)
		words, count := around(entities, r.unwrapFound(written), here.inText)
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
func (r *Replacer) escapedFor(body string, passage Passage, words Extent, isCaption bool, escape escaper) string {
	switch {
	case isCaption && strings.HasSuffix(strings.TrimRight(body[:words.Start-1], " "), "="): // a tag's attribute
		return quoteEscaper.Replace(EscapeHTMLInMarkdown(r.With))
	case isCaption:
		return escape.inTitle(body[words.Start-1:words.Start], r.With)
	case passage.IsHTML:
		return EscapeHTMLInMarkdown(r.With)
	default:
		return escape("", r.With)
	}
}
