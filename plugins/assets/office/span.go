package office

import (
	"encoding/xml"
	"regexp"
	"strings"
)

// Format is how a piece of a Word document's text is set off.
type Format struct {
	Bold, Italic bool
	Link         string // an address outside the document, as its author wrote it
	style        string
}

// Span is a piece of a paragraph's text, and all of them together are that text.
type Span struct {
	Format
	Text string
}

// maxSpans bounds one part, as maxParagraphs does. Text past it is plain.
const maxSpans = 1_000_000

// formatReader follows what formats the text of the present paragraph.
type formatReader struct {
	present     Format
	inRun       bool
	link        string          // of the element or the field that is open
	instruction strings.Builder // of the field that is open
	marks       []mark
	count       int
}

// mark says that a format holds from a place in the paragraph's text.
type mark struct {
	Format
	at int
}

// linkField matches the instruction by which Word also writes links.
var linkField = regexp.MustCompile(`^\s*HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?`)

func linkIn(instruction string) string {
	if match := linkField.FindStringSubmatch(instruction); match != nil {
		return withAnchor(match[1], match[2])
	}
	return ""
}

func withAnchor(address, anchor string) string {
	if address == "" || anchor == "" {
		return address
	}
	return address + "#" + anchor
}

func (f *formatReader) start(e xml.StartElement, related relations) {
	switch e.Name.Local {
	case "r":
		f.present, f.inRun = Format{}, true
	case "b":
		f.present.Bold = f.inRun && isOn(attribute(e, "val"))
	case "i":
		f.present.Italic = f.inRun && isOn(attribute(e, "val"))
	case "rStyle":
		f.present.style = attribute(e, "val")
	case "hyperlink":
		f.link = withAnchor(related.links[attribute(e, "id")], attribute(e, "anchor"))
	case "fldSimple":
		f.link = linkIn(attribute(e, "instr"))
	case "fldChar":
		f.link = ""
		if attribute(e, "fldCharType") == "separate" { // what follows is the field's text
			f.link = linkIn(f.instruction.String())
		}
		f.instruction.Reset()
	}
}

func (f *formatReader) end(element string) {
	switch element {
	case "r":
		f.present, f.inRun = Format{}, false
	case "hyperlink", "fldSimple":
		f.link = ""
	}
}

func isOn(value string) bool { return value != "0" && value != "false" && value != "off" }

// note is called before text is added at a place.
func (f *formatReader) note(at int) {
	format, last := f.present, Format{}
	format.Link = f.link
	if f.count >= maxSpans {
		format = Format{}
	}
	if len(f.marks) > 0 {
		last = f.marks[len(f.marks)-1].Format
	}
	if format != last {
		f.marks = append(f.marks, mark{format, at})
		f.count++
	}
}

// finish cuts a paragraph's text, of which Paragraph.Text is the trimmed form. It returns nil if all of that is plain.
func (f *formatReader) finish(text, trimmed string) (spans []Span) {
	if len(f.marks) == 0 {
		return nil
	}
	lead, former := strings.Index(text, trimmed), mark{}
	for _, next := range append(f.marks, mark{at: len(text)}) {
		next.at = min(max(0, next.at-lead), len(trimmed))
		if next.at > former.at {
			spans = append(spans, Span{former.Format, trimmed[former.at:next.at]})
		}
		former = next
	}
	f.marks = f.marks[:0]
	return spans
}

// applyStyles adds the emphasis of character styles, such as Strong.
func applyStyles(spans []Span, styles map[string]style) {
	isSet := func(s *setting) bool { return s != nil && isOn(s.Value) }
	for i, span := range spans {
		s := styles[span.style]
		spans[i].Format = Format{Bold: span.Bold || isSet(s.Bold), Italic: span.Italic || isSet(s.Italic), Link: span.Link}
	}
}
