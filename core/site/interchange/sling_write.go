package interchange

import (
	"bufio"
	"context"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wftui/wftui/core/site/content"
)

// usualJSONBytes holds most pages.
const usualJSONBytes = 24 << 10

// AppendJSON appends a tree as indented Sling JSON: each node's type, its properties by name, and its
// children in order. Of a binary it gives only the size, as Sling does.
func AppendJSON(b []byte, tree content.Tree) []byte { return append(appendJSONTree(b, tree, 0), '\n') }

// WriteJSON writes what AppendJSON appends.
func WriteJSON(w io.Writer, tree content.Tree) error {
	_, err := w.Write(AppendJSON(nil, tree))
	return err
}

func appendJSONTree(b []byte, tree content.Tree, depth int) []byte {
	w := &jsonWriter{b: slices.Grow(b, usualJSONBytes), top: depth, depth: depth}
	tree.Visit(w)
	return w.b
}

// ExportJSON is WriteJSON for the node at a path and all below it, however much that is.
func ExportJSON(ctx context.Context, w io.Writer, from Content, path string) error {
	buffered := bufio.NewWriterSize(w, exportBufferBytes)
	err := inOrder(ctx, func(q *queue[[]byte]) error { return queueJSON(q, exportedAt(from, path), nil, 0) }, func(piece []byte) error {
		_, err := buffered.Write(piece)
		return err
	})
	if err != nil {
		return err
	}
	_ = buffered.WriteByte('\n') // Flush repeats any error
	return buffered.Flush()
}

// queueJSON has a document written in pieces, the first of which starts with label.
func queueJSON(q *queue[[]byte], document exported, label []byte, depth int) error {
	piece := func(write func() []byte) error {
		return q.add(assumedDocumentBytes, func() ([]byte, error) { return write(), nil })
	}
	if !document.isBranch {
		return piece(func() []byte { return appendJSONTree(label, document.load(), depth) })
	}
	node := document.load()
	err := piece(func() []byte { return appendJSONOpening(label, node, depth) })
	for i := 0; err == nil && i < len(node.Children); i++ {
		child := node.Children[i]
		childLabel := appendJSONKey(nil, child.Name, depth+1, i == 0 && node.Type == "" && len(node.Props) == 0)
		if child.Name == content.ContentName {
			err = piece(func() []byte { return appendJSONTree(childLabel, child, depth+1) })
		} else {
			err = queueJSON(q, exportedAt(document.Content, content.Join(document.path, child.Name)), childLabel, depth+1)
		}
	}
	if err != nil {
		return err
	}
	return piece(func() []byte { return append(appendNewLine(nil, depth), '}') })
}

// appendJSONOpening writes a node as far as its children.
func appendJSONOpening(b []byte, node *content.Node, depth int) []byte {
	w := &jsonWriter{b: b, top: depth, depth: depth}
	w.Enter(node.ID, node.Name, node.Type)
	for _, name := range node.Props.AppendNames(nil) {
		w.Property(name, node.Props[name])
	}
	return w.b
}

// jsonWriter is the content.Visitor that appends Sling JSON.
type jsonWriter struct {
	b          []byte
	top, depth int  // the indentation of the root's braces, and of the next key
	isEmpty    bool // the innermost open object has no member yet
}

func (w *jsonWriter) key(name string) {
	w.b, w.isEmpty = appendJSONKey(w.b, name, w.depth, w.isEmpty), false
}

func (w *jsonWriter) Enter(_ content.ID, name, nodeType string) bool {
	if w.depth > w.top {
		w.key(name)
	}
	w.b, w.isEmpty = append(w.b, '{'), true
	w.depth++
	if nodeType != "" {
		w.key(content.PrimaryTypeProp)
		w.b = appendJSONString(w.b, nodeType)
	}
	return true
}

func (w *jsonWriter) Property(name string, value content.Value) {
	if value.Type == content.TypeBinary {
		name, value = binaryPrefix+name, content.Long(value.Size)
	} else if value.Type >= content.TypeName {
		name = keyPrefixes[value.Type] + name
	}
	w.key(name)
	w.b = appendJSONValue(w.b, value, w.depth)
}

func (w *jsonWriter) Leave() {
	w.depth--
	if !w.isEmpty {
		w.b = appendNewLine(w.b, w.depth)
	}
	w.b, w.isEmpty = append(w.b, '}'), false
}

func appendJSONKey(b []byte, key string, depth int, isFirst bool) []byte {
	if !isFirst {
		b = append(b, ',')
	}
	return append(appendJSONString(appendNewLine(b, depth), key), ": "...)
}

var deepestIndent = "\n" + strings.Repeat("  ", 2*content.MaxDepth+2)

func appendNewLine(b []byte, depth int) []byte {
	return append(b, deepestIndent[:min(1+2*depth, len(deepestIndent))]...)
}

func appendJSONString(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // which mends invalid UTF-8 as it reports it
	return b
}

func appendJSONValue(b []byte, v content.Value, depth int) []byte {
	if !v.List {
		return appendJSONItem(b, v.Type, v.Text())
	}
	if len(v.Items) == 0 {
		return append(b, "[]"...)
	}
	separator := byte('[')
	for _, item := range v.Items {
		b, separator = appendJSONItem(appendNewLine(append(b, separator), depth+1), v.Type, item), ','
	}
	return append(appendNewLine(b, depth), ']')
}

func appendJSONItem(b []byte, t content.Type, item string) []byte {
	switch {
	case t == content.TypeDouble && !strings.ContainsAny(item, ".e"):
		return append(append(b, item...), ".0"...) // or it would come back as a Long
	case t == content.TypeDecimal && !jsontext.Value(item).IsValid(): // such as "+1." or ".5"
		f, _ := strconv.ParseFloat(item, 64)
		return strconv.AppendFloat(b, max(-math.MaxFloat64, min(f, math.MaxFloat64)), 'g', -1, 64)
	case t == content.TypeLong, t == content.TypeBoolean, t == content.TypeDouble, t == content.TypeDecimal:
		return append(b, item...)
	default:
		return appendJSONString(b, item)
	}
}
