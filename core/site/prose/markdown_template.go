package prose

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// templateAsWritten keeps Markdown's marks inside a shortcode or a Liquid tag, which a generator reads first.
type templateAsWritten struct{}

var templateClosings = map[string]string{"{{": "}}", "{%": "%}"}

func (templateAsWritten) Trigger() []byte { return []byte("{") }

func (templateAsWritten) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	opening := string(line[:min(2, len(line))])
	closing, opens := templateClosings[opening]
	if !opens {
		return nil
	}
	written := []byte(opening)
	for block.Advance(len(opening)); ; block.AdvanceLine() {
		line, _ = block.PeekLine()
		// Stopping at the next opening keeps the time linear.
		before, _, reopens := bytes.Cut(line, []byte(opening))
		if end := bytes.Index(before, []byte(closing)); end >= 0 {
			block.Advance(end + len(closing))
			tag := ast.NewString(append(written, line[:end+len(closing)]...))
			tag.SetRaw(true)
			return tag
		}
		if reopens || line == nil {
			return nil
		}
		written = append(written, line...)
	}
}
