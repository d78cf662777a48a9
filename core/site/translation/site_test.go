package translation_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

const blog = "/content/blog/"

// newBlog has a model copy, whose translations lea reviews.
func newBlog(t *testing.T, files ...string) (w *servicetest.Workspace, lea api.Client) {
	w = servicetest.New(t)
	lea = w.User("lea")
	w.Sync(`{id: translate, steps: [{participant: admin, approval: false, form: [{name: xliff, type: xliff, required: true}]},
		{participant: lea}, {process: activate}]}`)
	w.Sync("id: copy\nsteps: [{process: language-copy, args: {language: fr, start: translate}}]")
	importSite(w, files...)
	return w, lea
}

func startCopy(w *servicetest.Workspace, page string) {
	w.T.Helper()
	if failure := w.Start(w.Admin, "copy", blog+page).Failure; failure != nil {
		w.T.Fatal(failure)
	}
}

func wantPublished(w *servicetest.Workspace, want string) {
	w.T.Helper()
	var files []string
	w.Must(fs.WalkDir(os.DirFS(w.PublishDir+blog), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	}))
	if got := strings.Join(files, " "); got != want {
		w.T.Errorf("published are %s, want %s", got, want)
	}
}

func TestPruningSparesAllThatATranslationMade(t *testing.T) {
	site := []string{"en/trip/index.md", "Trip", "en/trip/days/one.png", "one", "en/posts/_index.md", "Posts",
		"en/posts/a.md", "![](img/a.png)", "en/posts/img/a.png", "a"}
	w, _ := newBlog(t, append(site, "fr/posts/old.md", "Vieux")...)
	for _, page := range []string{"en/trip", "en/posts", "en/posts/a"} {
		startCopy(w, page)
	}
	importAs(w, api.ImportRequest{Prune: true}, append(site, "fr/trip/own.png", "own")...)
	importAs(w, api.ImportRequest{Prune: true}, site...)
	for name, stays := range map[string]bool{
		"trip/jcr:content": true, "trip/days/one.png": true, "posts/jcr:content": true, "posts/img/a.png": true, "posts/old": false, "trip/own.png": false,
	} {
		if _, err := api.GetNode.Call(t.Context(), w.Admin, api.NodeRequest{Path: blog + "fr/" + name}); (err == nil) != stays {
			t.Errorf("reading %s gives %v", name, err)
		}
	}
}

func TestATranslationHasOneReviewAndGoesLiveWithItsPictures(t *testing.T) {
	for _, glob := range []string{"/content/blog(/.*)?/jcr:content", "/content/blog/.*"} {
		w, lea := newBlog(t, "en/posts/a.md", "Hello ![](img/a.png)", "en/posts/img/a.png", "a")
		for _, event := range []string{"created", "modified"} {
			source := fmt.Sprintf("{id: %s, event: %[1]s, model: request_for_activation, glob: %q}", event, glob)
			servicetest.Call(w, w.Admin, api.SaveLauncher, api.LauncherSource{Source: source})
		}
		translateAndApprove := func() {
			t.Helper()
			startCopy(w, "en/posts/a")
			translate(w, blog+"fr/posts/a")
			if request := w.Complete(lea, ""); request.State != api.Completed {
				t.Fatalf("the translation is %s: %+v", request.State, request.Failure)
			}
		}
		translateAndApprove()
		wantPublished(w, "fr/posts/a.md fr/posts/img/a.png")

		importSite(w, "en/posts/a.md", "Hello ![](img/a.png)\n\nMore ![](b.png)", "en/posts/img/a.png", "newer", "en/posts/b.png", "b")
		translateAndApprove()
		wantPublished(w, "fr/posts/a.md fr/posts/b.png fr/posts/img/a.png")

		launched := api.ListInstancesRequest{InstanceFilter: api.InstanceFilter{Model: "request_for_activation"}}
		for _, instance := range servicetest.Call(w, w.Admin, api.ListInstances, launched).Items {
			t.Errorf("%s: a review of %s is %s", glob, instance.Payload, instance.State)
		}
	}
}

func TestACopyTakesAlongOnlyThePicturesOfItsOriginal(t *testing.T) {
	w, lea := newBlog(t, "en/a.md", "A ![](a.png) ![](../logo.png)", "en/a.png", "a", "en/b.md", "B ![](b.png)", "en/b.png", "b", "logo.png", "logo")
	startCopy(w, "en/a")
	startCopy(w, "en/b")
	translate(w, blog+"fr/a")
	w.Edit(w.Admin, blog+"fr/a", "site:body", "![](a.png) ![](b.png) ![](../logo.png)")
	shown := servicetest.Call(w, lea, api.ShowTask, api.TaskRequest{ID: w.Inbox(lea)[0].ID})
	if !slices.ContainsFunc(shown.Preview.Assets, func(asset api.BoundAsset) bool { return asset.Path == blog+"fr/a.png" }) {
		t.Errorf("the task shows %+v", shown.Preview.Assets)
	}
	w.Complete(lea, "")
	wantPublished(w, "fr/a.md fr/a.png")
}

