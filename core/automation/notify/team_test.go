package notify_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/mail/sink"
)

const stock = "request_for_activation"

// team is an author and two reviewers who have addresses, and the channels of some groups.
type team struct {
	*servicetest.Workspace
	ann, rob, sue api.Client
	box           *servicetest.Mailbox
	chat          chat
}

// chat keeps what is posted to channels.
type chat struct {
	mu    sync.Mutex
	posts map[string][]mail.Message
}

func (c *chat) Close() {}

func (c *chat) Send(_ context.Context, message mail.Message, group string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.posts["#"+group] = append(c.posts["#"+group], message)
	return nil
}

func newTeam(t *testing.T, channels ...string) *team {
	t.Parallel()
	m := &team{box: servicetest.NewMailbox(t, sink.Options{}), chat: chat{posts: map[string][]mail.Message{}}}
	m.Workspace = servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) {
		m.box.Configure(config)
		config.Mail.Command, config.Mail.Webhooks, config.Mail.Channels = "ssh wf", &m.chat, channels
	}})
	m.ann, m.rob, m.sue = m.User("ann", "authors"), m.User("rob", "reviewers"), m.User("sue", "reviewers")
	m.Grant("ann", access.Write, "/content")
	m.Address("ann", "rob", "sue", "admin")
	return m
}

func (m *team) request(model, title string) api.Instance {
	return m.Start(m.ann, model, m.Page("/content/"+strings.ToLower(title), title))
}

// expect lets a burst end, compares what has arrived with lines like "ann: Subject", and returns all its text.
func (m *team) expect(want ...string) (texts string) {
	m.T.Helper()
	m.Advance(notify.Quiet)
	m.chat.mu.Lock()
	defer m.chat.mu.Unlock()
	var got []string
	for _, arrived := range []map[string][]mail.Message{m.box.Take(), m.chat.posts} {
		for to, messages := range arrived {
			for _, message := range messages {
				got, texts = append(got, strings.TrimSuffix(to, "@example.com")+": "+message.Subject), texts+message.Text
			}
		}
	}
	clear(m.chat.posts)
	slices.Sort(got)
	if !slices.Equal(got, want) {
		m.T.Fatalf("got %q, want %q", got, want)
	}
	return texts
}

func (m *team) wantIn(text string, parts ...string) {
	m.T.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			m.T.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (m *team) reject(reason string) {
	task := m.Inbox(m.rob)[0].ID
	servicetest.Call(m.Workspace, m.rob, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: task}}, Route: "Reject", Comment: reason})
}

func TestTheStockModelTellsEachTurnOnce(t *testing.T) {
	m := newTeam(t)
	m.request(stock, "Fares")
	m.expect("rob: New task: Review for Fares", "sue: New task: Review for Fares")
	m.reject("wrong price")
	m.wantIn(m.expect("ann: Rejected by rob: Fares"), "wrong price", "ssh -t wf open "+m.Inbox(m.ann)[0].ID)
	m.Complete(m.ann, "")
	m.expect("rob: New task: Review for Fares", "sue: New task: Review for Fares")
	m.Complete(m.sue, "Approve")
	m.wantIn(m.expect("ann: Live: Fares"), "approved by sue")
}

func TestTheNewsOfAPublicationHasTheTitleThatIsLive(t *testing.T) {
	m := newTeam(t)
	page := m.request(stock, "Fares").Payload
	m.Complete(m.sue, "Approve")
	m.Edit(m.ann, page, "jcr:title", "Next year's fares")
	m.expect("ann: Live: Fares")
}

func TestTheNewsOfAPublicationHasItsTitleAfterAWithdrawal(t *testing.T) {
	m := newTeam(t)
	page := m.request(stock, "Fares").Payload
	m.Complete(m.sue, "Approve")
	m.Start(m.Admin, "unpublish_example", page)
	m.expect("ann: Live: Fares")
}

func TestARejectionThatEndsTheRequestIsToldOnce(t *testing.T) {
	m := newTeam(t)
	m.request(m.Sync(`{id: once, starters: [everyone], steps: [{participant: rob, notify: false},
  {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject, steps: [{process: noop}]}]}]}`), "Fares")
	m.expect()
	m.reject("no")
	m.expect("ann: Rejected by rob: Fares")
}

func TestABurstBecomesOneDigestAndATrickleIsPaced(t *testing.T) {
	m := newTeam(t)
	servicetest.Call(m.Workspace, m.sue, api.SetNotices, api.NoticesRequest{Notices: api.NoticesNever})
	for i := range 24 {
		m.request(stock, fmt.Sprint("Burst", i))
		m.Advance(time.Second)
	}
	m.expect("rob: 24 new tasks")
	for i := range notify.PerInterval - 1 {
		m.request(stock, fmt.Sprint("Drop", i))
		m.expect(fmt.Sprint("rob: New task: Review for Drop", i))
	}
	for _, title := range []string{"Late", "Later"} {
		m.request(stock, title)
		m.expect()
	}
	m.Advance(notify.Interval)
	m.expect("rob: 2 new tasks")
}

