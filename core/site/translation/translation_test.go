package translation_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

const original, french = "/content/site/en/news", "/content/site/fr/news"

func newSite(t *testing.T) *servicetest.Workspace {
	w := servicetest.New(t)
	w.Page("/content/site/en", "Home")
	w.Page(original, "Hello")
	w.Sync("id: translate\nsteps: [{participant: admin, form: [{name: xliff, type: xliff, required: true}]}]")
	w.Sync("id: copy\nsteps: [{process: language-copy, args: {language: fr, start: translate}}]")
	if failure := w.Start(w.Admin, "copy", original).Failure; failure != nil {
		t.Fatal(failure)
	}
	return w
}

func export(w *servicetest.Workspace, path string) string {
	w.T.Helper()
	return servicetest.Call(w, w.Admin, api.ExportXLIFF, api.NodeRequest{Path: path}).Text
}

func TestTheTextToTranslateOutlastsVersionsEditsAndMoves(t *testing.T) {
	w := newSite(t)
	keep := w.Sync("id: keep\nsteps: [{process: version, args: {label: nightly}}]")
	w.Start(w.Admin, keep, french)
	w.Edit(w.Admin, french, "jcr:title", "Bonjour")
	w.Start(w.Admin, w.Sync("id: spoof\nsteps: [{process: version, args: {label: to translate}}]"), french)
	servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: french, To: french + "-moved"})
	w.Restart()
	if text := export(w, french+"-moved"); !strings.Contains(text, "<source>Hello</source>") {
		t.Errorf("the XLIFF has lost its source:\n%s", text)
	}
}

func TestACopyIsNotUpdatedUnderAnOpenTranslation(t *testing.T) {
	w := newSite(t)
	w.Edit(w.Admin, original, "jcr:title", "Newer")
	failure := w.Start(w.Admin, "copy", original).Failure
	if failure == nil || !strings.Contains(failure.Message, "is being translated already") {
		t.Errorf("the second copy ended with %+v", failure)
	}
	if title := w.Props(french)["jcr:title"].String(); title != "Hello" {
		t.Errorf("the copy's title is %q", title)
	}
}

func TestAnOrdinaryPageHasNothingToTranslate(t *testing.T) {
	w := newSite(t)
	if _, err := api.ExportXLIFF.Call(t.Context(), w.Admin, api.NodeRequest{Path: original}); err == nil {
		t.Error("the original was handed out as a language copy")
	}
}
