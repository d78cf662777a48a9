package service_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

// The people of a scene.
const (
	outsider = "outsider" // has no group, grant or task
	reviewer = "reviewer" // has ownTask, and a write grant on ownFolder
	lead     = "lead"     // has manage and write on ledFolder
	auditor  = "auditor"  // has audit on ledFolder
	admin    = access.Admin
)

// What the reviewer may see.
const (
	ownFolder    = "/content/team"
	ownPage      = ownFolder + "/notes"
	reviewedPage = "/content/site/news"
	openModel    = "review"
	ownInstance  = "1"
	ownTask      = "1.1"
)

// What the lead and the auditor oversee. To the rest of a scene they are outsiders.
const (
	ledFolder   = "/content/region"
	ledPage     = ledFolder + "/offers"
	ledInstance = "2"
	ledTask     = "2.1"
	ledRun      = "1" // the lead's own, which selected nothing
)

// What is hidden from all but the administrator. In a scene without it, these name nothing.
const (
	hiddenPage     = "/content/classified"
	hiddenChild    = reviewedPage + "/classified"
	hiddenFile     = "/content/files/classified.txt"
	hiddenModel    = "classified"
	hiddenInstance = "3"
	hiddenTask     = "3.1"
	hiddenRun      = "2"
	hiddenUser     = "classified-member"
	hiddenGroup    = "classified-board"
)

type scene struct{ *servicetest.Workspace }

func newScene(t *testing.T, withHidden bool) *scene {
	s := &scene{servicetest.New(t)}
	s.User(outsider)
	s.User(reviewer, "reviewers")
	s.User("colleague", "reviewers")
	author := s.User("author")
	s.Grant("author", access.Write, "/content/site")
	s.Grant(reviewer, access.Write, ownFolder)
	s.Page(ownPage, "Notes")
	s.Page(reviewedPage, "News")
	s.Start(author, s.Sync("id: review\nstarters: [everyone]\nsteps:\n  - participant: reviewers"), reviewedPage)
	s.addOverseen()
	if withHidden {
		s.addHidden()
	}
	return s
}

func (s *scene) addOverseen() {
	leads := s.User(lead)
	s.User(auditor)
	s.User("regional", "regional-board")
	s.Grant(lead, access.Manage, ledFolder)
	s.Grant(lead, access.Write, ledFolder)
	s.Grant(auditor, access.Audit, ledFolder)
	s.Start(s.Admin, s.Sync("id: regional\nsteps: [{participant: regional-board}]"), s.Page(ledPage, "Offers"))
	servicetest.Call(s.Workspace, leads, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: openModel, Query: "path=" + ledPage + "&type=dam:Asset"}})
}

func (s *scene) addHidden() {
	member := s.User(hiddenUser, hiddenGroup)
	s.Grant(hiddenGroup, access.Write, hiddenPage)
	s.Page(hiddenPage, "Classified news")
	s.Page(hiddenChild, "Classified notes")
	_, err := api.AddNode.Upload(s.T.Context(), s.Admin, api.AddRequest{Path: hiddenFile, File: true}, strings.NewReader("classified"))
	s.Must(err)
	s.Sync("id: classified\nstarters: [classified-board]\nsteps:\n  - {participant: classified-board, four_eyes: false}\n  - process: activate")
	s.Start(member, hiddenModel, hiddenPage)
	reopened := api.StartRequest{Model: hiddenModel, Payload: hiddenPage, Override: "A second request"}
	second := servicetest.Call(s.Workspace, s.Admin, api.Start, reopened)
	s.Decide(member, second.Waiting[0].Task, "")
	s.Start(s.Admin, hiddenModel, hiddenChild)
	servicetest.Call(s.Workspace, s.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: hiddenModel, Query: "path=" + hiddenPage + "&type=dam:Asset"}})
	// A task names the other requests that could publish its page, so this one cannot.
	s.Start(s.Admin, s.Sync("id: classified-note\nsteps: [{participant: classified-board}]"), reviewedPage)
}
