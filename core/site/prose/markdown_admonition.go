package prose

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// admonitionParser reads MkDocs's admonitions and tabs, whose indented blocks would otherwise pass for code
// or for one paragraph.
type admonitionParser struct{}

// admonition passes for a quotation, since it is never rendered.
type admonition struct {
	ast.Blockquote
	start int
}

var admonitionOpening = regexp.MustCompile(`^ *(?:(?:!!!|\?\?\?\+?) *\w|===[!+]* +")`)

func (admonitionParser) Trigger() []byte { return []byte("!?=") }

func (admonitionParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if !admonitionOpening.Match(line) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return &admonition{start: segment.Start}, parser.HasChildren
}

func (admonitionParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	const indent = 4
	if line, _ := reader.PeekLine(); !util.IsBlank(line) {
		start, padding := util.IndentPosition(line, reader.LineOffset(), indent)
		if start < 0 {
			return parser.Close
		}
		reader.AdvanceAndSetPadding(start, padding)
	}
	return parser.Continue | parser.HasChildren
}

func (admonitionParser) Close(ast.Node, text.Reader, parser.Context) {}

func (admonitionParser) CanInterruptParagraph() bool { return true }

func (admonitionParser) CanAcceptIndentedLine() bool { return false }
