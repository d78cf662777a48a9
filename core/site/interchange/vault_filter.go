package interchange

import (
	"encoding/xml"
	"io"

	"github.com/wftui/wftui/core/site/content"
)

// workspaceFilter is META-INF/vault/filter.xml: the subtrees that a package is about.
type workspaceFilter struct {
	XMLName xml.Name     `xml:"workspaceFilter"`
	Version string       `xml:"version,attr"`
	Filters []filterRoot `xml:"filter"`
}

type filterRoot struct {
	Root string `xml:"root,attr"`
}

// scope says how a node relates to the filter's roots.
type scope uint8

const (
	outsideRoots scope = iota
	aboveRoot
	atRoot
)

// applyFilter turns the ancestors of the filter's roots into placeholders. A package carries them
// stripped of their content, and merging those would empty the real ones.
func (r *vaultReader) applyFilter(file source, top *draft) error {
	if err := r.limits.addText(file); err != nil {
		return err
	}
	var filter workspaceFilter
	err := file.readText(func(text io.Reader) error {
		decoder := newXMLDecoder(text)
		return locateXMLError(decoder.Decode(&filter), file, decoder)
	})
	if err != nil || len(filter.Filters) == 0 {
		return err
	}
	scopes := map[*draft]scope{}
	for _, f := range filter.Filters {
		d := top
		for name := range namesIn(f.Root) {
			if d != nil {
				scopes[d] = max(scopes[d], aboveRoot)
				d = d.byName[name]
			}
		}
		scopes[d] = atRoot // harmless for nil, a root that the package lacks
	}
	r.confine(top, scopes)
	return nil
}

func (r *vaultReader) confine(d *draft, scopes map[*draft]scope) {
	if scopes[d] == atRoot {
		return
	}
	if scopes[d] == outsideRoots && d.isDefined() {
		r.warnings.add("%s is outside the roots of filter.xml; AEM would leave it out, but it is imported", d.path)
		return
	}
	for _, child := range d.children {
		r.confine(child, scopes)
	}
	if !d.byName[content.ContentName].isDefined() {
		d.Type, d.Props = "", nil
	}
}
