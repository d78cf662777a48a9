package mail

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	texttemplate "text/template"

	"github.com/wftui/wftui/core/text"
)

// Limits on a template and on what it writes.
const (
	MaxTemplateBytes = 256 << 10
	MaxPartBytes     = 2 << 20
	maxSubjectRunes  = 200
)

// Part is a part of an email that has a template. It is also the extension of that template's file.
type Part string

// The parts.
const (
	Subject Part = "subject"
	Text    Part = "txt"
	HTML    Part = "html"
)

var (
	//go:embed default.txt
	defaultText string
	//go:embed default.html
	defaultHTML string

	defaults = map[Part]executor{
		Subject: texttemplate.Must(texttemplate.New("").Parse("{{.Heading}}")),
		Text:    texttemplate.Must(texttemplate.New("").Funcs(functions).Parse(defaultText)),
		HTML:    htmltemplate.Must(htmltemplate.New("").Funcs(functions).Parse(defaultHTML)),
	}
	functions = map[string]any{"count": text.Count}
)

type executor interface {
	Execute(w io.Writer, data any) error
}

// Template composes one kind of email. The zero value is the built-in one.
type Template struct {
	subject, text, html executor
	sources             [len(Parts)]string
}

// Source returns the text that With was given for a part, or "".
func (t Template) Source(part Part) string { return t.sources[slices.Index(Parts[:], part)] }

// TemplateError is a mistake in a template.
type TemplateError struct {
	Part    Part
	Line    int // from 1
	Message string
}

func (e *TemplateError) Error() string {
	return fmt.Sprintf("line %d of the %s template: %s", e.Line, e.Part, e.Message)
}

// The template packages give a mistake's place only as text.
var errorPlace = regexp.MustCompile(`(?s)^(?:html/)?template: ?\w*(?::(\d+))?(?::\d+)?: (?:executing "\w*" )?(.*)`)

func locate(part Part, err error) *TemplateError {
	found := errorPlace.FindStringSubmatch(err.Error())
	if found == nil {
		return &TemplateError{Part: part, Line: 1, Message: err.Error()}
	}
	line, _ := strconv.Atoi(found[1]) // 0 if no line is given
	message := found[2]
	if limit, isLimit := errors.AsType[limitError](err); isLimit {
		message = limit.Error() // without the function that noticed it
	}
	return &TemplateError{Part: part, Line: max(line, 1), Message: message}
}

// With returns t with one part replaced by a Go template, which it tries on samples first.
// Its error is a *TemplateError.
func (t Template) With(part Part, source string) (Template, error) {
	if len(source) > MaxTemplateBytes {
		return t, &TemplateError{Part: part, Line: 1, Message: fmt.Sprintf("it is larger than %d KiB", MaxTemplateBytes>>10)}
	}
	parsed, err := parseLimited(part, source)
	if err != nil {
		return Template{}, locate(part, err)
	}
	t.sources[slices.Index(Parts[:], part)] = source
	switch part {
	case Subject:
		t.subject = parsed
	case Text:
		t.text = parsed
	case HTML:
		t.html = parsed
	}
	for _, sample := range samples {
		if _, err := t.Render(sample); err != nil {
			return Template{}, err
		}
	}
	return t, nil
}

// Render writes the email for a report. Its error is a *TemplateError.
func (t Template) Render(report Report) (content Content, err error) {
	render := func(part Part, own executor) string {
		var out boundedBuilder
		if failure := cmp.Or(own, defaults[part]).Execute(&out, report); failure != nil && err == nil {
			err = locate(part, failure)
		}
		return out.written.String()
	}
	content = Content{Subject: SubjectLine(render(Subject, t.subject)), Text: render(Text, t.text), HTML: render(HTML, t.html)}
	return content, err
}

// SubjectLine makes any text one line that fits a header.
func SubjectLine(s string) string {
	return fmt.Sprintf("%.*s", maxSubjectRunes, text.Printable(strings.Join(strings.Fields(s), " ")))
}

type boundedBuilder struct{ written strings.Builder }

func (b *boundedBuilder) Write(p []byte) (int, error) {
	if b.written.Len()+len(p) > MaxPartBytes {
		return 0, fmt.Errorf("it writes more than %d MiB", MaxPartBytes>>20)
	}
	return b.written.Write(p)
}
