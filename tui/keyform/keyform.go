// Package keyform edits a small YAML file, such as a launcher or a reminder rule, as a form with a field
// for each key. Only the keys that were edited are written, so the file keeps its comments.
package keyform

import (
	"context"
	"regexp"
	"strconv"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Notation is how a field's text stands for a key's value.
type Notation int

// The notations.
const (
	Text   Notation = iota
	Number          // a whole one
	Flag            // yes or no
	Names           // a list, separated by commas
	Lines           // a list, one item to a line
	Block           // text of several lines
)

// Key is one field of the form.
type Key struct {
	Name     string // "escalate.to" is the key to inside escalate
	Label    string // defaults to Name
	Notation Notation
	Required bool
	Hint     string
	Options  []string // make it a choice
	Default  string   // what a choice or a flag shows while the file lacks the key
}

// File describes the form.
type File struct {
	Title  string
	Source string
	Keys   []Key
}

// Ask opens the form. Save makes the job that stores the file's new text, and done follows its success.
func Ask[T any](s *ui.Session, file File, save func(source string) ui.Job[T], done func(T)) {
	original, err := load(file.Source)
	if err != nil {
		askText(s, file, save, done)
		return
	}
	var open *widget.OpenForm
	asText := func(widget.Values) {
		source, err := file.with(open.Edited())
		if err != nil {
			s.Fail(err)
			return
		}
		askText(s, File{Title: file.Title, Source: source}, save, func(saved T) {
			s.Close(open)
			done(saved)
		})
	}
	form := widget.Form{Title: file.Title, Verb: "save", Others: []widget.FormAction{{Keys: "ctrl+y", Name: "as YAML", Run: asText}}}
	for _, key := range file.Keys {
		form.Fields = append(form.Fields, key.field(original))
	}
	open = widget.Ask(s, form, func(widget.Values) ui.Job[T] {
		edited := open.Edited()
		return func(ctx context.Context, client api.Client) (saved T, err error) {
			source, err := file.with(edited)
			if err != nil {
				return saved, err
			}
			saved, err = save(source)(ctx, client)
			return saved, file.besideFields(source, err)
		}
	}, done)
}

func askText[T any](s *ui.Session, file File, save func(source string) ui.Job[T], done func(T)) {
	form := widget.Form{Title: file.Title + " as YAML", Verb: "save", Fields: []widget.Field{
		{Name: "source", Label: "YAML", Type: api.LongTextField, Rows: 12, Required: true, Value: file.Source},
	}}
	widget.Ask(s, form, func(values widget.Values) ui.Job[T] { return save(values["source"]) }, done)
}

func (k Key) field(in document) widget.Field {
	field := widget.Field{Name: k.Name, Label: k.Label, Required: k.Required, Hint: k.Hint, Options: k.Options, Value: in.show(k)}
	switch {
	case len(k.Options) > 0:
		field.Type = api.ChoiceField
	case k.Notation == Number:
		field.Type = api.NumberField
	case k.Notation == Flag:
		field.Type = api.BooleanField
	case k.Notation == Lines || k.Notation == Block:
		field.Type, field.Rows = api.LongTextField, 2
	}
	return field
}

var mistakeOnLine = regexp.MustCompile(`(?m)^line (\d+): (.*)$`)

// besideFields turns the service's complaints about lines into complaints about fields.
func (f File) besideFields(source string, refusal error) error {
	if refusal == nil {
		return nil
	}
	written, err := load(source)
	if err != nil {
		return refusal
	}
	problems := widget.FieldErrors{}
	for _, mistake := range mistakeOnLine.FindAllStringSubmatch(refusal.Error(), -1) {
		line, _ := strconv.Atoi(mistake[1])
		name := written.keyAt(line, f.Keys)
		if name == "" {
			return refusal
		}
		if problems[name] == "" {
			problems[name] = mistake[2]
		}
	}
	if len(problems) == 0 {
		return refusal
	}
	return problems
}
