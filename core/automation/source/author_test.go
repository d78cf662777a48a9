package source_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestACommitsAuthorIsKnownByTheirAddressWhenTheyDecide(t *testing.T) {
	s := newSite(t, "a.md", "First", "b.md", "First")
	s.User("twin")
	servicetest.Call(s.Workspace, s.Admin, api.ChangeUser, api.ChangeUserRequest{Name: "twin", Email: new("rita@example.com")})
	s.Push("rita", "From an address that two users have", "a.md", "Second")
	s.Push("nina", "From an address that no user has yet", "b.md", "Second")
	s.sync()
	nina := s.person("nina", "reviewers")
	s.wantTasks("a b")
	for _, task := range s.Inbox(nina) {
		author := map[string]api.Client{root + "/a": s.rita, root + "/b": nina}[task.Payload]
		if refusal := s.Decide(author, task.ID, "Approve").Error; !strings.Contains(refusal, "you wrote part of this change") {
			t.Errorf("the author of %s got %q", task.Payload, refusal)
		}
	}
}
