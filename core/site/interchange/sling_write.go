package interchange

import (
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wftui/wftui/core/site/content"
)

// WriteJSON writes a tree as indented Sling JSON: each node's type, its properties by name, and its
// children in order. Of a binary it gives only the size, as Sling does.
func WriteJSON(w io.Writer, root *content.Node) error {
	s := slingWriter{encoder: jsontext.NewEncoder(w,
		jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	s.node(root)
	return s.err
}

// slingWriter keeps its first error, and writes nothing after it.
type slingWriter struct {
	encoder *jsontext.Encoder
	err     error
}

func (s *slingWriter) node(node *content.Node) {
	s.token(jsontext.BeginObject)
	if node.Type != "" {
		s.property(content.PrimaryTypeProp, content.String(node.Type))
	}
	for _, name := range slices.Sorted(maps.Keys(node.Props)) {
		s.property(name, node.Props[name])
	}
	for _, child := range node.Children {
		s.token(jsontext.String(child.Name))
		s.node(child)
	}
	s.token(jsontext.EndObject)
}

func (s *slingWriter) property(name string, v content.Value) {
	if v.Type == content.TypeBinary {
		s.property(binaryPrefix+name, content.Long(v.Size))
		return
	}
	s.token(jsontext.String(keyPrefixes[v.Type] + name))
	if !v.List {
		s.item(v.Type, v.Text())
		return
	}
	s.token(jsontext.BeginArray)
	for _, item := range v.Items {
		s.item(v.Type, item)
	}
	s.token(jsontext.EndArray)
}

func (s *slingWriter) item(t content.Type, item string) {
	switch t {
	case content.TypeLong, content.TypeBoolean:
		s.literal(item)
	case content.TypeDouble:
		if !strings.ContainsAny(item, ".e") {
			item += ".0" // or it would come back as a Long
		}
		s.literal(item)
	case content.TypeDecimal:
		if jsontext.Value(item).IsValid() {
			s.literal(item)
		} else { // such as "+1." or ".5"
			f, _ := strconv.ParseFloat(item, 64)
			s.token(jsontext.Float(f))
		}
	default:
		s.token(jsontext.String(item))
	}
}

func (s *slingWriter) token(token jsontext.Token) {
	if s.err == nil {
		s.err = s.encoder.WriteToken(token)
	}
}

func (s *slingWriter) literal(written string) {
	if s.err == nil {
		s.err = s.encoder.WriteValue(jsontext.Value(written))
	}
}
