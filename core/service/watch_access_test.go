package service_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
)

// heard returns the topics that a user's open console is told of because of a change.
func (s *scene) heard(user string, change func()) []api.Topic {
	client := s.Client(service.Caller{User: user})
	cursor := servicetest.Call(s.Workspace, client, api.Watch, api.WatchRequest{}).Cursor
	s.Inbox(client)
	change()
	over, end := context.WithCancel(s.T.Context())
	end() // so that Watch does not wait if nothing has changed
	changes, _ := api.Watch.Call(over, client, api.WatchRequest{Cursor: cursor})
	return changes.Topics
}

func (s *scene) edits(page, text string) func() {
	return func() { s.Edit(s.Admin, page, "text", text) }
}

func TestWatchSaysNothingOfWhatIsHidden(t *testing.T) {
	for _, user := range []string{outsider, reviewer, lead, auditor} {
		s := newScene(t, false)
		if topics := s.heard(user, s.addHidden); topics != nil {
			t.Errorf("the %s heard of %v", user, topics)
		}
	}
}

func TestWatchFollowsWhatGrantsAndTasksShowWhileTheyLast(t *testing.T) {
	s := newScene(t, false)
	hears := func(user string, topic api.Topic, want bool, change func()) {
		t.Helper()
		if topics := s.heard(user, change); slices.Contains(topics, topic) != want {
			t.Errorf("the %s heard of %v; %s among them should be %t", user, topics, topic, want)
		}
	}
	hears(reviewer, api.TopicContent, true, s.edits(ownPage, "by grant"))
	hears(reviewer, api.TopicContent, true, s.edits(reviewedPage, "by task"))
	hears(outsider, api.TopicTasks, true, func() {
		servicetest.Call(s.Workspace, s.Admin, api.SetAbsence, api.AbsenceRequest{User: reviewer, Substitute: outsider, Until: "1w"})
	})
	hears(outsider, api.TopicContent, false, s.edits(ownPage, "not for a substitute"))

	hears(reviewer, api.TopicAccess, true, func() {
		servicetest.Call(s.Workspace, s.Admin, api.RevokeGrant, api.Grant{Principal: reviewer, Right: api.ReadRight, Path: ownFolder})
	})
	hears(reviewer, api.TopicContent, false, s.edits(ownPage, "revoked"))
	hears(reviewer, api.TopicTasks, true, func() {
		servicetest.Call(s.Workspace, s.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{ownInstance}})
	})
	hears(reviewer, api.TopicContent, false, s.edits(reviewedPage, "closed"))

	hears(reviewer, api.TopicContent, true, func() { s.Grant("reviewers", access.Read, "/content") })
	hears(reviewer, api.TopicModels, true, func() { s.Sync("id: review\nsteps:\n  - process: noop") })
	hears(admin, api.TopicAccess, true, func() { servicetest.Call(s.Workspace, s.Admin, api.CreateToken, api.CreateTokenRequest{}) })
}

// alarmClock reports each function that is set to run later.
type alarmClock struct {
	clockwork.Clock
	set chan struct{}
}

func (c alarmClock) AfterFunc(d time.Duration, f func()) clockwork.Timer {
	defer func() { c.set <- struct{}{} }()
	return c.Clock.AfterFunc(d, f)
}

func TestASubstituteIsWokenWhenAnAbsenceBeginsAndEnds(t *testing.T) {
	alarms := make(chan struct{}, 16)
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) {
		config.Clock = alarmClock{config.Clock, alarms}
	}})
	w.User("lawyer", "legal")
	deputy := w.User("deputy", "legal")
	servicetest.Call(w, w.Admin, api.SetAbsence, api.AbsenceRequest{
		User: "lawyer", Substitute: "deputy", From: w.Clock.Now().Add(time.Hour).Format(time.RFC3339), Until: "1h",
	})
	for _, moment := range []string{"beginning", "end"} {
		cursor := servicetest.Call(w, deputy, api.Watch, api.WatchRequest{}).Cursor
		<-alarms
		go func() {
			<-alarms
			w.Clock.Advance(time.Hour)
		}()
		if heard := servicetest.Call(w, deputy, api.Watch, api.WatchRequest{Cursor: cursor}); !slices.Contains(heard.Topics, api.TopicTasks) {
			t.Errorf("at the %s, the substitute heard %+v", moment, heard)
		}
	}
}
