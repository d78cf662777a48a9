package interchange

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// namespaces are those that AEM's content commonly uses. The tree keeps only prefixes.
var namespaces = map[string]string{
	"cq":        "http://www.day.com/jcr/cq/1.0",
	"crs":       "http://ns.adobe.com/camera-raw-settings/1.0/",
	"dam":       "http://www.day.com/dam/1.0",
	"dc":        "http://purl.org/dc/elements/1.1/",
	"exif":      "http://ns.adobe.com/exif/1.0/",
	"granite":   "http://www.adobe.com/jcr/granite/1.0",
	"jcr":       "http://www.jcp.org/jcr/1.0",
	"mix":       "http://www.jcp.org/jcr/mix/1.0",
	"nt":        "http://www.jcp.org/jcr/nt/1.0",
	"oak":       "http://jackrabbit.apache.org/oak/ns/1.0",
	"photoshop": "http://ns.adobe.com/photoshop/1.0/",
	"rep":       "internal",
	"sling":     "http://sling.apache.org/jcr/sling/1.0",
	"stEvt":     "http://ns.adobe.com/xap/1.0/sType/ResourceEvent#",
	"stRef":     "http://ns.adobe.com/xap/1.0/sType/ResourceRef#",
	"tiff":      "http://ns.adobe.com/tiff/1.0/",
	"xmp":       "http://ns.adobe.com/xap/1.0/",
	"xmpMM":     "http://ns.adobe.com/xap/1.0/mm/",
}

// docViewWriter collects a file's body first, since the root element declares the prefixes used in it.
// It can be used again.
type docViewWriter struct {
	body     []byte
	prefixes []string
	names    []string          // of one node's properties
	xmlNames map[string]string // of the names in this file whose prefix is declared
}

// format appends the .content.xml of a node.
func (w *docViewWriter) format(file []byte, node *content.Node) []byte {
	if w.xmlNames == nil {
		w.xmlNames = map[string]string{}
	}
	clear(w.xmlNames)
	w.body, w.prefixes = w.body[:0], append(w.prefixes[:0], "jcr")
	w.element(docViewRoot, node, "\n", false)
	file = append(file, xml.Header+"<"+docViewRoot...)
	slices.Sort(w.prefixes)
	for _, prefix := range w.prefixes {
		file = fmt.Appendf(file, ` xmlns:%s="%s"`, prefix, cmp.Or(namespaces[prefix], "urn:wftui:"+prefix))
	}
	return append(append(file, w.body...), '\n')
}

// isInline reports whether a child is defined in the XML of its parent, rather than in files of its own.
func isInline(child *content.Node, parentIsInline bool) bool {
	return (parentIsInline || child.Name == content.ContentName) && !isPlainFile(child)
}

// element writes all that follows the name in a node's start tag. newLine is a line end and the tag's indentation.
func (w *docViewWriter) element(tag string, node *content.Node, newLine string, inline bool) {
	deeper := newLine + "    "
	if node.Type != "" {
		w.declare(node.Type)
		w.attribute(deeper, content.PrimaryTypeProp, content.Value{Items: []string{node.Type}})
	}
	w.names = node.Props.AppendNames(w.names[:0])
	for _, name := range w.names {
		w.attribute(deeper, name, node.Props[name])
	}
	if len(node.Children) == 0 {
		w.write("/>")
		return
	}
	w.write(">")
	for _, child := range node.Children {
		childTag := w.declare(child.Name)
		w.write(deeper, "<", childTag)
		if isInline(child, inline) {
			w.element(childTag, child, deeper, true)
		} else {
			w.write("/>")
		}
	}
	w.write(newLine, "</", tag, ">")
}

func (w *docViewWriter) write(texts ...string) {
	for _, text := range texts {
		w.body = append(w.body, text...)
	}
}

func (w *docViewWriter) attribute(newLine, name string, v content.Value) {
	if v.Type == content.TypeName || name == "jcr:mixinTypes" {
		for _, item := range v.Items {
			w.declare(item)
		}
	}
	w.write(newLine, w.declare(name), `="`)
	w.body = append(appendValue(w.body, v), '"')
}

// declare notes a name's prefix, and returns the name as XML spells it.
func (w *docViewWriter) declare(name string) string {
	spelling, known := w.xmlNames[name]
	if known {
		return spelling
	}
	if prefix := namespacePrefix(name); prefix != "" && !slices.Contains(w.prefixes, prefix) {
		w.prefixes = append(w.prefixes, prefix)
	}
	spelling = xmlNameOfNode(name)
	w.xmlNames[name] = spelling
	return spelling
}
