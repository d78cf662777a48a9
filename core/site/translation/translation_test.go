package translation_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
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

var emptyTarget = regexp.MustCompile(`<source>(.*)</source>\s*<target></target>`)

// translate fills in the texts that a copy's XLIFF asks for, and returns them.
func translate(w *servicetest.Workspace, path string) (asked []string) {
	w.T.Helper()
	filled := emptyTarget.ReplaceAllStringFunc(export(w, path), func(unit string) string {
		source := emptyTarget.FindStringSubmatch(unit)[1]
		asked = append(asked, source)
		return "<source>" + source + "</source><target>FR " + source + "</target>"
	})
	task := slices.IndexFunc(w.Inbox(w.Admin), func(task api.Task) bool { return task.Payload == path })
	request := api.CompleteRequest{Tasks: []api.Shown{{ID: w.Inbox(w.Admin)[task].ID}}, Fields: data.Map{"xliff": data.Text(filled)}}
	if problem := servicetest.Call(w, w.Admin, api.CompleteTasks, request)[0].Error; problem != "" {
		w.T.Fatal(problem)
	}
	return asked
}

func wantProps(w *servicetest.Workspace, path string, want map[string]string) {
	w.T.Helper()
	for name, value := range want {
		if got := w.Props(path)[name].String(); got != value {
			w.T.Errorf("%s of %s is %q, want %q", name, path, got, value)
		}
	}
}

func TestAnUpdateKeepsTheWorkThatWasDone(t *testing.T) {
	w := newSite(t)
	translate(w, french)
	w.Edit(w.Admin, french, "jcr:title", "Bonjour")
	w.Edit(w.Admin, french, "picture", "/content/dam/paris.jpg")
	w.Page("/content/site/fr/shop", "Boutique")
	for name, value := range map[string]string{"subtitle": "Today", "link": "/content/site/en/shop.html", "other": "/content/site/en/jobs"} {
		w.Edit(w.Admin, original, name, value)
	}
	servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: original, To: original + "room"})

	w.Start(w.Admin, "copy", original+"room")
	wantProps(w, french+"room", map[string]string{"jcr:title": "Bonjour", "subtitle": ""})
	if asked := translate(w, french+"room"); !slices.Equal(asked, []string{"Today"}) {
		t.Errorf("the update asks for %q", asked)
	}
	wantProps(w, french+"room", map[string]string{
		"jcr:title": "Bonjour", "subtitle": "FR Today", "picture": "/content/dam/paris.jpg",
		"link": "/content/site/fr/shop.html", "other": "/content/site/en/jobs",
	})
}

func TestOneStartTranslatesAPageAndItsFragmentsIntoSeveralLanguages(t *testing.T) {
	w := newSite(t)
	const page, fragment = "/content/site/en/trips", "/content/dam/site/en/surf"
	servicetest.Call(w, w.Admin, api.AddNode, api.AddRequest{Path: fragment, Type: "dam:Asset"})
	servicetest.Call(w, w.Admin, api.AddNode, api.AddRequest{
		Path: fragment + "/jcr:content/data/master", Properties: data.Map{"activity": data.Text("Surfing"), "image": data.Text("/content/dam/a.jpg")},
	})
	w.Edit(w.Admin, w.Page(page, "Trips"), "fragmentPath", fragment)
	w.Start(w.Admin, w.Sync(`{id: both, steps: [{process: language-copy, args: {language: "fr, DE", start: translate}}]}`), page)
	for _, language := range []string{"fr", "de"} {
		ownFragment, ownPage := "/content/dam/site/"+language+"/surf", "/content/site/"+language+"/trips"
		if asked := translate(w, ownFragment); !slices.Equal(asked, []string{"Surfing"}) {
			t.Errorf("the fragment asks for %q", asked)
		}
		translate(w, ownPage)
		wantProps(w, ownPage, map[string]string{"jcr:title": "FR Trips", "fragmentPath": ownFragment})
	}
}

func TestAnUpdateKeepsABodyThatTheCopysEditorsHaveReshaped(t *testing.T) {
	w := newSite(t)
	update := func(property, value string) {
		w.Edit(w.Admin, original, property, value)
		w.Start(w.Admin, "copy", original)
		translate(w, french)
	}
	translate(w, french)
	update("site:body", "One\n\nTwo\n")
	for title, body := range map[string]string{"Paragraph": "Avis\n\nFR One\n\nFR Two\n", "Code": "FR One\n\n    bonjour\n\nFR Two\n"} {
		w.Edit(w.Admin, french, "site:body", body)
		update("jcr:title", title)
		wantProps(w, french, map[string]string{"jcr:title": "FR " + title, "site:body": body})
	}
}

