package reminder_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/mail/sink"
)

const (
	approval = `{id: publish-approval, inputs: [requestReference], steps: [{process: noop}, {id: legal, title: Legal & Compliance Review, participant: legal}]}`
	legal    = "id: legal\nmodel: publish-approval\nstep: Legal & Compliance Review\n"
)

// site is a workspace with the model approval, one lawyer who has an address, and a mail server.
type site struct {
	*servicetest.Workspace
	box    *servicetest.Mailbox
	lawyer api.Client
}

func newSite(t testing.TB, options sink.Options) *site {
	s := &site{box: servicetest.NewMailbox(t, options)}
	s.Workspace = servicetest.NewWith(t, servicetest.Options{Configure: s.box.Configure})
	s.lawyer = s.User("lawyer", "legal")
	s.Address("lawyer")
	servicetest.Call(s.Workspace, s.lawyer, api.SetNotices, api.NoticesRequest{Notices: api.NoticesNever}) // so that only reminders arrive
	s.Sync(approval)
	return s
}

func call[Params, Result any](s *site, op api.Op[Params, Result], params Params) Result {
	s.T.Helper()
	return servicetest.Call(s.Workspace, s.Admin, op, params)
}

// submit asks for approval of a new page, and returns the task.
func (s *site) submit(name, request string) string {
	page := s.Page("/content/mysite/en/promo/"+name, "Page "+name)
	if request != "" {
		s.Edit(s.Admin, page, "requestReference", request)
	}
	return s.Start(s.Admin, "publish-approval", page).Waiting[0].Task
}

// save stores the rule legal with more keys.
func (s *site) save(more string) {
	s.T.Helper()
	call(s, api.SaveRule, api.RuleSource{Source: legal + more})
}

func (s *site) preview(overrides string) api.Batch {
	s.T.Helper()
	return call(s, api.PreviewBatch, api.PreviewRequest{Rule: "legal", Overrides: data.Value(overrides)})
}

// wantEmails compares a batch with lines like "REQ-1 previewed a:9 b:8".
func (s *site) wantEmails(batch api.Batch, want ...string) {
	s.T.Helper()
	var got []string
	for _, email := range batch.Emails {
		words := []string{email.Group, string(email.State)}
		for _, item := range email.Items {
			words = append(words, fmt.Sprintf("%s:%d", path.Base(item.Payload), item.DaysStalled))
		}
		got = append(got, strings.Join(words, " "))
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("the batch has %q, want %q", got, want)
	}
}

// wantArrivals compares what has newly arrived with lines like "lawyer 2".
func (s *site) wantArrivals(want ...string) {
	s.T.Helper()
	var got []string
	arrived := s.box.Take()
	for _, address := range slices.Sorted(maps.Keys(arrived)) {
		got = append(got, fmt.Sprint(strings.TrimSuffix(address, "@example.com"), " ", len(arrived[address])))
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("%q arrived, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
