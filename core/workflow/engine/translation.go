package engine

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/translation/xliff"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// xliffVariable is where a callback brings its translation. It is applied at once, and never stored.
const xliffVariable = "xliff"

// Untranslated returns a language copy as it was when last made or updated.
func Untranslated(r storage.Reader, payload *repository.Payload) (*content.Node, error) {
	if payload == nil {
		return nil, xliff.NotACopy("the payload")
	}
	for _, kept := range repository.Revisions(r, payload) {
		if kept.Label == xliff.SourceLabel {
			return kept.Root, nil
		}
	}
	return nil, xliff.NotACopy(payload.Path)
}

// TranslationEdits returns what a translation does to a language copy, or why it does not fit.
func TranslationEdits(r storage.Reader, payload *repository.Payload, translation data.Value) ([]content.Edit, error) {
	source, err := Untranslated(r, payload)
	if err != nil {
		return nil, err
	}
	return xliff.Import(payload.Path, source, translation.String())
}

// takeTranslation applies the XLIFF of a callback to a step that expects one, and returns the other variables.
func (c *Change) takeTranslation(instance *flow.Instance, event flow.Callback) (data.Map, error) {
	token := instance.CallbackToken(event.Secret)
	if token == nil || event.Failure != "" {
		return event.Variables, nil
	}
	version, err := c.versionOf(instance)
	if err != nil || !version.Step(token.Step).XLIFF {
		return event.Variables, err
	}
	if event.Variables[xliffVariable].IsNull() {
		return nil, fault.Invalid.New("this callback must bring the translation in the variable %s", xliffVariable)
	}
	user, err := c.serviceUser(version.Model, version.Step(token.Step))
	if err != nil {
		return nil, err
	}
	payload, err := repository.LoadPayload(c.Tx, instance.Payload)
	if err != nil {
		return nil, err
	}
	edits, err := TranslationEdits(c.Tx, payload, event.Variables[xliffVariable])
	for i := 0; err == nil && i < len(edits); i++ {
		_, err = c.Edit(Editor{User: user, NoLaunchers: instance.NoLaunchers}, edits[i])
	}
	if err != nil {
		return nil, err
	}
	others := maps.Clone(event.Variables)
	delete(others, xliffVariable)
	return others, c.launch(instance)
}

// checkOpenTranslation refuses a result that resets a language copy and starts a model on it, while an
// instance of that model is still at work there.
func checkOpenTranslation(r storage.Reader, result *step.Result) error {
	for _, start := range result.Starts {
		resets := func(edit content.Edit) bool {
			return edit.Op == content.OpVersion && edit.Label == xliff.SourceLabel && edit.Path == start.Payload
		}
		if !slices.ContainsFunc(result.Edits, resets) {
			continue
		}
		for _, open := range byPayload.Scan(r, storage.Range{Prefix: storage.Fields(content.Below(start.Payload))}) {
			if open.Live() && open.Model == model.CanonicalID(start.Model) {
				return fault.Conflict.New("%s is being translated already, in instance %d of %s; finish or terminate that one first", start.Payload, open.ID, open.Model)
			}
		}
	}
	return nil
}
