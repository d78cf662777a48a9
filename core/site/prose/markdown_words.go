package prose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

// Extent is a range of a source's bytes.
type Extent struct{ Start, End int }

// Passage is a paragraph, a heading, a term, a table's cell, a callout's title or a stretch of HTML in a Markdown body.
type Passage struct {
	Extent
	IsHTML bool
	Words  []Extent // in order; all between them is markup, code or a template. See Unwrap for the line breaks in them.
	Labels []Label  // in order
	Titles []Extent // of links, in order; each stands between quotation marks, and holds no template

	captions []Extent // words inside markup: a link's title, or a tag's alt or title
}

// Label is the text of a link such as [label] or [label][], which also names its definition. If that text
// changes, the link holds only with Insert written at At.
type Label struct {
	Extent
	At     int
	Insert string
}

var wordParser = goldmark.New(
	goldmark.WithExtensions(extension.GFM, extension.Footnote, extension.DefinitionList),
	goldmark.WithParserOptions(parser.WithAttribute(), parser.WithBlockParsers(util.Prioritized(admonitionParser{}, 0)))).Parser()

// Passages says where a Markdown body has prose, in the order of its source.
func Passages(body string) []Passage {
	passages, callouts := readPassages(body)
	for _, at := range callouts {
		passages = append(passages, calloutTitleAt(body, at)...)
	}
	slices.SortFunc(passages, func(a, b Passage) int { return a.Start - b.Start }) // the parser gathers footnotes at the end
	return passages
}

// readPassages also returns where the lines start that may open a callout or a tab.
func readPassages(body string) (passages []Passage, callouts []int) {
	parsed := maskAll(extensions, maskTemplates(body))
	masked := maskAll(annotations, parsed)
	_ = ast.Walk(wordParser.Parse(text.NewReader([]byte(parsed))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if opened, isAdmonition := node.(*admonition); entering && isAdmonition {
			callouts = append(callouts, opened.start)
		}
		if !entering || node.Type() != ast.TypeBlock || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		lines := node.Lines()
		start, end := lines.At(0).Start, lines.At(lines.Len()-1).Stop
		p := passageReader{body: body, parsed: parsed, masked: masked, isTitle: map[Extent]bool{}}
		p.Extent = Extent{start, start + len(strings.TrimRight(body[start:end], " \t\r\n"))}
		switch definition, isDefinition := node.(*ast.LinkReferenceDefinition); {
		case isDefinition:
			p.title(start, definition.Title)
		case node.Kind() == ast.KindHTMLBlock && node.Parent().Kind() != ast.KindBlockquote:
			p.IsHTML = true
			p.html(p.Extent)
		case node.FirstChild() != nil && node.FirstChild().Type() == ast.TypeInline:
			p.inlines(node)
		default:
			return ast.WalkContinue, nil
		}
		passages, callouts = append(passages, p.passages(lines)...), append(callouts, p.maskedLines(lines)...)
		return ast.WalkSkipChildren, nil
	})
	return passages, callouts
}

// passageReader reads a block as one passage, and then divides that.
type passageReader struct {
	Passage
	body, parsed, masked string
	inCode               int             // how many of HTML's elements for code are open
	isTitle              map[Extent]bool // for each of the captions
}

func (p *passageReader) passages(lines *text.Segments) (passages []Passage) {
	slices.SortFunc(p.captions, func(a, b Extent) int { return a.Start - b.Start })
	labels := p.Labels
	for _, part := range p.divide(lines) {
		passage := Passage{Extent: part, IsHTML: p.IsHTML, captions: unmasked(p.masked, clip(p.captions, part)...)}
		passage.Titles = slices.DeleteFunc(slices.Compact(clip(p.captions, part)), func(caption Extent) bool {
			return !p.isTitle[caption] || strings.Contains(p.masked[caption.Start:caption.End], mask)
		})
		passage.Words = joinWrapped(p.body, unmasked(p.masked, clip(p.Words, part)...))
		for ; len(labels) > 0 && labels[0].At <= part.End; labels = labels[1:] {
			if labels[0].At >= part.Start {
				passage.Labels = append(passage.Labels, labels[0])
			}
		}
		passages = append(passages, passage)
	}
	return passages
}

