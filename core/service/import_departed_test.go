package service_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

const english = "/content/shop/en"

// aemSite is a site in AEM, whose package is imported again and again.
type aemSite struct {
	*servicetest.Workspace
	files fstest.MapFS
}

func newAEMSite(t *testing.T) aemSite {
	s := aemSite{servicetest.New(t), fstest.MapFS{
		"META-INF/vault/filter.xml":        {Data: []byte(`<workspaceFilter><filter root="` + english + `"/></workspaceFilter>`)},
		"jcr_root" + english + "/a/folder": {Mode: fs.ModeDir},
	}}
	for _, page := range []string{"/content/shop", english, english + "/a", english + "/a/child", english + "/b"} {
		s.write(page, `v="1"`)
	}
	s.bring(s.Admin, api.ImportRequest{})
	return s
}

func (s aemSite) write(page, attributes string) {
	s.files["jcr_root"+page+"/.content.xml"] = &fstest.MapFile{Data: []byte(`<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" ` +
		`jcr:primaryType="cq:Page"><jcr:content jcr:primaryType="cq:PageContent" ` + attributes + `/></jcr:root>`)}
}

func (s aemSite) bring(client api.Client, request api.ImportRequest) api.ImportResult {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	s.Must(archive.AddFS(s.files))
	s.Must(archive.Close())
	request.Name = "shop.zip"
	result, err := api.Import.Upload(s.T.Context(), client, request, &zipped)
	s.Must(err)
	return result
}

// expect imports, first as a dry run, and compares what both report. Paths are relative to the English site.
func (s aemSite) expect(request api.ImportRequest, want string) {
	s.T.Helper()
	for _, request.DryRun = range []bool{true, false} {
		c := s.bring(s.Admin, request).Changes
		got := fmt.Sprintf("added %v changed %v moved %v deleted %v", c.SomeAdded, c.Changed, c.Moved, c.LeftDeleted)
		if got = strings.ReplaceAll(got, english+"/", ""); got != want {
			s.T.Errorf("dry run %t: %s\nwant %s", request.DryRun, got, want)
		}
	}
}

func (s aemSite) move(from, to string) {
	servicetest.Call(s.Workspace, s.Admin, api.MoveNode, api.MoveRequest{Path: from, To: to})
}

func (s aemSite) remove(path string) {
	servicetest.Call(s.Workspace, s.Admin, api.RemoveNode, api.RemoveRequest{Path: path})
}

func (s aemSite) expectNothingAt(path string) {
	s.T.Helper()
	s.Must(s.DB.View(func(r storage.Reader) error {
		if repository.Exists(r, path) {
			s.T.Errorf("%s is back", path)
		}
		return nil
	}))
}

func TestAPackageIsMergedIntoMovedPages(t *testing.T) {
	for _, to := range []string{english + "/renamed", "/content/archive/a"} {
		s, shown := newAEMSite(t), strings.TrimPrefix(to, english+"/")
		s.move(english+"/a", "/content/between")
		s.move("/content/between", to)
		s.Edit(s.Admin, to, "ours", "kept")
		s.Advance(time.Hour)
		s.Must(repository.Thin(t.Context(), s.DB, time.Date(3000, 1, 1, 0, 0, 0, 0, time.UTC)))
		s.expect(api.ImportRequest{Prune: true}, "added [] changed [] moved [{a "+shown+"}] deleted []")
		s.write(english+"/a", `v="2"`)
		s.write(english+"/a/new", `v="2"`)
		s.expect(api.ImportRequest{Prune: true}, fmt.Sprintf("added [%s/new] changed [%[1]s] moved [{a %[1]s}] deleted []", shown))
		s.expect(api.ImportRequest{}, "added [] changed [] moved [{a "+shown+"}] deleted []")
		if props := fmt.Sprint(s.Props(to)); !strings.Contains(props, "kept") || !strings.Contains(props, "v:2") {
			t.Errorf("the moved page has %s", props)
		}
		s.expectNothingAt(english + "/a")
	}
}

func TestAPackageFollowsAMoveAboveItsRoot(t *testing.T) {
	s := newAEMSite(t)
	s.move("/content/shop", "/content/store")
	s.write(english+"/b", `v="2"`)
	s.expect(api.ImportRequest{}, "added [] changed [/content/store/en/b] moved [{"+english+" /content/store/en}] deleted []")
	s.expectNothingAt("/content/shop")
}

func TestAPackageLeavesDeletedPagesDeletedUntilAEMChangesThem(t *testing.T) {
	s := newAEMSite(t)
	s.remove(english + "/a")
	s.move(english+"/b", "/content/bin/b")
	s.remove("/content/bin")
	s.write(english+"/a", `v="1" cq:lastReplicated="today"`)
	s.expect(api.ImportRequest{}, "added [] changed [] moved [] deleted [a a/child b]")
	s.expectNothingAt(english + "/a")
	s.write(english+"/a/child", `v="2"`)
	s.expect(api.ImportRequest{}, "added [a a/child a/folder] changed [] moved [] deleted [b]")
	s.expect(api.ImportRequest{Overwrite: true}, "added [b] changed [] moved [] deleted []")
}

