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

// WriteJSON writes a tree as indented Sling JSON: each node's type, its properties by name, and its
// children in order. Of a binary it gives only the size, as Sling does.
func WriteJSON(w io.Writer, root *content.Node) error {
	_, err := w.Write(append(appendJSONNode(make([]byte, 0, usualJSONBytes), root, 0), '\n'))
	return err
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
		return piece(func() []byte { return appendJSONNode(slices.Grow(label, usualJSONBytes), document.load(), depth) })
	}
	node := document.load()
	err := piece(func() []byte { return appendJSONProperties(append(label, '{'), node, depth+1) })
	for i := 0; err == nil && i < len(node.Children); i++ {
		child := node.Children[i]
		childLabel := appendJSONKey(nil, child.Name, depth+1, i == 0 && node.Type == "" && len(node.Props) == 0)
		if child.Name == content.ContentName {
			err = piece(func() []byte { return appendJSONNode(childLabel, child, depth+1) })
		} else {
			err = queueJSON(q, exportedAt(document.Content, content.Join(document.path, child.Name)), childLabel, depth+1)
		}
	}
	if err != nil {
		return err
	}
	return piece(func() []byte { return append(appendNewLine(nil, depth), '}') })
}

func appendJSONNode(b []byte, node *content.Node, depth int) []byte {
	b = append(b, '{')
	opened := len(b)
	b = appendJSONProperties(b, node, depth+1)
	for _, child := range node.Children {
		b = appendJSONNode(appendJSONKey(b, child.Name, depth+1, len(b) == opened), child, depth+1)
	}
	if len(b) > opened {
		b = appendNewLine(b, depth)
	}
	return append(b, '}')
}

func appendJSONProperties(b []byte, node *content.Node, depth int) []byte {
	opened := len(b)
	if node.Type != "" {
		b = appendJSONString(appendJSONKey(b, content.PrimaryTypeProp, depth, true), node.Type)
	}
	var few [32]string
	for _, name := range appendSortedNames(few[:0], node.Props) {
		value := node.Props[name]
		if value.Type == content.TypeBinary {
			name, value = binaryPrefix+name, content.Long(value.Size)
		} else if value.Type >= content.TypeName {
			name = keyPrefixes[value.Type] + name
		}
		b = appendJSONValue(appendJSONKey(b, name, depth, len(b) == opened), value, depth)
	}
	return b
}

func appendJSONKey(b []byte, key string, depth int, isFirst bool) []byte {
	if !isFirst {
		b = append(b, ',')
	}
	return append(appendJSONString(appendNewLine(b, depth), key), ": "...)
}

func appendNewLine(b []byte, depth int) []byte {
	b = append(b, '\n')
	for range depth {
		b = append(b, "  "...)
	}
	return b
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
