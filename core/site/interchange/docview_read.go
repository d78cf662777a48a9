package interchange

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/wftui/wftui/core/site/content"
)

// DocView is FileVault's XML: an element is a node, and an attribute is a property.
const docViewRoot = "jcr:root"

// mayBeDocView looks at bytes, not at XML, so that a broken file is reported instead of kept as data.
func mayBeDocView(head []byte) bool { return bytes.Contains(head, []byte("<"+docViewRoot)) }

// isDocViewFile tells X.xml that defines the node X from any other file.
func isDocViewFile(name string, file source) (bool, error) {
	if !strings.HasSuffix(name, docViewSuffix) {
		return false, nil
	}
	head, err := file.head()
	if err != nil || !mayBeDocView(head) {
		return false, err
	}
	for decoder := newXMLDecoder(bytes.NewReader(head)); ; {
		token, err := decoder.RawToken()
		if start, ok := token.(xml.StartElement); ok || err != nil {
			return !ok || qualified(start.Name) == docViewRoot, nil
		}
	}
}

// newXMLDecoder returns a decoder that, like all of encoding/xml, never expands a declared entity.
func newXMLDecoder(text io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // decoded already, by its byte order mark
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	return decoder
}

func locateXMLError(err error, file source, decoder *xml.Decoder) error {
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return file.invalidAt(syntax.Line, errors.New("bad XML: "+syntax.Msg))
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the XML is empty or cut short")
	}
	line, _ := decoder.InputPos()
	return file.invalidAt(line, err)
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// docViewParser reads raw tokens, because nodes are named by prefix and not by namespace.
type docViewParser struct {
	*vaultReader
	file    source
	decoder *xml.Decoder
	line    int // where the last tag began
}

func (r *vaultReader) readDocView(file source, into *draft) error {
	if err := r.limits.addText(file); err != nil {
		return err
	}
	return file.readText(func(text io.Reader) error {
		p := &docViewParser{vaultReader: r, file: file, decoder: newXMLDecoder(text)}
		return p.document(into)
	})
}

func (p *docViewParser) document(into *draft) error {
	tag, err := p.nextTag()
	if err != nil {
		return locateXMLError(err, p.file, p.decoder)
	}
	root, _ := tag.(xml.StartElement)
	if qualified(root.Name) != docViewRoot {
		return p.invalid("the root element must be <%s>", docViewRoot)
	}
	if err := p.element(root, into); err != nil {
		return err
	}
	if _, err := p.nextTag(); !errors.Is(err, io.EOF) {
		return p.invalid("there is more after </%s>", docViewRoot)
	}
	return nil
}

// nextTag returns the next start or end tag. Text has no meaning in DocView.
func (p *docViewParser) nextTag() (xml.Token, error) {
	for {
		p.line, _ = p.decoder.InputPos()
		token, err := p.decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement, xml.EndElement, nil:
			return token, err
		case xml.CharData:
			if stray := bytes.TrimSpace(token); len(stray) > 0 {
				p.warnings.add("%s:%d: the text %.40q is not in an attribute, and is left out", p.file.name, p.line, stray)
			}
		}
	}
}

func (p *docViewParser) element(start xml.StartElement, into *draft) error {
	if err := p.define(into, start.Attr); err != nil {
		return err
	}
	for {
		tag, err := p.nextTag()
		if err != nil {
			return locateXMLError(err, p.file, p.decoder)
		}
		switch tag := tag.(type) {
		case xml.EndElement:
			if tag.Name != start.Name {
				return p.invalid("<%.80s> is closed by </%.80s>", qualified(start.Name), qualified(tag.Name))
			}
			return nil
		case xml.StartElement:
			child, err := into.child(content.UnescapeName(qualified(tag.Name)), &p.limits)
			if err != nil {
				return p.invalid("%v", err)
			}
			if err := p.element(tag, child); err != nil {
				return err
			}
		}
	}
}

// define applies an element's attributes. Without any, the element only records order.
func (p *docViewParser) define(node *draft, attributes []xml.Attr) error {
	wasDefined, seen := node.isDefined(), map[xml.Name]bool{}
	for _, attribute := range attributes {
		if attribute.Name.Space == "xmlns" || attribute.Name == (xml.Name{Local: "xmlns"}) {
			continue
		}
		name := content.UnescapeName(qualified(attribute.Name))
		if seen[attribute.Name] {
			return p.invalid("the attribute %.80q occurs twice", name)
		}
		seen[attribute.Name] = true
		if err := p.property(node, name, attribute.Value); err != nil {
			return p.invalid("property %.80q: %v", name, err)
		}
	}
	if len(seen) == 0 {
		return nil
	}
	if wasDefined {
		p.warnings.add("%s:%d: %s is defined a second time; the later values win", p.file.name, p.line, node.path)
	}
	node.defaultTo(content.UnstructuredType)
	return nil
}

func (p *docViewParser) property(node *draft, name, attribute string) error {
	if err := content.CheckName(name); err != nil {
		return err
	}
	typeName, written := splitTypeHint(attribute)
	if typeName == "Binary" || typeName == "BinaryRef" {
		if strings.Trim(written, "[,]") != "" {
			p.warnings.add("%s:%d: the bytes of %s are not in a file of the package, so the property is left out", p.file.name, p.line, name)
		}
		return nil
	}
	v, err := parseValue(typeName, written)
	switch {
	case err != nil:
		return err
	case name == content.PrimaryTypeProp:
		node.Type, err = nodeType(v)
	default:
		node.set(name, v)
	}
	return err
}

func (p *docViewParser) invalid(format string, args ...any) error {
	return p.file.invalidAt(p.line, fmt.Errorf(format, args...))
}

// nodeType checks the value of jcr:primaryType.
func nodeType(v content.Value) (string, error) {
	if v.List || v.Type != content.TypeString && v.Type != content.TypeName {
		return "", errors.New("a node's type is one name, such as nt:unstructured")
	}
	return v.Text(), content.CheckName(v.Text())
}
