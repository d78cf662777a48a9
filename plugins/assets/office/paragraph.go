package office

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// Paragraph is a paragraph of a document or a slide. Table cells and text boxes hold paragraphs too.
type Paragraph struct {
	Text    string
	Spans   []Span // nil if all of Text is plain
	Heading int    // its level from 1, or 0
	IsItem  bool
	Images  []string // parts, for Package.OpenImage

	style string
}

// maxParagraphs bounds one part, since an empty-looking paragraph takes more memory than XML.
const maxParagraphs = 500_000

// paragraphReader follows the elements that Word's and PowerPoint's XML have in common.
type paragraphReader struct {
	related relations
	done    []Paragraph
	current Paragraph
	text    strings.Builder
	formats formatReader
	element string // that is open, unless it has had a child
}

func (p *Package) paragraphs(part string) ([]Paragraph, relations, error) {
	related, err := p.relationsOf(part)
	if err != nil {
		return nil, related, err
	}
	r := &paragraphReader{related: related}
	err = p.readXML(part, r.read)
	return r.done, related, err
}

func (r *paragraphReader) read(decoder *xml.Decoder) error {
	for len(r.done) < maxParagraphs {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			r.finish()
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			if name := token.Name.Local; name == "Fallback" || name == "moveFrom" || name == "pPrChange" || name == "rPrChange" { // repeats, and tracked changes
				err = decoder.Skip()
			} else {
				r.start(token)
			}
		case xml.EndElement:
			r.element = ""
			r.formats.end(token.Name.Local)
			if token.Name.Local == "p" {
				r.finish()
			}
		case xml.CharData:
			switch r.element {
			case "t":
				r.write(string(token))
			case "instrText":
				r.formats.instruction.Write(token)
			}
		}
		if err != nil {
			return err
		}
	}
	return errors.New("it has more than half a million paragraphs")
}

func (r *paragraphReader) write(text string) {
	r.formats.note(r.text.Len())
	r.text.WriteString(text)
}

func (r *paragraphReader) start(e xml.StartElement) {
	r.element = e.Name.Local
	r.formats.start(e, r.related)
	switch e.Name.Local {
	case "p":
		r.finish()
	case "tab":
		r.write(" ")
	case "br", "cr":
		r.write("\n")
	case "noBreakHyphen":
		r.write("-")
	case "pStyle":
		r.current.style = attribute(e, "val")
	case "numId":
		r.current.IsItem = attribute(e, "val") != "0"
	case "blip", "imagedata":
		if part := r.related.byID[attribute(e, "embed")+attribute(e, "id")]; part != "" {
			r.current.Images = append(r.current.Images, part)
		}
	}
}

func (r *paragraphReader) finish() {
	r.current.Text = strings.TrimSpace(r.text.String())
	r.current.Spans = r.formats.finish(r.text.String(), r.current.Text)
	if r.current.Text != "" || len(r.current.Images) > 0 {
		r.done = append(r.done, r.current)
	}
	r.current = Paragraph{}
	r.text.Reset()
}

// attribute finds one in any namespace.
func attribute(e xml.StartElement, name string) string {
	for _, attr := range e.Attr {
		if attr.Name.Local == name && attr.Name.Space != "" {
			return attr.Value
		}
	}
	return ""
}

// withRelated returns a part's paragraphs, and then those of the parts of some kinds that it refers to.
func (p *Package) withRelated(part string, kinds ...string) ([]Paragraph, error) {
	all, related, err := p.paragraphs(part)
	if err != nil {
		return nil, err
	}
	for _, other := range related.ofKind(kinds...) {
		more, _, err := p.paragraphs(other)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

// Text joins paragraphs, one to a line.
func Text(paragraphs []Paragraph) string {
	var text strings.Builder
	for _, paragraph := range paragraphs {
		if paragraph.Text != "" {
			text.WriteString(paragraph.Text + "\n")
		}
	}
	return text.String()
}