func TestAMovedAndDeletedSectionReturnsToWhereItWasLast(t *testing.T) {
	for _, to := range []string{english + "/renamed", "/content/archive/a"} {
		s, shown := newAEMSite(t), strings.TrimPrefix(to, english+"/")
		s.move(english+"/a", to)
		s.remove(to)
		s.expect(api.ImportRequest{}, "added [] changed [] moved [] deleted [a a/child]")
		s.write(english+"/a/child", `v="2"`)
		s.expect(api.ImportRequest{}, fmt.Sprintf("added [%s %[1]s/child %[1]s/folder] changed [] moved [{a %[1]s}] deleted []", shown))
		s.expect(api.ImportRequest{Prune: true}, "added [] changed [] moved [{a "+shown+"}] deleted []")
		s.expectProp(to+"/child", "v:2")
		s.expectNothingAt(english + "/a")
	}
}

func TestAPrunedPageComesBackWithItsFile(t *testing.T) {
	s := newAEMSite(t)
	delete(s.files, "jcr_root"+english+"/b/.content.xml")
	s.bring(s.Admin, api.ImportRequest{Prune: true})
	s.write(english+"/b", `v="1"`)
	s.expect(api.ImportRequest{}, "added [b] changed [] moved [] deleted []")
}

func TestAMovedPageIsNotOverwrittenByTheOneWhosePathItHas(t *testing.T) {
	s := newAEMSite(t)
	s.move(english+"/b", english+"/c")
	s.write(english+"/c", `v="other"`)
	s.expect(api.ImportRequest{}, "added [] changed [] moved [{b c}] deleted []")
	delete(s.files, "jcr_root"+english+"/b/.content.xml") // as if AEM had made the same move
	s.expect(api.ImportRequest{}, "added [] changed [c] moved [] deleted []")
}

func TestAPackageDoesNotFollowAPageBeyondTheImportersGrants(t *testing.T) {
	s := newAEMSite(t)
	ann := s.User("ann")
	s.Grant("ann", access.Write, "/content/shop")
	s.move(english+"/b", "/content/secret/b")
	s.write(english+"/b", `v="2"`)
	result := s.bring(ann, api.ImportRequest{})
	if len(result.Warnings) != 1 || len(result.Changes.Changed) > 0 || strings.Contains(fmt.Sprint(result, result.Changes), "secret") {
		t.Errorf("the import says %+v, %+v", result, result.Changes)
	}
	s.expectNothingAt(english + "/b")
}

// drop deletes a page in AEM, with all that is below it.
func (s aemSite) drop(page string) {
	maps.DeleteFunc(s.files, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name, "jcr_root"+page+"/") })
}

func (s aemSite) add(page string) {
	servicetest.Call(s.Workspace, s.Admin, api.AddNode, api.AddRequest{Path: page, Type: "cq:Page"})
	s.Edit(s.Admin, page, "ours", "kept")
}

func (s aemSite) expectProp(page, want string) {
	s.T.Helper()
	if props := fmt.Sprint(s.Props(page)); !strings.Contains(props, want) {
		s.T.Errorf("%s has %s, want %s", page, props, want)
	}
}

// expectPruned checks that some pages are listed as gone, then removed, and then no longer spoken of.
func (s aemSite) expectPruned(pages ...string) {
	s.T.Helper()
	gone := s.bring(s.Admin, api.ImportRequest{}).Changes.Gone
	removed := s.bring(s.Admin, api.ImportRequest{Prune: true, PruneMost: true}).Changes.Removed
	left := s.bring(s.Admin, api.ImportRequest{}).Changes.Gone
	if want := fmt.Sprint(pages); fmt.Sprint(gone) != want || fmt.Sprint(removed) != want || len(left) > 0 {
		s.T.Errorf("gone %v, removed %v, still gone %v; want %s", gone, removed, left, want)
	}
}

func TestAMovedPageThatAEMDeletesIsPruned(t *testing.T) {
	for _, to := range []string{english + "/renamed", english + "/b/below", "/content/archive/a"} {
		s := newAEMSite(t)
		s.move(english+"/a", "/content/between")
		s.write(english+"/a/new", `v="1"`)
		s.bring(s.Admin, api.ImportRequest{})
		s.move("/content/between", to)
		s.move(to+"/child", to+"/kid")
		s.drop(english + "/a/child")
		s.drop(english + "/a/new")
		s.expectPruned(to+"/kid", to+"/new")
		s.expectNothingAt(to + "/kid")
		s.drop(english + "/a")
		s.expectPruned(to)
		s.expectNothingAt(to)
	}
}

