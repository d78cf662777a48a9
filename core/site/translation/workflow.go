package translation

import (
	"maps"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/translation/xliff"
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
	hooks.Callback, hooks.Request = fromCallback, forRequest
}

// begin makes an original's present text the one that its copy is to translate. It refuses while the model that is to
// translate it is still at work on an earlier text, whose translation would then no longer fit.
func begin(tx *storage.Tx, now time.Time, payload string, edit content.Edit) error {
	document, _ := content.Split(edit.Path)
	info := repository.Stat(tx, document)
	original := repository.Stat(tx, edit.To)
	if info == nil {
		return repository.NotFound(edit.Path)
	} else if original == nil {
		return repository.NotFound(edit.To)
	}
	page, _ := content.Split(payload)
	if err := gate.CheckCopyAlong(tx, page, edit.To); err != nil {
		return err
	}
	history.Hold(tx, original.Revision)
	gate.NoteOriginal(tx, info.Number(), original.Revision)
	if copied := info.Outline(tx); copied != nil && copied.IsCopiedFile() {
		return nil // it has no text to hand out
	}
	if edit.Label != "" {
		for _, open := range engine.OnDocument(tx, document) {
			if open.Live() && open.Model == model.CanonicalID(edit.Label) {
				return fault.Conflict.New("%s is being translated already, in instance %d of %s; finish or terminate that one first", document, open.ID, open.Model)
			}
		}
	}
	next := &source{
		Copy: info.Revision.Document, Revision: original.Revision, Since: now,
		SourceLanguage: edit.Props[xliff.SourceLanguageProp].Text(), Language: edit.Props[xliff.LanguageProp].Text(),
	}
	next.SourceRoot, next.Root = rootsOf(edit.To, document)
	if earlier := sourceOf(tx, document); earlier != nil {
		next.First = earlier.First
	} else if xliff.SameText(repository.Node(tx, document), repository.Node(tx, edit.To)) { // and not a translation made elsewhere
		next.First = original.Revision
	}
	sources.Put(tx, next)
	return nil
}

// forRequest gives a step that sends a translation out the XLIFF, as a variable of that one call.
func forRequest(r storage.Reader, payload string) (data.Map, error) {
	exported, err := Export(r, payload)
	return data.Map{xliffVariable: data.Text(exported)}, err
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
