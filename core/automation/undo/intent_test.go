package undo_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/history"
)

// manyPages is more than all workers commit at once.
const manyPages = 600

// newBrokenSite returns a site that a run has just spoilt.
func newBrokenSite(t *testing.T) (s site, run string) {
	s = newSite(t)
	pages := make([]string, manyPages)
	for i := range pages {
		pages[i] = fmt.Sprintf(`"p%d": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent", "text": "right"}}`, i)
	}
	_, err := api.Import.Upload(t.Context(), s.Admin, api.ImportRequest{Name: "site.json", To: root}, strings.NewReader("{"+strings.Join(pages, ",")+"}"))
	s.Must(err)
	return s, s.run("parallel", "{process: set, args: {text: wrong}}")
}

func (s site) spoilt() int { return strings.Count(s.export(), `"wrong"`) }

// sentAs gives every request one id, like a client that repeats it.
func (s site) sentAs(id string) api.Client {
	return api.ClientFunc(func(ctx context.Context, request api.Request) error {
		request.ID = id
		return s.Admin.Do(ctx, request)
	})
}

// cutShort gives a request up at its first edit, and reopens the workspace.
func cutShort[Params, Result any](s site, op api.Op[Params, Result], params Params) {
	s.T.Helper()
	s.Clock.Advance(time.Second)
	ctx, cancel := context.WithCancel(s.T.Context())
	stop := history.Observe(s.DB, func([]*history.Revision) { cancel() })
	_, err := op.Call(ctx, s.sentAs("first"), params)
	stop()
	s.Restart()
	if left := s.spoilt(); err == nil || left == 0 || left == manyPages {
		s.T.Fatalf("it was to be cut short, but gave %v with %d pages left", err, left)
	}
}

func TestAnUndoThatWasCutShortEndsAsOneRun(t *testing.T) {
	for name, finish := range map[string]func(s site, run string){
		"by itself":    func(s site, _ string) { s.Advance(time.Second) },
		"if run again": func(s site, run string) { call(s, api.UndoRun, api.UndoRequest{ID: run}) },
	} {
		t.Run(name, func(t *testing.T) {
			s, run := newBrokenSite(t)
			cutShort(s, api.UndoRun, api.UndoRequest{ID: run})
			finish(s, run)
			runs := call(s, api.ListRuns, api.Paging{}).Items
			if s.spoilt() > 0 || len(runs) != 2 || runs[0].State != api.RunCompleted || runs[0].Succeeded != manyPages {
				t.Fatalf("%d pages are left, and the runs are %+v", s.spoilt(), runs)
			}
			s.undo(runs[0].ID, manyPages, 0)
			s.checkIsClean()
		})
	}
}

func TestARepeatedUndoGetsTheWholeAnswer(t *testing.T) {
	for _, finished := range []bool{false, true} {
		s, run := newBrokenSite(t)
		cutShort(s, api.UndoRun, api.UndoRequest{ID: run})
		if finished {
			s.Advance(time.Second)
		}
		if done, err := api.UndoRun.Call(t.Context(), s.sentAs("first"), api.UndoRequest{ID: run}); err != nil || done.Undone != manyPages {
			t.Errorf("finished before: %t; the answer is %+v, %v", finished, done, err)
		}
	}
}

func TestAnUndoThatIsTakenBackDoesNotGoOn(t *testing.T) {
	s, run := newBrokenSite(t)
	cutShort(s, api.UndoRun, api.UndoRequest{ID: run})
	call(s, api.UndoRun, api.UndoRequest{ID: call(s, api.ShowRun, api.RunRequest{ID: run}).UndoneBy})
	s.Advance(time.Second)
	if left := s.spoilt(); left != manyPages {
		t.Errorf("%d pages are as the run left them", left)
	}
}

func TestARestoreThatWasCutShortGoesOnAndSparesLaterWork(t *testing.T) {
	s, _ := newBrokenSite(t)
	first := call(s, api.ListVersions, api.NodeRequest{Path: root + "/p0"})[1].Revision
	cutShort(s, api.RestoreContent, api.RestoreContentRequest{Path: root, Tree: true, At: "2500ms"})
	s.Clock.Advance(time.Hour)
	s.Edit(s.Admin, root+"/p1", "text", "later")
	s.Edit(s.Admin, s.Page(root+"/new", "New"), "text", "later")

	s.Advance(time.Second)
	if left := s.spoilt(); left > 0 || call(s, api.ListVersions, api.NodeRequest{Path: root + "/p0"})[0].Revision != first {
		t.Errorf("%d pages are left", left)
	}
	s.expect("p1", "later", "")
	s.expect("new", "later", "")
}