// addWords joins what the parser has cut at a character that turned out to be no markup.
func (p *passageReader) addWords(start, end int) {
	last := len(p.Words) - 1
	switch end = min(end, p.End); {
	case start >= end, p.inCode > 0:
	case last < 0 && start >= p.Start, last >= 0 && start > p.Words[last].End:
		p.Words = append(p.Words, Extent{start, end})
	case last >= 0 && start == p.Words[last].End:
		p.Words[last].End = end
	}
}

// html reads a block of HTML, or one tag among Markdown.
func (p *passageReader) html(markup Extent) {
	end := markup.Start
	for tokens := html.NewTokenizer(strings.NewReader(p.parsed[markup.Start:markup.End])); tokens.Next() != html.ErrorToken; {
		start := end
		end += len(tokens.Raw())
		token := tokens.Token()
		isCode := slices.Contains([]string{"script", "style", "pre", "code"}, token.Data)
		switch {
		case token.Type == html.StartTagToken && isCode:
			p.inCode++
		case token.Type == html.EndTagToken && isCode:
			p.inCode = max(0, p.inCode-1)
		case token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken:
			p.attributes(start, end)
		case token.Type == html.TextToken && strings.TrimSpace(p.masked[start:end]) != "":
			p.addWords(start, end)
		}
	}
}

func (p *passageReader) inlines(parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Text:
			p.addWords(node.Segment.Start, node.Segment.Stop)
		case *ast.CodeSpan:
		case *gfm.TaskCheckBox: // it counts only at the start of its item
			p.Start += len("[x]")
		case *ast.RawHTML:
			p.html(Extent{node.Segments.At(0).Start, node.Segments.At(node.Segments.Len() - 1).Stop})
		case *ast.Link:
			p.link(node, node.Reference, node.Title)
		case *ast.Image:
			p.link(node, node.Reference, node.Title)
		default:
			p.inlines(node)
		}
	}
}

var (
	linkLabel     = regexp.MustCompile(`^!?\[((?s:[^\\\]]|\\.)*)\]`)
	readAttribute = regexp.MustCompile(`\s(?:alt|title)=("[^"]*"|'[^']*')`)
)

func (p *passageReader) link(node ast.Node, reference *ast.ReferenceLink, title []byte) {
	p.inlines(node)
	start := node.Pos()
	if reference == nil {
		p.title(start, title)
		return
	}
	found := linkLabel.FindStringSubmatchIndex(p.masked[start:])
	if reference.Type == ast.ReferenceLinkFull || found == nil {
		return
	}
	label := Label{Extent: Extent{start + found[2], start + found[3]}}
	name := Unwrap(p.body[label.Start:label.End])
	label.At, label.Insert = label.End+len("]"), "["+name+"]"
	if reference.Type == ast.ReferenceLinkCollapsed {
		label.At, label.Insert = label.End+len("]["), name
	}
	p.Labels = append(p.Labels, label)
}

// title looks for a link's title, since the parser does not say where that stands.
func (p *passageReader) title(from int, title []byte) {
	if len(title) == 0 {
		return
	}
	if last := len(p.Words) - 1; last >= 0 {
		from = max(from, p.Words[last].End)
	}
	for _, quote := range []string{`"`, `'`} {
		if at := strings.Index(p.parsed[from:p.End], quote+string(title)+quote); at >= 0 {
			found := Extent{from + at + 1, from + at + 1 + len(title)}
			p.captions, p.isTitle[found] = append(p.captions, found), true
			return
		}
	}
}

func (p *passageReader) attributes(start, end int) {
	for _, found := range readAttribute.FindAllStringSubmatchIndex(p.masked[start:end], -1) {
		p.captions = append(p.captions, Extent{start + found[2] + 1, start + found[3] - 1})
	}
}