func TestPruningAMovedSectionLeavesWhatIsNotItsOwn(t *testing.T) {
	const section = "/content/archive/a"
	s := newAEMSite(t)
	other := aemSite{s.Workspace, fstest.MapFS{}}
	s.move(english+"/a", section)
	other.write("/content/other/page", `v="other"`)
	other.write(section+"/imported", `v="other"`)
	other.bring(s.Admin, api.ImportRequest{})
	s.move("/content/other/page", english+"/foreign")
	s.move(english+"/b", section+"/b")
	s.add(section + "/ours")
	s.drop(english + "/a")
	s.expectPruned(section, section+"/child")
	for page, want := range map[string]string{
		english + "/foreign": "other", section + "/imported": "other", section + "/b": "v:1", section + "/ours": "kept",
	} {
		s.expectProp(page, want)
	}
}

func TestTheFilterJudgesAMovedPageByItsPathInAEM(t *testing.T) {
	s := newAEMSite(t)
	s.move(english+"/b", english+"/renamed")
	s.drop(english + "/b")
	s.files["META-INF/vault/filter.xml"].Data = []byte(`<workspaceFilter><filter root="` + english + `"><exclude pattern=".*/b"/></filter></workspaceFilter>`)
	s.expectPruned()
}

func TestAPageThatAEMHasMovedLikewiseIsNotPruned(t *testing.T) {
	s := newAEMSite(t)
	s.move(english+"/a", english+"/c")
	s.drop(english + "/a")
	s.write(english+"/c", `v="2"`)
	if removed := s.bring(s.Admin, api.ImportRequest{Prune: true}).Changes.Removed; fmt.Sprint(removed) != "["+english+"/c/child]" {
		t.Errorf("it removed %v", removed)
	}
	s.expectProp(english+"/c", "v:2")
}

func TestMovedPagesCountTowardsPruningMostOfASite(t *testing.T) {
	s := newAEMSite(t)
	s.move("/content/shop", "/content/store")
	for _, step := range [][2]string{{"/b", ""}, {"/a", "remove 3 of the 4 pages and assets under " + english}} {
		s.drop(english + step[0])
		if got := s.bring(s.Admin, api.ImportRequest{Prune: true, DryRun: true}).PrunesMost; got != step[1] {
			t.Errorf("without %s it would %q", step[0], got)
		}
	}
}

func TestPruningDoesNotFollowAPageBeyondTheImportersGrants(t *testing.T) {
	s := newAEMSite(t)
	ann := s.User("ann")
	s.Grant("ann", access.Write, "/content/shop")
	s.move(english+"/b", "/content/secret/b")
	s.drop(english + "/b")
	result := s.bring(ann, api.ImportRequest{Prune: true})
	if said := fmt.Sprint(result, result.Changes); !strings.Contains(said, english+"/b has gone") || strings.Contains(said, "secret") {
		t.Errorf("the import says %s", said)
	}
	s.expectProp("/content/secret/b", "v:1")
}

func TestAPageInThePlaceOfADeletedOneStaysUntilAEMChangesThat(t *testing.T) {
	for name, replace := range map[string]func(aemSite){
		"added": func(s aemSite) { s.add(english + "/a") },
		"moved": func(s aemSite) { s.add("/content/draft"); s.move("/content/draft", english+"/a") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newAEMSite(t)
			s.remove(english + "/a")
			replace(s)
			s.expect(api.ImportRequest{Prune: true}, "added [] changed [] moved [] deleted [a a/child]")
			s.write(english+"/a", `v="1" cq:lastReplicated="today"`)
			s.write(english+"/a/child", `v="2"`)
			s.expect(api.ImportRequest{}, "added [a/child] changed [] moved [] deleted [a]")
			s.expectProp(english+"/a", "kept")
			s.write(english+"/a", `v="2"`)
			if overwritten := s.bring(s.Admin, api.ImportRequest{}).Overwritten; len(overwritten) != 1 {
				t.Errorf("it overwrote %v", overwritten)
			}
			s.expectProp(english+"/a", "v:2")
		})
	}
}

func TestPruningAPageInThePlaceOfADeletedOneKeepsWhatIsAddedBelow(t *testing.T) {
	s := newAEMSite(t)
	s.remove(english + "/a")
	s.move(english+"/b", english+"/a")
	s.drop(english + "/b")
	s.write(english+"/a/new", `v="2"`)
	if removed := s.bring(s.Admin, api.ImportRequest{Prune: true}).Changes.Removed; fmt.Sprint(removed) != "["+english+"/a]" {
		t.Errorf("it removed %v", removed)
	}
	s.expectProp(english+"/a/new", "v:2")
}
