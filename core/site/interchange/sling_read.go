package interchange

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange/internal/scalar"
)

// slingParser streams tokens, because the order of an object's keys is the order of its children.
type slingParser struct {
	decoder *jsontext.Decoder
	nodes   int
}

// readDocument parses a document's spans, which are these files.
func (s *slingFile) readDocument(path string, outline *jsonOutline, spans []*file, isRoot bool) (*document, error) {
	root := &content.Node{Name: rootName(path)}
	var p slingParser
	for i, own := range spans {
		if own.size > maxTextBytes {
			return nil, s.invalid(errTooMuchText)
		}
		members, err := own.readAll(nil)
		if err != nil {
			return nil, err
		}
		// A span may open with the comma that follows a child. In braces, the rest is an object.
		skipped := len(members) - len(bytes.TrimLeft(members, " \t\r\n,"))
		p.decoder = jsontext.NewDecoder(bytes.NewBuffer(slices.Concat([]byte("{"), members[skipped:], []byte("}"))), jsontext.AllowDuplicateNames(true))
		if err := p.object(root, depthOf(path), len(strings.TrimSuffix(path, "/"))); err != nil {
			return nil, s.locate(err, p.decoder, outline.spans[i].start+int64(skipped-len("{")))
		}
	}
	read := &document{root: inDocument(path, root), order: outline.order}
	// A root that merely lists its children must not replace the folder that they go into.
	if root.Type == "" && (!isRoot || root.Props != nil || root.Child(content.ContentName) != nil) {
		root.Type, read.isUntyped = content.UnstructuredType, isRoot
	}
	return read, nil
}

func (p *slingParser) object(node *content.Node, depth, pathBytes int) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	var childNames map[string]bool
	for {
		token, err := p.decoder.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return err
		}
		key := token.String()
		if p.decoder.PeekKind() != jsontext.KindBeginObject {
			if err := p.property(node, key); err != nil {
				return fmt.Errorf("property %.80q: %w", key, err)
			}
			continue
		}
		if childNames[key] {
			return fmt.Errorf("the node %.80q occurs twice", key)
		} else if childNames == nil {
			childNames = map[string]bool{}
		}
		childNames[key] = true
		child := &content.Node{Name: key, Type: content.UnstructuredType}
		node.Children = append(node.Children, child)
		if err := p.child(child, depth+1, pathBytes+1+len(key)); err != nil {
			return err
		}
	}
}

func (p *slingParser) child(node *content.Node, depth, pathBytes int) error {
	if p.nodes++; p.nodes > maxNodes {
		return fmt.Errorf("more than %d nodes in one page; split it up", maxNodes)
	}
	if err := checkPlace(node.Name, depth, pathBytes); err != nil {
		return err
	}
	return p.object(node, depth, pathBytes)
}

func (p *slingParser) property(node *content.Node, key string) error {
	scalars, isList, err := p.scalars()
	if err != nil || len(scalars) == 0 && !isList {
		return err
	}
	name, stated := splitKey(key)
	v, err := scalar.Value(scalars, isList, stated)
	_, taken := node.Props[name]
	switch {
	case err != nil:
		return err
	case taken:
		return errors.New("it occurs twice")
	case name == content.PrimaryTypeProp:
		node.Type, err = typeOfNode(v)
		return err
	case strings.HasPrefix(name, binaryPrefix) && v.Type == content.TypeLong:
		name, v = name[len(binaryPrefix):], absentBinary
	}
	if node.Props == nil {
		node.Props = content.Properties{}
	}
	node.Props[name] = v
	return content.CheckName(name)
}

// scalars reads one value or a list of values, leaving out nulls.
func (p *slingParser) scalars() (scalars []scalar.Scalar, isList bool, err error) {
	for {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return nil, false, err
		}
		switch kind := token.Kind(); {
		case kind == jsontext.KindBeginArray && !isList:
			isList = true
		case kind == jsontext.KindEndArray:
			return scalars, true, nil
		case kind == jsontext.KindBeginArray || kind == jsontext.KindBeginObject:
			return nil, false, errors.New("a list holds only text, numbers or booleans; in Sling JSON, each child node has a key of its own")
		case kind != jsontext.KindNull:
			scalars = append(scalars, scalarOf(token))
		}
		if !isList {
			return scalars, false, nil
		}
	}
}

// locate adds the file and line to the error of a decoder that began at an offset. It reads the file
// again, so that good files never pay for counting lines.
func (s *slingFile) locate(err error, decoder *jsontext.Decoder, began int64) error {
	offset := decoder.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, fmt.Errorf("bad JSON: %w; look for a comment, a missing quote, or a comma too many or too few", syntax.Err)
	}
	line, before := 1, bufio.NewReader(io.NewSectionReader(s.bytes, 0, began+offset))
	for c, end := before.ReadByte(); end == nil; c, end = before.ReadByte() {
		if c == '\n' {
			line++
		}
	}
	return s.invalidAt(line, err)
}
