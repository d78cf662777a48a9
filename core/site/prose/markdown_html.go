package prose

import (
	"html"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// htmlAsWritten renders raw HTML as its source, where comments, styles and attributes cannot hide from a reviewer.
type htmlAsWritten struct{}

func (htmlAsWritten) RegisterFuncs(funcs renderer.NodeRendererFuncRegisterer) {
	funcs.Register(ast.KindRawHTML, writeSource)
	funcs.Register(ast.KindHTMLBlock, writeSource)
}

func writeSource(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var markup string
	switch node := node.(type) {
	case *ast.RawHTML:
		markup = html.EscapeString(string(node.Segments.Value(source)))
	case *ast.HTMLBlock:
		written := string(node.Lines().Value(source))
		if node.HasClosure() {
			written += string(node.ClosureLine.Value(source))
		}
		markup = "<pre>" + html.EscapeString(written) + "</pre>"
	}
	_, err := w.WriteString(markup)
	return ast.WalkContinue, err
}