func TestAnUpdateFindsTheParagraphsThatEditorsHaveShifted(t *testing.T) {
	w := newSite(t)
	translate(w, french)
	w.Edit(w.Admin, original, "site:body", "One\n\nTwo\n")
	w.Start(w.Admin, "copy", original)
	translate(w, french)
	w.Edit(w.Admin, french, "site:body", "Avis\n\nFR One\n\nFR Two\n")
	w.Edit(w.Admin, original, "site:body", "One\n\nThree\n")
	w.Start(w.Admin, "copy", original)
	if asked := translate(w, french); !slices.Equal(asked, []string{"Three"}) {
		t.Errorf("the update asks for %q", asked)
	}
}

func TestAMarkdownCopyGetsItsOwnAddressAndLinks(t *testing.T) {
	w := newSite(t)
	const page, copied = "/content/blog/about", "/content/blog/fr/about"
	w.Page("/content/blog/fr/shop", "Boutique")
	w.Page(page, "About")
	for name, value := range map[string]string{"site:file": "about.md", "permalink": "/about/", "site:body": "[a](/shop/) [b](/jobs/)"} {
		w.Edit(w.Admin, page, name, value)
	}
	w.Start(w.Admin, "copy", page)
	translate(w, copied)
	wantProps(w, copied, map[string]string{"permalink": "/fr/about/", "site:body": "FR [a](/fr/shop/) [b](/jobs/)"})

	w.Edit(w.Admin, copied, "permalink", "/a-propos/")
	w.Edit(w.Admin, page, "jcr:title", "About us")
	w.Start(w.Admin, "copy", page)
	translate(w, copied)
	wantProps(w, copied, map[string]string{"permalink": "/a-propos/"})
}

func TestEditorsNotesAreNotHandedOut(t *testing.T) {
	w := newSite(t)
	translate(w, french)
	servicetest.Call(w, w.Admin, api.AddNode, api.AddRequest{
		Path: original + "/jcr:content/cq:annotations/first", Properties: data.Map{"text": data.Text("Ask legal")},
	})
	w.Edit(w.Admin, original, "jcr:title", "Welcome")
	w.Start(w.Admin, "copy", original)
	if asked := translate(w, french); !slices.Equal(asked, []string{"Welcome"}) {
		t.Errorf("the translator was asked for %q", asked)
	}
}

func TestATranslationIsAlsoByTheAuthorOfItsUnpublishedOriginal(t *testing.T) {
	w := newSite(t)
	ann, lea, rita := w.User("ann", "leads"), w.User("lea", "leads"), w.User("rita", "reviewers")
	w.Grant("ann", access.Write, "/content")
	w.Sync("id: lead\nsteps: [{participant: leads}, {process: activate}]")
	translate(w, french)
	w.Edit(ann, original, "jcr:title", "A claim")
	w.Start(w.Admin, "copy", original)
	translate(w, french)
	w.Start(w.Admin, "lead", french)
	task := w.Inbox(lea)[0].ID
	w.Start(ann, "request_for_activation", original)
	w.Advance(time.Minute)
	w.Complete(rita, "Reject")

	if problem := w.Decide(ann, task, "").Error; !strings.Contains(problem, "you wrote part") {
		t.Errorf("the original's author got %q", problem)
	}
	if problem := w.Decide(lea, task, "").Error; !strings.Contains(problem, "rita has refused") {
		t.Errorf("a lead who has not seen the refusal got %q", problem)
	}
	concerns := servicetest.Call(w, lea, api.ShowTask, api.TaskRequest{ID: task}).Concerns
	if len(concerns) != 1 || concerns[0].Path != french || !strings.HasPrefix(concerns[0].Text, "has an original that was refused by rita") {
		t.Errorf("the concerns are %+v", concerns)
	}
	w.Complete(lea, "")
	w.Edit(w.Admin, french, "jcr:title", "Une faute de moins")
	w.Start(w.Admin, "publish_example", french)
	rows := servicetest.Call(w, w.Admin, api.ListPublications, api.PublicationsRequest{Path: french}).Items
	if len(rows) != 2 || slices.Contains(rows[0].Authors, "ann") || !slices.Contains(rows[1].Authors, "ann") {
		t.Errorf("ann wrote the first publication and not the second, and the log has %+v", rows)
	}
}
