package undo_test

import (
	"slices"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

func (s site) expectChildren(path string, want ...string) {
	s.T.Helper()
	children := call(s, api.GetNode, api.NodeRequest{Path: path}).Children
	if got := slices.DeleteFunc(children, func(name string) bool { return name == "jcr:content" }); !slices.Equal(got, want) {
		s.T.Errorf("%s has the children %v, want %v", path, got, want)
	}
}

func (s site) move(from, to, before string) {
	s.T.Helper()
	call(s, api.MoveNode, api.MoveRequest{Path: root + from, To: root + to, Before: before})
}

func TestARestoredTreeHasItsOrderAgain(t *testing.T) {
	s := newSite(t, "a", "a/x", "a/y", "b", "c", "d")
	call(s, api.AddNode, api.AddRequest{Path: root + "/folder"})
	before, then := s.export(), s.Clock.Now().Format(time.RFC3339)
	s.move("/d", "/d", "b")
	s.move("/folder", "/folder", "a")
	s.move("/b", "/c/b", "")
	s.move("/a", "/renamed", "")
	s.move("/renamed/x", "/c/x", "") // from a path that it did not have at the time
	changed := s.export()

	request := api.RestoreContentRequest{Path: root, At: then, Tree: true}
	done := call(s, api.RestoreContent, request)
	if after := s.export(); after != before || done.Conflicts > 0 {
		t.Errorf("after %+v the site is\n%s, want\n%s", done, after, before)
	}
	if again := call(s, api.RestoreContent, request); again.Changed() > 0 {
		t.Errorf("a second restore changes %+v", again.Changes)
	}
	call(s, api.RestoreContent, api.RestoreContentRequest{Path: root, At: done.Before.Format(time.RFC3339Nano), Tree: true})
	if after := s.export(); after != changed {
		t.Errorf("taking the restore back gives\n%s, want\n%s", after, changed)
	}
	s.checkIsClean()
}

func TestPagesThatComeBackOneByOneKeepTheirOrder(t *testing.T) {
	s := newSite(t, "a", "a/z", "a/y", "a/x")
	call(s, api.RemoveNode, api.RemoveRequest{Path: root + "/a"})
	for _, page := range []string{"y", "x", "z"} {
		call(s, api.RestoreContent, api.RestoreContentRequest{Path: root + "/a/" + page})
	}
	s.expectChildren(root+"/a", "z", "y", "x")
}

func TestASectionThatARestoreDeletedComesBackWhole(t *testing.T) {
	s := newSite(t, "a")
	then := s.Clock.Now().Format(time.RFC3339)
	s.Clock.Advance(time.Second)
	for _, page := range []string{"/new", "/new/x", "/new/x/deep", "/new/unwanted"} {
		s.Page(root+page, "New")
	}
	call(s, api.RemoveNode, api.RemoveRequest{Path: root + "/new/unwanted"})
	call(s, api.RestoreContent, api.RestoreContentRequest{Path: root, At: then, Tree: true})
	s.expectChildren(root, "a")

	call(s, api.RestoreContent, api.RestoreContentRequest{Path: root + "/new"})
	s.expectChildren(root+"/new", "x")
	s.expectChildren(root+"/new/x", "deep")
}

func TestAPageThatReturnsToATakenOrderIsListedOnce(t *testing.T) {
	s := newSite(t, "a", "b", "c", "d")
	s.move("/c", "/c", "b")
	call(s, api.RemoveNode, api.RemoveRequest{Path: root + "/c"})
	s.move("/d", "/d", "b")
	call(s, api.RestoreContent, api.RestoreContentRequest{Path: root + "/c"})
	var names []string
	for request := (api.ListChildrenRequest{Path: root, Paging: api.Paging{Limit: 1}}); len(names) < 5; {
		page := call(s, api.ListChildren, request)
		names, request.After = append(names, page.Items[0].Name), page.Next
		if page.Next == "" {
			break
		}
	}
	if want := []string{"a", "d", "c", "b"}; !slices.Equal(names, want) {
		t.Errorf("page by page the children are %v, want %v", names, want)
	}
}

func TestATimeThatHasNotComeIsRefused(t *testing.T) {
	s := newSite(t, "a")
	request := api.RestoreContentRequest{Path: root, Tree: true, At: s.Clock.Now().Add(time.Hour).Format(time.RFC3339)}
	if _, err := api.RestoreContent.Call(t.Context(), s.Admin, request); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("it gives %v", err)
	}
}
