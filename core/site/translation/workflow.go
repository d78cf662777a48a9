package translation

import (
	"maps"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// xliffVariable is where a callback brings its translation. It is applied at once, and never stored.
const xliffVariable = "xliff"

// Attach has an engine begin translations, and take them back from forms and callbacks.
func Attach(hooks *engine.Hooks) {
	hooks.Edits = map[content.Op]engine.EditHook{content.OpTranslate: begin}
	hooks.Fields = map[model.FieldType]engine.FieldHook{model.XLIFFField: fromField}
	hooks.Callback = fromCallback
}

// begin makes a page's present text the one to translate. It refuses while the model that is to
// translate it is still at work on an earlier text, whose translation would then no longer fit.
func begin(tx *storage.Tx, now time.Time, edit content.Edit) error {
	document, _ := content.Split(edit.Path)
	info := repository.Stat(tx, document)
	if info == nil {
		return repository.NotFound(edit.Path)
	}
	if edit.Label != "" {
		for _, open := range engine.OnDocument(tx, document) {
			if open.Live() && open.Model == model.CanonicalID(edit.Label) {
				return fault.Conflict.New("%s is being translated already, in instance %d of %s; finish or terminate that one first", document, open.ID, open.Model)
			}
		}
	}
	keep(tx, info.Revision, now)
	return nil
}

func fromField(r storage.Reader, payload string, value data.Value) ([]content.Edit, error) {
	return Edits(r, payload, value.String())
}

func fromCallback(r storage.Reader, step *model.Step, payload string, variables data.Map) ([]content.Edit, data.Map, error) {
	if !step.XLIFF {
		return nil, variables, nil
	}
	written := variables[xliffVariable]
	if written.IsNull() {
		return nil, nil, fault.Invalid.New("this callback must bring the translation in the variable %s", xliffVariable)
	}
	edits, err := Edits(r, payload, written.String())
	others := maps.Clone(variables)
	delete(others, xliffVariable)
	return edits, others, err
}