func TestOnlyThoseWhoCanActAreTold(t *testing.T) {
	m := newTeam(t)
	servicetest.Call(m.Workspace, m.Admin, api.ChangeUser, api.ChangeUserRequest{Name: "ann", Join: []string{"reviewers"}})
	pair := m.request(m.Sync(`{id: pair, starters: [everyone], steps: [
  {title: Review, participant: reviewers, approvals: 2, timeout: {after: 1d, notify: reviewers}}, {process: activate}]}`), "Fares")
	m.expect("rob: New task: Review for Fares", "sue: New task: Review for Fares")
	m.Complete(m.rob, "")
	m.Advance(text.Day)
	m.expect("sue: Overdue: Review for Fares")

	m.User("tom", "reviewers")
	m.User("deputy")
	m.Address("tom", "deputy")
	servicetest.Call(m.Workspace, m.Admin, api.SetAbsence, api.AbsenceRequest{User: "tom", Substitute: "deputy", Until: "1w"})
	servicetest.Call(m.Workspace, m.sue, api.ActOnTask, api.TaskActionRequest{Action: api.ActionDelegate, ID: pair.Waiting[0].Task, To: "tom", Comment: "yours"})
	m.wantIn(m.expect("deputy: New task: Review for Fares", "tom: New task: Review for Fares"), "Handed over by sue", "yours")
}

func TestADailyDigestListsWhatStillHolds(t *testing.T) {
	m := newTeam(t)
	for _, client := range []api.Client{m.ann, m.sue} {
		servicetest.Call(m.Workspace, client, api.SetNotices, api.NoticesRequest{Notices: api.NoticesDaily})
	}
	for _, title := range []string{"A", "B", "C", "D"} {
		m.request(stock, title)
	}
	m.expect("rob: 4 new tasks")
	m.reject("too long")
	m.Decide(m.rob, m.Inbox(m.rob)[0].ID, "Approve")
	m.expect()
	m.Restart()
	m.Advance(text.Day)
	m.wantIn(m.expect("ann: 1 rejection, 1 page live", "sue: 2 new tasks"), "Rejected by rob: too long", "approved by rob")
	m.Advance(text.Day)
	m.expect()
}

func TestAFailureIsToldOnlyIfItStands(t *testing.T) {
	m := newTeam(t)
	m.request(m.Sync(`{id: failing, starters: [everyone], steps: [{title: Check, process: require, args: "false"}]}`), "Fares")
	m.expect("admin: Failed: Check for Fares", "ann: Failed: Check for Fares")
	m.request(m.Sync(`{id: caught, starters: [everyone], steps: [{process: require, args: "false", on_error: {goto: rest}}, {id: rest, process: noop}]}`), "Other")
	m.expect()
}

func TestARequesterWithoutTheirGrantIsNotToldTheTitle(t *testing.T) {
	m := newTeam(t)
	m.request(stock, "Merger")
	servicetest.Call(m.Workspace, m.Admin, api.RevokeGrant, api.Grant{Principal: "ann", Right: "read", Path: "/content"})
	m.reject("no")
	if told := m.expect("ann: Rejected by rob: request 1"); strings.Contains(strings.ToLower(told), "merger") {
		t.Errorf("ann was told:\n%s", told)
	}
}

func TestAChannelIsToldWhatAllOfItsGroupMaySee(t *testing.T) {
	m := newTeam(t, "authors", "reviewers")
	m.Grant("authors", access.Read, "/content/fares")
	for _, title := range []string{"Merger", "Fares"} {
		m.request(stock, title)
		task := ": New task: Review for " + title
		m.expect("#reviewers"+task, "rob"+task, "sue"+task)
		m.reject("no")
		want := []string{"ann: Rejected by rob: " + title}
		if title == "Fares" {
			want = slices.Insert(want, 0, "#authors: Rejected by rob: Fares")
		}
		m.expect(want...)
	}
}

func TestACommentReachesTheRequesterAndThoseMentionedWhoMaySeeIt(t *testing.T) {
	m := newTeam(t)
	m.User("stranger")
	m.Address("stranger")
	task := m.request(stock, "Fares").Waiting[0].Task
	m.expect("rob: New task: Review for Fares", "sue: New task: Review for Fares")
	servicetest.Call(m.Workspace, m.rob, api.ActOnTask, api.TaskActionRequest{Action: api.ActionComment, ID: task, Comment: "@sue and @stranger, is it $49?"})
	m.wantIn(m.expect("ann: rob commented: Fares", "sue: rob mentioned you: Fares"), "is it $49?", "open "+task)
}

func TestASuggestionWithoutACommentIsToldAsOne(t *testing.T) {
	m := newTeam(t)
	task := m.request(stock, "Fares").Waiting[0].Task
	m.expect("rob: New task: Review for Fares", "sue: New task: Review for Fares")
	servicetest.Call(m.Workspace, m.rob, api.CommentOnTask, api.CommentRequest{ID: task, Quote: "Fares", Suggest: new("Prices")})
	m.expect("ann: rob suggested a wording: Fares")
}
