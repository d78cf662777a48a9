package bulk_test

import (
	"context"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestHeavyPagesAreWorkedAFewAtATime(t *testing.T) {
	const pages, mostAtOnce = 12, 6
	s := newSite(t, "parallel", pages)
	for _, page := range s.pages {
		s.Edit(s.Admin, page, "text", strings.Repeat(" ", 3<<20))
	}
	entered, leave := make(chan struct{}, pages), make(chan struct{})
	s.onProbe(func(context.Context, int) error {
		entered <- struct{}{}
		<-leave
		return nil
	})
	request := s.request(api.RunPlan{}, "{process: probe}")
	request.NoWait = true
	run := s.start(request)
	for range pages {
		<-entered
		if active := servicetest.Call(s.Workspace, s.Admin, api.ShowRun, api.RunRequest{ID: run.ID}).Active; active > mostAtOnce {
			t.Errorf("%d payloads are active", active)
		}
		leave <- struct{}{}
	}
	s.want("succeeded", s.await(run).Succeeded, pages)
}
