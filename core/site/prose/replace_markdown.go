package prose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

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
		replaced, total = r.inSource(body)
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
		if replaced = spliced(body, splices); total == 0 || r.added > maxAdded || slices.Equal(markupOf(replaced), markupOf(body)) {
			return replaced, total, nil
		}
	}
	return "", 0, fault.Invalid.New("replacing %.80q would change the markup around it, such as emphasis or a link; edit the page's file", r.Find)
}

// inSource also replaces in markup and code.
func (r *Replacer) inSource(body string) (replaced string, total int) {
	here := *r
	if strings.Contains(r.With, "|") && !strings.Contains(r.Find, "|") && slices.Contains(markupOf(body), gfm.KindTable) {
		here.With = strings.ReplaceAll(r.With, "|", `\|`)
	}
	replaced, total = around(tagEnds, r.unwrapProse(body), here.replaceAll)
	r.added = here.added
	return replaced, total
}

// escaper is EscapeMarkdown, or something that does less.
type escaper func(before, words string) string

// escapeSparingly is for what markupOf cannot see: a table's cell that gets cut off, and a template.
func escapeSparingly(_, words string) string {
	return strings.NewReplacer("|", `\|`, "{{", "&#123;{", "{%", "&#123;%").Replace(words)
}

// markupOf lists a body's markup in order. Words may come and go, and with them paragraphs and bare addresses.
func markupOf(body string) (kinds []ast.NodeKind) {
	plain := []ast.NodeKind{ast.KindText, ast.KindString, ast.KindParagraph, ast.KindTextBlock, ast.KindAutoLink}
	_ = ast.Walk(wordParser.Parse(text.NewReader([]byte(maskAll(extensions, maskTemplates(body))))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && !slices.Contains(plain, node.Kind()) {
			kinds = append(kinds, node.Kind())
		}
		return ast.WalkContinue, nil
	})
	return kinds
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
	case isCaption:
		quote := body[words.Start-1 : words.Start]
		return strings.ReplaceAll(escape(quote, r.With), quote, html.EscapeString(quote))
	case passage.IsHTML:
		return EscapeHTMLInMarkdown(r.With)
	default:
		return escape("", r.With)
	}
}
