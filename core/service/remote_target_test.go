package service_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
)

func withTargets(t *testing.T, handlers map[string]http.HandlerFunc) *servicetest.Workspace {
	targets := map[string]delivery.Target{}
	for name, handler := range handlers {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		targets[name] = delivery.HTTP{URL: server.URL, Timeout: time.Hour, Token: func() (string, error) { return "s3cret", nil }}
	}
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(c *service.Config) { c.RemoteTargets = targets }})
	w.Page(page, "First")
	return w
}

func TestAFailingTargetIsRetriedWithTheLatestState(t *testing.T) {
	var up atomic.Bool
	accepted := make(chan string, 10)
	w := withTargets(t, map[string]http.HandlerFunc{"edge": func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); up.Load() {
			accepted <- r.Header.Get("Authorization") + string(body)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}})
	wantText(t, w.Start(w.Admin, "publish_example", page).Undelivered.Err().Error(), "has not reached edge")
	w.Edit(w.Admin, page, "jcr:title", "Second")
	w.Start(w.Admin, "publish_example", page)
	wantText(t, fmt.Sprint(servicetest.Call(w, w.Admin, api.GetStatus, api.None{}).Backlog), "deliveries to edge 1", "502")
	up.Store(true)
	w.Restart()
	if w.Advance(4 * time.Second); len(accepted) != 0 {
		t.Fatal("the retry did not back off")
	}
	if w.Advance(time.Second); len(accepted) != 1 {
		t.Fatalf("%d requests were accepted, want 1", len(accepted))
	}
	wantText(t, <-accepted, "Bearer s3cret", "Second")
}

func TestAHungTargetHoldsUpNeitherOthersNorTheCaller(t *testing.T) {
	reached := make(chan bool, 10)
	w := withTargets(t, map[string]http.HandlerFunc{
		"hung": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			reached <- true
			<-r.Context().Done()
		},
		"quick": func(http.ResponseWriter, *http.Request) { reached <- true },
	})
	go func() {
		<-reached
		<-reached
		w.Page("/content/other", "Other") // a later commit ends only after the publication's has set its timer
		w.Clock.Advance(time.Minute)
	}()
	wantAt(t, w.Start(w.Admin, "publish_example", page), api.Completed)
	wantAt(t, w.Start(w.Admin, "unpublish_example", page), api.Completed)
}