func TestACopyLosesThePicturesThatItsOriginalHasLost(t *testing.T) {
	w, lea := newBlog(t, "en/trip/index.md", "Trip ![](b.png)", "en/trip/a.png", "a", "en/trip/b.png", "b", "en/trip/days/one/c.png", "c",
		"en/trip/sign.png", "sign", "en/trip/map.png", "map")
	update := func() {
		t.Helper()
		startCopy(w, "en/trip")
		translate(w, blog+"fr/trip")
		w.Complete(lea, "")
	}
	update()
	servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: blog + "fr/trip/map.png", To: blog + "fr/trip/carte.png"})
	importAs(w, api.ImportRequest{Prune: true, PruneMost: true}, "en/trip/index.md", "Tour", "en/trip/a.png", "a", "fr/trip/sign.png", "panneau")
	update()
	wantPublished(w, "fr/trip/a.png fr/trip/carte.png fr/trip/index.md fr/trip/sign.png")
	if isThere(w, "fr/trip/days") {
		t.Error("the emptied folder stays")
	}
}

func isThere(w *servicetest.Workspace, name string) bool {
	_, err := api.GetNode.Call(w.T.Context(), w.Admin, api.NodeRequest{Path: blog + name})
	return err == nil
}

func TestALostPictureBesideCopiesComesDownWithTheLastThatShowedIt(t *testing.T) {
	w, lea := newBlog(t, "en/a.md", "A ![](a.png) ![](b.png)", "en/b.md", "B ![](b.png)", "en/a.png", "a", "en/b.png", "b")
	update := func(name string) {
		t.Helper()
		startCopy(w, "en/"+name)
		translate(w, blog+"fr/"+name)
		w.Complete(lea, "")
	}
	update("a")
	update("b")
	importAs(w, api.ImportRequest{Prune: true}, "en/a.md", "A ![](a.png)", "en/b.md", "B", "en/a.png", "a")
	update("a")
	wantPublished(w, "fr/a.md fr/a.png fr/b.md fr/b.png")
	update("b")
	wantPublished(w, "fr/a.md fr/a.png fr/b.md")
	servicetest.Call(w, w.Admin, api.Rollback, api.RollbackRequest{Path: blog + "fr/a"})
	wantPublished(w, "fr/a.md fr/a.png fr/b.md fr/b.png")
}

func TestACopiedPictureIsLiveWhileALiveCopyShowsIt(t *testing.T) {
	w, lea := newBlog(t, "en/a.md", "A ![](a.png)", "en/a.png", "a", "en/b.png", "b")
	for range 2 {
		startCopy(w, "en/a")
		translate(w, blog+"fr/a")
		w.Complete(lea, "")
		importAs(w, api.ImportRequest{}, "en/a.md", "B ![](b.png)")
	}
	for _, picture := range []string{"fr/b.png", "fr/a.png", "fr/b.png"} {
		wantPublished(w, "fr/a.md "+picture)
		servicetest.Call(w, w.Admin, api.Rollback, api.RollbackRequest{Path: blog + "fr/a"})
	}
	w.Start(w.Admin, "publish_example", blog+"en/a")
	w.Start(w.Admin, "unpublish_example", blog+"fr/a")
	wantPublished(w, "en/a.md")
	servicetest.Call(w, w.Admin, api.Rollback, api.RollbackRequest{Path: blog + "fr/a"})
	wantPublished(w, "en/a.md fr/a.md fr/a.png")
}

func TestAPictureMayBeDeletedWhileItsPageIsBeingTranslated(t *testing.T) {
	w, lea := newBlog(t, "en/a.md", "A ![](a.png)", "en/a.png", "a")
	startCopy(w, "en/a")
	servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: blog + "en/a.png"})
	translate(w, blog+"fr/a")
	w.Complete(lea, "")
	wantPublished(w, "fr/a.md fr/a.png")
}

func TestAMenuEntrysNameIsTranslated(t *testing.T) {
	const page = "---\nauthor:\n  name: Ann\nmenu:\n  main:\n    name: %s\n    identifier: a\n    params:\n      name: icon\n---\n"
	w, lea := newBlog(t, "en/a.md", fmt.Sprintf(page, "About"))
	startCopy(w, "en/a")
	translate(w, blog+"fr/a")
	w.Complete(lea, "")
	if got, err := os.ReadFile(w.PublishDir + blog + "fr/a.md"); string(got) != fmt.Sprintf(page, "FR About") {
		t.Errorf("the copy is %q, %v", got, err)
	}
}

func TestATranslatedMenuEntryIsStillFoundByItsChildren(t *testing.T) {
	w, lea := newBlog(t, "en/a.md", "---\nmenu:\n  main:\n    name: About\n---\n")
	startCopy(w, "en/a")
	translate(w, blog+"fr/a")
	w.Complete(lea, "")
	const want = "---\nmenu:\n  main:\n    name: FR About\n    identifier: About\n---\n"
	if got, err := os.ReadFile(w.PublishDir + blog + "fr/a.md"); string(got) != want {
		t.Errorf("the copy is %q, %v", got, err)
	}
}
