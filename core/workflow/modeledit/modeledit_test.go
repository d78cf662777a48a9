package modeledit_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/modeledit"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/builtin"
)

type builtins struct{ step.Registry }

func (builtins) Lookup(kind step.Kind, name string) (step.Handler, bool) {
	for _, handler := range builtin.Parts() {
		if handler.Info().Kind == kind && handler.Info().Name == name {
			return handler, true
		}
	}
	return nil, false
}

const review = `# Owned by the web team.
id: review
starters: [authors] # and nobody else

steps:
  # Tags first.
  - process: email
    args: {to: [legal], subject: "Look: ${payload}"}

  # The slow part.
  - participant: legal # not the leads
    id: legal
    timeout:
      - {after: 1d, notify: legal}
  - or:
      - route: Approve
        steps:
          - process: activate # at last
      - route: Reject
        steps: []
`

func apply(t *testing.T, source string, edit api.ModelEdit) (string, api.ModelPath) {
	t.Helper()
	edit.Source = source
	edited, at, err := modeledit.Apply(edit, builtins{})
	if err != nil {
		t.Fatalf("%s at %v: %v", edit.Verb, edit.Path, err)
	}
	return edited, at
}

func changedLines(before, after string) (lines []string) {
	for line := range strings.Lines(udiff.Unified("a", "b", before, after)) {
		if (line[0] == '+' || line[0] == '-') && line[1] != line[0] {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

func TestAnEditChangesOnlyItsOwnLines(t *testing.T) {
	set := func(key, value string, path ...int) api.ModelEdit {
		return api.ModelEdit{Verb: api.EditSet, Path: path, Values: map[string]string{key: value}}
	}
	for _, test := range []struct {
		edit api.ModelEdit
		want []string
	}{
		{set("title", "true"), []string{"+title: 'true'"}},
		{set("starters", "a, b"), []string{"-starters: [authors] # and nobody else", "+starters: [a, b] # and nobody else"}},
		{set("participant", "$initiator", 1), []string{"-  - participant: legal # not the leads", "+  - participant: $initiator # not the leads"}},
		{set("title", "Law: all of it", 1), []string{"+    title: 'Law: all of it'"}},
		{set("id", "", 1), []string{"-    id: legal"}},
		{set("retry.attempts", "5", 0), []string{"+    retry:", "+      attempts: 5"}},
		{set("args.to", "", 0), []string{`-    args: {to: [legal], subject: "Look: ${payload}"}`, `+    args: {subject: "Look: ${payload}"}`}},
		{api.ModelEdit{Verb: api.EditAddStep, Path: api.ModelPath{2, 1}, Kind: "goto", Value: "legal"}, []string{"-        steps: []", "+        steps:", "+          - goto: legal"}},
		{api.ModelEdit{Verb: api.EditAddBranch, Path: api.ModelPath{2}}, []string{"+      - steps: []"}},
		{api.ModelEdit{Verb: api.EditUnnest, Path: api.ModelPath{2, 0, 0}}, []string{"-        steps:", "-          - process: activate # at last", "+        steps: []", "+  - process: activate # at last"}},
	} {
		for _, source := range []string{review, "\ufeff" + strings.ReplaceAll(review, "\n", "\r\n")} {
			edited, _ := apply(t, modeledit.Clean(source), test.edit)
			if got := changedLines(review, edited); !slices.Equal(got, test.want) {
				t.Errorf("%+v changed %q, want %q", test.edit, got, test.want)
			}
		}
	}
}

func TestMovesLoseNoStepAndNoComment(t *testing.T) {
	verbs := []api.EditVerb{api.EditUp, api.EditDown, api.EditNest, api.EditUnnest, api.EditUp, api.EditDown, api.EditWrap, api.EditAddBranch}
	for seed := range uint64(20) {
		random, source := rand.New(rand.NewPCG(seed, 0)), review
		for range 25 {
			parts := partsOf(t, source)
			part := parts[random.IntN(len(parts))]
			edit := api.ModelEdit{DraftText: api.DraftText{Source: source}, Verb: verbs[random.IntN(len(verbs))], Path: part.Path, Kind: "and"}
			edited, at, err := modeledit.Apply(edit, builtins{})
			if err != nil {
				continue
			}
			follows := func(p api.ModelPart) bool { return slices.Equal(p.Path, at) && p.Summary == part.Summary }
			if source = edited; edit.Verb != api.EditWrap && edit.Verb != api.EditAddBranch && !slices.ContainsFunc(partsOf(t, source), follows) {
				t.Fatalf("seed %d: after %s, %+v is not at %v in\n%s", seed, edit.Verb, part, at, source)
			}
		}
		for _, kept := range []string{"# Owned by", "# and nobody else", "# Tags first.", "# The slow part.", "legal # not the leads", "activate # at last", "process: email"} {
			if strings.Count(source, kept) != 1 || strings.Contains(source, "wftui") {
				t.Fatalf("seed %d: %q is not once in\n%s", seed, kept, source)
			}
		}
	}
}

func partsOf(t *testing.T, source string) []api.ModelPart {
	t.Helper()
	d, err := modeledit.Load(source)
	if err != nil {
		t.Fatalf("%v:\n%s", err, source)
	}
	return d.Parts()
}

func TestAFormHidesNothingThatIsWritten(t *testing.T) {
	d, _ := modeledit.Load(review)
	for i, want := range []map[string]string{
		{"process": "email", "args.to": "legal", "args.subject": "Look: ${payload}"},
		{"participant": "legal", "id": "legal", "timeout": "- {after: 1d, notify: legal}"},
	} {
		fields, err := d.Fields(api.ModelPath{i}, builtins{})
		fields = slices.DeleteFunc(fields, func(f api.ModelField) bool { return f.Value == "" && want[f.Key] == "" })
		if err != nil || len(fields) != len(want) || slices.ContainsFunc(fields, func(f api.ModelField) bool { return f.Value != want[f.Key] }) {
			t.Errorf("step %d has %+v, %v", i, fields, err)
		}
	}
}

func TestJSONBecomesOneStepToALine(t *testing.T) {
	edited, _ := apply(t, `{"id": "m", "steps": [{"process": "noop"}]}`, api.ModelEdit{Verb: api.EditAddStep, Kind: "wait", Value: "1h"})
	if parts := partsOf(t, edited); len(parts) != 3 || modeledit.PartAt(parts, parts[1].Line) != 1 {
		t.Errorf("the parts are %+v in\n%s", parts, edited)
	}
}

func TestRefusals(t *testing.T) {
	const shared = "id: m\nsteps:\n  - &first {process: noop}\n  - *first\n"
	for want, edit := range map[string]api.ModelEdit{
		"without its anchor":     {Verb: api.EditRemove, Path: api.ModelPath{0}},
		"line 4 uses an alias":   {Verb: api.EditSet, Path: api.ModelPath{1}},
		"no step or branch at":   {Verb: api.EditUp, Path: api.ModelPath{0, -1}},
		"cannot go further":      {Verb: api.EditUp, Path: api.ModelPath{0}},
		"not to the model":       {Verb: api.EditRemove},
		"Variables is not valid": {Verb: api.EditSet, Values: map[string]string{"variables": "{a"}},
		`no field "steps"`:       {Verb: api.EditSet, Values: map[string]string{"steps": "none"}},
	} {
		edit.Source = shared
		if _, _, err := modeledit.Apply(edit, builtins{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", edit.Verb, err, want)
		}
	}
}
