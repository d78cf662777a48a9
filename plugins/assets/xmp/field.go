package xmp

import (
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// RemoveField removes a structure's field or a further language of a text, by the name that Properties gives it.
// It reports whether the packet had it.
func (p *Packet) RemoveField(name string) (removed bool) {
	for _, description := range p.rdf.ChildElements() {
		for _, property := range description.ChildElements() {
			if field, isInside := strings.CutPrefix(name, elementName(property)+"."); isInside {
				removed = removeField(property, field) || removed
			}
		}
	}
	return removed
}

func removeField(e *etree.Element, field string) (removed bool) {
	for _, attr := range slices.Clone(e.Attr) {
		if attr.Key == field && !isSyntax(attr) {
			e.RemoveAttr(attr.FullKey())
			removed = true
		}
	}
	for _, child := range e.ChildElements() {
		isContainer := child.NamespaceURI() == rdfNamespace
		inner, isInside := strings.CutPrefix(field, child.Tag+".")
		switch {
		case !isContainer && child.Tag == field, e.Tag == languages && child.SelectAttrValue("xml:lang", "") == field:
			e.RemoveChild(child)
			removed = true
		case isContainer:
			removed = removeField(child, field) || removed
		case isInside:
			removed = removeField(child, inner) || removed
		}
	}
	return removed
}
