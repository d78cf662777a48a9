package editor

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// typing stores what is typed into a dialog as it is typed. It all counts as one edit.
type typing struct {
	*Editor
	before     snapshot
	unsent     *api.ModelEdit
	refusal    error
	remembered bool
}

func (e *Editor) beginTyping() *typing { return &typing{Editor: e, before: e.snapshot()} }

// store sends only the last of the edits that are made while another is on its way.
func (t *typing) store(edit api.ModelEdit) {
	queued := t.unsent != nil
	if t.unsent = &edit; queued {
		return
	}
	t.inTurn(func() {
		edit := *t.unsent
		t.unsent = nil
		t.send(edit, func(err error) {
			if t.refusal = err; !t.remembered && t.draft.DraftText != t.before.DraftText {
				t.remembered = true
				t.remember(t.before)
			}
		})
	})
}

// verdict has a fixed height, so that nothing jumps while one types.
func (t *typing) verdict(problems []api.ModelProblem, width, height int) draw.Block {
	if t.refusal != nil {
		return draw.Hang(draw.Bad("✗ "), draw.Bad("Not saved. "+ui.Sentence(t.refusal.Error())), width).Fit(width, height)
	}
	return t.problemList(problems, width).Or("✓ No mistakes here. The draft is saved as you type.").Fit(width, height)
}

func (e *Editor) askFields() {
	t, name := e.beginTyping(), nameOf(e.part())
	ui.Do(e.session, ui.Call(api.DescribeModelPart, api.ModelPartRequest{Source: t.before.Source, Path: t.before.cursor}), func(fields []api.ModelField) {
		form := widget.Form{Title: "Edit " + name, Verb: "done", Intro: func(width int) draw.Block {
			return t.verdict(slices.DeleteFunc(slices.Clone(e.draft.Problems), func(p api.ModelProblem) bool { return p.Part != e.cursor }), width, 2)
		}}
		for _, f := range fields {
			form.Fields = append(form.Fields, widget.Field{Name: f.Key, Label: f.Label, Type: f.Type, Hint: f.Help, Required: f.Required, Value: f.Value})
		}
		var first widget.Values // as the form holds them, which may differ from the text in tabs or unprintable characters
		form.Watch = func(values widget.Values) {
			if first == nil {
				first = values
			}
		}
		form.Changed = func(values widget.Values) { t.store(t.difference(first, values)) }
		var last api.ModelEdit
		widget.Ask(e.session, form, func(values widget.Values) ui.Job[api.ModelDraft] {
			last = t.difference(first, values)
			return ui.Call(api.EditModelDraft, last)
		}, func(api.ModelDraft) { t.store(last) }) // once more in turn, since an earlier edit may still be on its way
	})
}

func (t *typing) difference(first, values widget.Values) api.ModelEdit {
	edit := api.ModelEdit{DraftText: t.before.DraftText, DraftClaim: t.claim, Verb: api.EditReplace, Path: t.before.cursor, Values: map[string]string{}}
	for key, value := range values {
		if value != first[key] {
			edit.Verb, edit.Values[key] = api.EditSet, value
		}
	}
	return edit
}

func (e *Editor) editText() {
	t, line := e.beginTyping(), e.part().Line
	if len(e.draft.Parts) == 0 && len(e.draft.Problems) > 0 {
		line = e.draft.Problems[0].Line
	}
	widget.EditSource(e.session, widget.Source{
		Title: "YAML of " + e.draft.ID, Text: e.draft.Source, Line: max(1, line), Status: e.tally,
		Below: func(width int) draw.Block { return t.verdict(e.draft.Problems, width, 3) },
		Next:  func(line int) int { return e.problemAfter(line, func(p api.ModelProblem) int { return p.Line }) },
		Changed: func(text string) {
			typed := t.before.DraftText
			typed.Source = text
			t.store(api.ModelEdit{DraftText: typed, Verb: api.EditReplace, Path: t.before.cursor})
		},
	})
}
