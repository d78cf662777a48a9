package translation_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

// These tests are about the files and fragments that a translation copies along with its page.

// linkAsAnn has an author who may write only one page link it to a file of the board's.
func linkAsAnn(w *servicetest.Workspace) {
	ann := w.User("ann")
	w.Grant("ann", access.Write, blog+"en/posts/a")
	w.Edit(ann, blog+"en/posts/a", "site:body", "See [this](../board/pay.csv)")
}

func wantCopyRefused(w *servicetest.Workspace, page string) {
	w.T.Helper()
	if failure := w.Start(w.Admin, "copy", page).Failure; failure == nil || !strings.Contains(failure.Message, "ann has linked") {
		w.T.Fatalf("the copy gives %+v", failure)
	}
}

func TestAFileIsCopiedOnlyIfItsLinksWriterMayReadItOrItIsLive(t *testing.T) {
	for name, allow := range map[string]func(*servicetest.Workspace){
		"granted":   func(w *servicetest.Workspace) { w.Grant("ann", access.Read, blog+"en/board") },
		"published": func(w *servicetest.Workspace) { w.Start(w.Admin, "publish_example", blog+"en/board/pay.csv") },
	} {
		t.Run(name, func(t *testing.T) {
			w, lea := newBlog(t, "en/posts/a.md", "A", "en/board/pay.csv", "secret")
			linkAsAnn(w)
			wantCopyRefused(w, blog+"en/posts/a")
			allow(w)
			startCopy(w, "en/posts/a")
			translate(w, blog+"fr/posts/a")
			w.Complete(lea, "")
			if !isLive(w, blog+"fr/board/pay.csv") {
				t.Error("the file has not gone along")
			}
		})
	}
}

func isLive(w *servicetest.Workspace, path string) bool {
	return len(servicetest.Call(w, w.Admin, api.ListPublications, api.PublicationsRequest{Path: path}).Items) > 0
}

func TestAFileThatWasCopiedForAnotherPageDoesNotGoAlongWithABarredLink(t *testing.T) {
	w, lea := newBlog(t, "en/posts/a.md", "A", "en/board/b.md", "[Pay](pay.csv)", "en/board/pay.csv", "secret")
	startCopy(w, "en/board/b")
	linkAsAnn(w)
	startCopy(w, "en/posts/a")
	translate(w, blog+"fr/posts/a")
	w.Complete(lea, "")
	wantPublished(w, "fr/posts/a.md")
}

func TestACopiedFileHasTheAuthorsAndRefusalsOfItsSource(t *testing.T) {
	w, lea := newBlog(t, "en/a.md", "A ![](a.png)", "en/a.png", "old")
	ann, rita := w.User("ann"), w.User("rita", "reviewers")
	w.Grant("ann", access.Write, blog+"en")
	startCopy(w, "en/a")
	translate(w, blog+"fr/a")
	w.Complete(lea, "")

	w.Edit(ann, blog+"en/a.png", "licence", "none")
	importSite(w, "en/a.md", "B ![](a.png)", "en/a.png", "new")
	w.Start(ann, "request_for_activation", blog+"en/a.png")
	w.Advance(time.Minute)
	w.Complete(rita, "Reject")
	startCopy(w, "en/a")
	translate(w, blog+"fr/a")
	concerns := servicetest.Call(w, lea, api.ShowTask, api.TaskRequest{ID: w.Inbox(lea)[0].ID}).Concerns
	if len(concerns) != 1 || concerns[0].Path != blog+"fr/a.png" || !strings.Contains(concerns[0].Text, "refused by rita") {
		t.Errorf("the concerns are %+v", concerns)
	}
	w.Complete(lea, "")
	rows := servicetest.Call(w, w.Admin, api.ListPublications, api.PublicationsRequest{Path: blog + "fr/a.png"}).Items
	if len(rows) != 2 || !slices.Contains(rows[0].Authors, "ann") {
		t.Errorf("the log has %+v", rows)
	}
}

func TestAFragmentIsNeitherCopiedNorPublishedForALinkWhoseWriterMayNotReadIt(t *testing.T) {
	const page, fragment, ownFragment = "/content/site/en/trips", "/content/dam/board/en/merger", "/content/dam/board/fr/merger"
	for name, mayRead := range map[string]bool{"barred": false, "granted": true} {
		t.Run(name, func(t *testing.T) {
			w := newSite(t)
			servicetest.Call(w, w.Admin, api.AddNode, api.AddRequest{Path: fragment, Type: "dam:Asset"})
			servicetest.Call(w, w.Admin, api.AddNode, api.AddRequest{Path: fragment + "/jcr:content/data/master", Properties: data.Map{"text": data.Text("Secret")}})
			ann := w.User("ann")
			w.Grant("ann", access.Write, w.Page(page, "Trips"))
			w.Edit(ann, page, "fragmentPath", fragment)
			wantCopyRefused(w, page)

			w.Start(w.Admin, "copy", fragment)
			w.Start(w.Admin, "copy", page)
			translate(w, "/content/site/fr/trips")
			if mayRead {
				w.Grant("ann", access.Read, fragment)
			}
			w.Start(w.Admin, w.Sync("id: all\nsteps: [{process: activate, args: {assets: true}}]"), "/content/site/fr/trips")
			if got := isLive(w, ownFragment); got != mayRead {
				t.Errorf("the fragment's copy is live: %t", got)
			}
		})
	}
}

func TestAFileThatWasCopiedForAnotherPageGoesAlongOnceItsSourceIsOpenToTheLinksWriter(t *testing.T) {
	for name, allow := range map[string]func(*servicetest.Workspace){
		"granted":   func(w *servicetest.Workspace) { w.Grant("ann", access.Read, blog+"en/board") },
		"published": func(w *servicetest.Workspace) { w.Start(w.Admin, "publish_example", blog+"en/board/pay.csv") },
	} {
		t.Run(name, func(t *testing.T) {
			w, lea := newBlog(t, "en/posts/a.md", "A", "en/board/b.md", "[Pay](pay.csv)", "en/board/pay.csv", "secret")
			startCopy(w, "en/board/b")
			linkAsAnn(w)
			startCopy(w, "en/posts/a")
			allow(w)
			translate(w, blog+"fr/posts/a")
			w.Complete(lea, "")
			if !isLive(w, blog+"fr/board/pay.csv") {
				t.Error("the file has not gone along")
			}
		})
	}
}

func TestABarredLinkThatHasGoneKeepsNoOtherFileFromBeingCopied(t *testing.T) {
	w, lea := newBlog(t, "en/posts/a.md", "A", "en/posts/a.png", "picture", "en/board/pay.csv", "secret")
	linkAsAnn(w)
	importSite(w, "en/posts/a.md", "B ![](a.png)")
	startCopy(w, "en/posts/a")
	translate(w, blog+"fr/posts/a")
	w.Complete(lea, "")
	wantPublished(w, "fr/posts/a.md fr/posts/a.png")
}
