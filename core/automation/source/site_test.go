package source_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/git/gittest"
	"github.com/wftui/wftui/core/publishing/gittarget"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
)

const root = "/content/blog"

// site is a workspace that follows a repository's branch main, and publishes to its branch live.
type site struct {
	*servicetest.Workspace
	*gittest.Repository
	rita api.Client
}

// newSite starts with files that are live already.
func newSite(t *testing.T, files ...string) *site {
	s := &site{Repository: gittest.New(t)}
	s.Workspace = servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) {
		address, _ := git.ParseAddress(s.Bare, "")
		config.Git.Targets = []gittarget.Config{{Name: "live", Address: address, Branch: "live", From: root}}
	}})
	s.rita = s.person("rita", "reviewers")
	servicetest.Call(s.Workspace, s.Admin, api.AddSource, api.AddSourceRequest{Name: "blog", URL: s.Bare, To: root})
	s.Push("founder", "Start", files...)
	servicetest.Call(s.Workspace, s.Admin, api.SyncSource, api.SyncSourceRequest{Name: "blog", Publish: true})
	return s
}

func (s *site) person(name string, groups ...string) api.Client {
	client := s.User(name, groups...)
	servicetest.Call(s.Workspace, s.Admin, api.ChangeUser, api.ChangeUserRequest{Name: name, Email: new(strings.ToUpper(name) + "@example.com")})
	return client
}

func (s *site) sync() api.SourceSync {
	s.T.Helper()
	result := servicetest.Call(s.Workspace, s.Admin, api.SyncSource, api.SyncSourceRequest{Name: "blog"})
	if len(result.Warnings) > 0 {
		s.T.Error(result.Warnings)
	}
	return result
}

// wantTasks takes the payloads below the root, sorted.
func (s *site) wantTasks(want string) {
	s.T.Helper()
	var payloads []string
	for _, task := range s.Inbox(s.rita) {
		payloads = append(payloads, strings.TrimPrefix(task.Payload, root+"/"))
	}
	slices.Sort(payloads)
	s.want("the tasks", strings.Join(payloads, " "), want)
}

func (s *site) decideAll(route string) {
	s.T.Helper()
	for _, task := range s.Inbox(s.rita) {
		servicetest.Call(s.Workspace, s.rita, api.ShowTask, api.TaskRequest{ID: task.ID})
		if outcome := s.Decide(s.rita, task.ID, route); outcome.Error != "" {
			s.T.Fatal(outcome.Error)
		}
	}
}

func (s *site) want(what, got, want string) {
	s.T.Helper()
	if got != want {
		s.T.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (s *site) wantAllLive() {
	s.T.Helper()
	s.want("the difference between the branches", s.Git("diff", "--name-status", "main", "live"), "")
}

// text is long and distinct enough for Git to know it under another name.
func text(title string) string {
	return "---\ntitle: " + title + "\n---\n" + strings.Repeat("All about "+title+".\n", 20)
}

func TestAPageFromGitIsTranslatedWithItsUnpublishedPicture(t *testing.T) {
	s := newSite(t, "en/about.md", "About")
	s.person("ann")
	s.Push("ann", "Illustrate", "en/trip.md", "![](a.png)", "en/a.png", "a")
	s.sync()
	model := s.Sync("id: copy\nsteps: [{process: language-copy, args: {language: fr}}]")
	if failure := s.Start(s.Admin, model, root+"/en/trip").Failure; failure != nil {
		t.Fatal(failure)
	}
	servicetest.Call(s.Workspace, s.Admin, api.GetNode, api.NodeRequest{Path: root + "/fr/a.png"})
}
