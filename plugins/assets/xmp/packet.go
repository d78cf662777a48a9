// Package xmp reads and edits XMP packets, and finds and replaces them in JPEG and PNG files.
package xmp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/beevik/etree"
)

// MaxBytes bounds one packet.
const MaxBytes = 8 << 20

const emptyPacket = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="` + rdfNamespace + `"/></x:xmpmeta>`

// Packet is a parsed XMP packet. Editing it keeps all that is not edited.
type Packet struct {
	root, rdf *etree.Element
}

// Parse reads a packet. Without any bytes, it returns an empty one.
func Parse(source []byte) (*Packet, error) {
	if len(source) > MaxBytes {
		return nil, fmt.Errorf("its XMP is larger than %d MiB", MaxBytes>>20)
	}
	if source = bytes.TrimRight(source, "\x00"); len(source) == 0 {
		source = []byte(emptyPacket)
	}
	if err := checkShape(source); err != nil {
		return nil, err
	}
	document := etree.NewDocument()
	if err := document.ReadFromBytes(source); err != nil {
		return nil, fmt.Errorf("its XMP is not valid XML: %w", err)
	}
	rdf := document.FindElement("//RDF")
	if rdf == nil {
		return nil, errors.New("its XMP has no rdf:RDF element")
	}
	return &Packet{root: document.Root(), rdf: rdf}, nil
}

// Properties returns each property's items by its prefixed name. A text in several languages gives
// its default, and the others as dc:title.de-CH. The field of a structure is named like
// Iptc4xmpCore:CreatorContactInfo.CiAdrCity.
func (p *Packet) Properties() map[string][]string {
	found := values{}
	for _, description := range p.rdf.ChildElements() {
		for name, text := range attributes(description) {
			found.add(name, text)
		}
		for _, property := range description.ChildElements() {
			found.collect(elementName(property), property)
		}
	}
	return found
}

type values map[string][]string

func (v values) add(name, text string) {
	if text = strings.TrimSpace(text); text != "" {
		v[name] = append(v[name], text)
	}
}

func (v values) collect(name string, e *etree.Element) {
	v.add(name, cmp.Or(e.SelectAttrValue("rdf:resource", ""), e.Text()))
	for field, text := range attributes(e) {
		v.add(name+"."+localName(field), text)
	}
	children := e.ChildElements()
	if e.Tag == languages && len(children) > 0 {
		main := cmp.Or(defaultLanguage(e), children[0])
		for _, other := range children {
			if language := other.SelectAttrValue("xml:lang", ""); other != main && language != "" {
				v.add(name+"."+language, other.Text())
			}
		}
		children = []*etree.Element{main}
	}
	for _, child := range children {
		if child.NamespaceURI() == rdfNamespace {
			v.collect(name, child)
		} else {
			v.collect(name+"."+child.Tag, child)
		}
	}
}

func defaultLanguage(alternatives *etree.Element) *etree.Element {
	return alternatives.FindElement("li[@xml:lang='x-default']")
}

// attributes yields the properties that are written as attributes of e.
func attributes(e *etree.Element) iter.Seq2[string, string] {
	return func(yield func(name, text string) bool) {
		for _, attr := range e.Attr {
			if !isSyntax(attr) && !yield(attributeName(attr), attr.Value) {
				return
			}
		}
	}
}

func isSyntax(attr etree.Attr) bool {
	return attr.Space == "" || attr.Space == "xmlns" || attr.Space == "xml" || attr.NamespaceURI() == rdfNamespace
}

func elementName(e *etree.Element) string { return prefixOf(e.NamespaceURI(), e.Space) + ":" + e.Tag }

func attributeName(a etree.Attr) string { return prefixOf(a.NamespaceURI(), a.Space) + ":" + a.Key }

func prefixOf(uri, written string) string {
	for _, known := range namespaces {
		if known.uri == uri {
			return known.prefix
		}
	}
	return written
}

func localName(name string) string { return name[strings.Index(name, ":")+1:] }
