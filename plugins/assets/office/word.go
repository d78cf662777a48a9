package office

import (
	"strconv"
	"strings"
)

// Body returns the paragraphs of a DOCX, with its headings and list items marked.
func (p *Package) Body() ([]Paragraph, error) {
	body, related, err := p.paragraphs(p.main)
	if err != nil {
		return nil, err
	}
	var sheet struct {
		Styles []style `xml:"style"`
	}
	for _, part := range related.ofKind("styles") {
		if err := p.decode(part, &sheet); err != nil {
			return nil, err
		}
	}
	styles := map[string]style{}
	for _, s := range sheet.Styles {
		styles[s.ID] = s
	}
	for i := range body {
		s := styles[body[i].style]
		body[i].Heading, body[i].IsItem = s.heading(), body[i].IsItem || s.Numbering != nil
		applyStyles(body[i].Spans, styles)
	}
	return body, nil
}

// Everything returns the paragraphs of a DOCX with those of its notes, headers and footers.
func (p *Package) Everything() ([]Paragraph, error) {
	return p.withRelated(p.main, "footnotes", "endnotes", "header", "footer")
}

type setting struct {
	Value string `xml:"val,attr"`
}

type style struct {
	ID        string    `xml:"styleId,attr"` // is translated, unlike the name
	Name      setting   `xml:"name"`
	Outline   setting   `xml:"pPr>outlineLvl"`
	Numbering *struct{} `xml:"pPr>numPr"`
	Bold      *setting  `xml:"rPr>b"`
	Italic    *setting  `xml:"rPr>i"`
}

func (s style) heading() int {
	const bodyText = 9
	name := strings.ToLower(s.Name.Value)
	if name == "title" {
		return 1
	}
	if level, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); err == nil && strings.HasPrefix(name, "heading ") {
		return max(0, level)
	}
	if outline, err := strconv.Atoi(s.Outline.Value); err == nil && outline >= 0 && outline < bodyText {
		return outline + 1
	}
	return 0
}
