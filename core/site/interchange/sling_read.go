package interchange

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wftui/wftui/core/site/content"
)

// slingParser streams tokens, because the order of an object's keys is the order of its children.
type slingParser struct {
	decoder  *jsontext.Decoder
	limits   budget
	binaries int
}

func readSlingJSON(file source, o Options) (*Package, error) {
	if o.To == "" {
		return nil, needsTarget(o.Name, "is Sling JSON")
	}
	var p slingParser
	if err := p.limits.addText(file); err != nil {
		return nil, err
	}
	read := &Package{Path: o.To, Root: &content.Node{Name: rootName(o.To)}}
	err := file.readText(func(text io.Reader) error {
		// A property and a child may share a name, so the parser checks for duplicates itself.
		p.decoder = jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true))
		return p.locate(p.document(read.Root, o.To), file)
	})
	if err != nil {
		return nil, err
	}
	// A root that merely lists its children must not replace the folder that they go into.
	if root := read.Root; root.Type == "" && (root.Props != nil || root.Child(content.ContentName) != nil) {
		root.Type, read.untyped = content.UnstructuredType, true
	}
	if p.binaries > 0 {
		read.Warnings = []string{fmt.Sprintf("%s gives only the sizes of its binaries, so they are left out (%d in all)", o.Name, p.binaries)}
	}
	return read, nil
}

func (p *slingParser) document(root *content.Node, path string) error {
	if err := p.object(root, path); err != nil {
		return err
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after the closing brace")
	}
	return nil
}

func (p *slingParser) object(node *content.Node, path string) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	childNames := map[string]bool{}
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
		}
		childNames[key] = true
		if err := p.child(node, path, key); err != nil {
			return err
		}
	}
}

func (p *slingParser) child(parent *content.Node, parentPath, name string) error {
	path, err := p.limits.addNode(parentPath, name)
	if err != nil {
		return err
	}
	child := &content.Node{Name: name, Type: content.UnstructuredType}
	parent.Children = append(parent.Children, child)
	return p.object(child, path)
}

func (p *slingParser) property(node *content.Node, key string) error {
	scalars, isList, err := p.scalars()
	if err != nil || len(scalars) == 0 && !isList {
		return err
	}
	name, stated := splitKey(key)
	v, err := valueOf(scalars, isList, stated)
	_, taken := node.Props[name]
	switch {
	case err != nil:
		return err
	case taken:
		return errors.New("it occurs twice")
	case name == content.PrimaryTypeProp:
		node.Type, err = nodeType(v)
		return err
	case strings.HasPrefix(name, binaryPrefix) && v.Type == content.TypeLong:
		p.binaries++
		return nil
	case node.Props == nil:
		node.Props = content.Properties{}
	}
	node.Props[name] = v
	return content.CheckName(name)
}

// scalars reads one value or a list of values, leaving out nulls.
func (p *slingParser) scalars() (scalars []scalar, isList bool, err error) {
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

// locate adds the file and line to an error. It reads the file again, so that good files never pay for counting lines.
func (p *slingParser) locate(err error, file source) error {
	if err == nil {
		return nil
	}
	offset := p.decoder.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, fmt.Errorf("bad JSON: %w; look for a comment, a missing quote, or a comma too many or too few", syntax.Err)
	}
	return file.readText(func(text io.Reader) error {
		line, before := 1, bufio.NewReader(io.LimitReader(text, offset))
		for c, end := before.ReadByte(); end == nil; c, end = before.ReadByte() {
			if c == '\n' {
				line++
			}
		}
		return file.invalidAt(line, err)
	})
}
