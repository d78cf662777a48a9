package interchange

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strings"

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
type docViewWriter struct {
	body     bytes.Buffer
	prefixes map[string]bool
}

// formatDocView returns the .content.xml of a node.
func formatDocView(node *content.Node) []byte {
	w := docViewWriter{prefixes: map[string]bool{"jcr": true}}
	w.element(docViewRoot, node, "", false)
	file := []byte(xml.Header + "<" + docViewRoot)
	for _, prefix := range slices.Sorted(maps.Keys(w.prefixes)) {
		file = fmt.Appendf(file, ` xmlns:%s="%s"`, prefix, cmp.Or(namespaces[prefix], "urn:wftui:"+prefix))
	}
	return append(file, w.body.Bytes()...)
}

// isInline reports whether a child is defined in the XML of its parent, rather than in files of its own.
func isInline(child *content.Node, parentIsInline bool) bool {
	return (parentIsInline || child.Name == content.ContentName) && !isPlainFile(child)
}

// element writes all that follows the name in a node's start tag.
func (w *docViewWriter) element(tag string, node *content.Node, indent string, inline bool) {
	deeper := indent + "    "
	if node.Type != "" {
		w.declare(node.Type)
		w.attribute(deeper, content.PrimaryTypeProp, content.String(node.Type))
	}
	for _, name := range slices.Sorted(maps.Keys(node.Props)) {
		w.attribute(deeper, name, node.Props[name])
	}
	if len(node.Children) == 0 {
		w.body.WriteString("/>\n")
		return
	}
	w.body.WriteString(">\n")
	for _, child := range node.Children {
		w.declare(child.Name)
		childTag := xmlNameOfNode(child.Name)
		w.body.WriteString(deeper + "<" + childTag)
		if isInline(child, inline) {
			w.element(childTag, child, deeper, true)
		} else {
			w.body.WriteString("/>\n")
		}
	}
	w.body.WriteString(indent + "</" + tag + ">\n")
}

var attributeEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\n", "&#xa;", "\t", "&#x9;")

func (w *docViewWriter) attribute(indent, name string, v content.Value) {
	w.declare(name)
	if v.Type == content.TypeName || name == "jcr:mixinTypes" {
		for _, item := range v.Items {
			w.declare(item)
		}
	}
	fmt.Fprintf(&w.body, "\n%s%s=\"%s\"", indent, xmlNameOfNode(name), attributeEscapes.Replace(formatValue(v)))
}

func (w *docViewWriter) declare(name string) {
	if prefix := namespacePrefix(name); prefix != "" {
		w.prefixes[prefix] = true
	}
}
