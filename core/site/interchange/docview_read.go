package interchange

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/wftui/wftui/core/site/content"
)

// DocView is FileVault's XML: an element is a node, and an attribute is a property.
const docViewRoot = "jcr:root"

// mayBeDocView looks at bytes, not at XML, so that a broken file is reported instead of kept as data.
func mayBeDocView(head []byte) bool { return bytes.Contains(head, []byte("<"+docViewRoot)) }

// isDocViewFile tells X.xml that defines the node X from any other file.
func isDocViewFile(f *file) (bool, error) {
	if !strings.HasSuffix(f.name, docViewSuffix) {
		return false, nil
	}
	head, err := f.head()
	if err != nil || !mayBeDocView(head) {
		return false, err
	}
	var root xmlTag
	_ = newXMLScanner(head).next(&root) // the name is read ahead of any mistake in the tag
	return root.name == docViewRoot || root.name == "", nil
}

// docViewParser goes by the prefixes of names, because nodes are named by prefix and not by namespace.
type docViewParser struct {
	*vaultReader
	*xmlScanner
	file  *file
	tag   xmlTag
	items []string // is cut up for single values, which saves an allocation for each
}

var fileBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (r *vaultReader) readDocView(f *file, into *place) (err error) {
	if f.size > maxTextBytes {
		return f.invalid(errTooMuchText)
	}
	buffer := fileBuffers.Get().(*[]byte)
	defer fileBuffers.Put(buffer)
	if *buffer, err = f.readAll(*buffer); err != nil {
		return err
	}
	decoded, err := asUTF8(*buffer)
	if err != nil {
		return f.invalidAt(1, err)
	}
	p := &docViewParser{vaultReader: r, xmlScanner: newXMLScanner(decoded), file: f}
	p.stray = func(text string) { p.warn("the text %.40q is not in an attribute, and is left out", text) }
	if err := p.parse(into); err != nil {
		return f.invalidAt(p.line(), err)
	}
	return nil
}

func (p *docViewParser) warn(format string, args ...any) {
	if p.warnings.count() >= maxWarnings { // finding the line takes time
		p.warnings.dropped++
		return
	}
	p.warnings.add("%s:%d: %s", p.file.path(), p.line(), fmt.Sprintf(format, args...))
}

func (p *docViewParser) parse(into *place) error {
	if err := p.checkEncoding(); err != nil {
		return err
	}
	if err := p.nextTag(); err != nil {
		return err
	}
	if p.tag.name != docViewRoot || p.tag.isEnd {
		return fmt.Errorf("the root element must be <%s>", docViewRoot)
	}
	if err := p.element(into); err != nil {
		return err
	}
	if err := p.next(&p.tag); !errors.Is(err, io.EOF) {
		return fmt.Errorf("there is more after </%s>", docViewRoot)
	}
	return nil
}

func (p *docViewParser) nextTag() error {
	err := p.next(&p.tag)
	if errors.Is(err, io.EOF) {
		return errCutShort
	}
	return err
}

// element reads from the present start tag to its end tag.
func (p *docViewParser) element(into *place) error {
	name := p.tag.name
	if err := p.define(into); err != nil || p.tag.isEmpty {
		return err
	}
	for {
		switch err := p.nextTag(); {
		case err != nil:
			return err
		case p.tag.isEnd && p.tag.name != name:
			return fmt.Errorf("<%.80s> is closed by </%.80s>", name, p.tag.name)
		case p.tag.isEnd:
			return nil
		}
		child, err := p.child(into, unescapeName(p.tag.name))
		if err == nil {
			err = p.element(child)
		}
		if err != nil {
			return err
		}
	}
}

func unescapeName(name string) string {
	if !strings.Contains(name, "_x") {
		return name
	}
	return content.UnescapeName(name)
}

// define applies an element's attributes. Without any, the element only records order.
func (p *docViewParser) define(node *place) error {
	var nodeType string
	var props content.Properties
	for _, attribute := range p.tag.attributes {
		if attribute.name == "xmlns" || strings.HasPrefix(attribute.name, "xmlns:") {
			continue
		}
		p.start = attribute.offset
		name, before := unescapeName(attribute.name), len(props)
		err := content.CheckName(name)
		isRepeated := nodeType != ""
		switch {
		case err != nil:
		case name == content.PrimaryTypeProp:
			nodeType, err = typeOfNode(p.value(name, attribute.value))
		default:
			if props == nil {
				props = make(content.Properties, len(p.tag.attributes)-1)
			}
			props[name] = p.value(name, attribute.value)
			isRepeated = len(props) == before
		}
		if err != nil {
			return fmt.Errorf("property %.80q: %w", name, err)
		} else if isRepeated {
			return fmt.Errorf("the attribute %.80q occurs twice", name)
		}
	}
	if nodeType != "" || props != nil {
		p.apply(node, nodeType, props)
	}
	return nil
}

func (p *docViewParser) apply(node *place, nodeType string, props content.Properties) {
	if node.Type != "" && node.Props[content.DataProp].Text() == "" {
		p.warn("%s is defined a second time; the later values win", p.pathOf(node))
	}
	node.Type = cmp.Or(nodeType, node.Type, content.UnstructuredType)
	if node.Props == nil {
		node.Props = props
		return
	}
	for name, value := range props {
		if !isAbsentBinary(value) || node.Props[name].Type != content.TypeBinary {
			node.Props[name] = value
		}
	}
}

// value keeps an odd value, with a warning, since one must not refuse a package.
func (p *docViewParser) value(name, attribute string) content.Value {
	if item, itsType, isPlain := plainItem(attribute); isPlain {
		if len(p.items) == 0 {
			p.items = make([]string, 64)
		}
		value := content.Value{Type: itsType, Items: p.items[:1:1]}
		value.Items[0], p.items = item, p.items[1:]
		return value
	}
	value, oddity := parseValue(attribute)
	p.isComplete = p.isComplete && !isAbsentBinary(value)
	if oddity != nil {
		p.warn("property %.80q: %v", name, oddity)
	}
	return value
}

// typeOfNode checks the value of jcr:primaryType.
func typeOfNode(v content.Value) (string, error) {
	if v.List || v.Type != content.TypeString && v.Type != content.TypeName {
		return "", errors.New("a node's type is one name, such as nt:unstructured")
	}
	return v.Text(), content.CheckName(v.Text())
}
