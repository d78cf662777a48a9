package service_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestOnlyWhatWasShownCanBeMarkedAsViewed(t *testing.T) {
	for _, readsEntry := range []bool{false, true} {
		t.Run(fmt.Sprint("reading the entry by itself: ", readsEntry), func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			rob, page := l.User("rob", "reviewers"), l.draft("r", 1)[0]
			l.submit(api.SubmitReleaseRequest{Name: "r"})
			showTask := func(reviewer api.Client) api.TaskDetail {
				return servicetest.Call(l.Workspace, reviewer, api.ShowTask, api.TaskRequest{ID: l.Inbox(reviewer)[0].ID})
			}
			read := func() {
				if readsEntry {
					servicetest.Call(l.Workspace, l.rita, api.ShowReleaseEntry, api.ReleaseEntryRequest{Name: "r", Path: page})
				} else {
					showTask(l.rita)
				}
			}
			mark := api.ViewedRequest{Name: "r", Paths: []string{page}, Viewed: true}

			read()
			l.Edit(l.ann, page, "jcr:title", "unseen")
			showTask(rob)
			_, err := api.MarkViewed.Call(t.Context(), l.rita, mark)
			wantText(t, fmt.Sprint(err), "has changed since you were shown it")

			read()
			servicetest.Call(l.Workspace, l.rita, api.MarkViewed, mark)
			if !showTask(l.rita).Manifest[0].Viewed {
				t.Error("what was read is not marked")
			}
		})
	}
}

func TestARejectionCountsAsViewedOnlyWhatTheTaskDescribed(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("big", 102)
	l.submit(api.SubmitReleaseRequest{Name: "big"})
	l.Complete(l.rita, "Reject")
	l.submit(api.SubmitReleaseRequest{Name: "big"})

	var unread []string
	for _, entry := range servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: l.Inbox(l.rita)[0].ID}).Manifest {
		if !entry.Viewed && len(entry.Changes) > 0 {
			unread = append(unread, entry.Path)
		}
	}
	if !slices.Equal(unread, pages[100:]) {
		t.Errorf("the second round describes %v, want %v", unread, pages[100:])
	}
}
