package main_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/fixtures/need"
	"github.com/wftui/wftui/mail/sink"
)

const newsPage = "/content/site/news"

// teammate is a user who reaches a served workspace, which has one page, as "ssh wftui".
type teammate struct {
	*workspace
	home    string
	mailbox *sink.Server
}

func newTeammate(t *testing.T, name string) teammate {
	t.Helper()
	need.Program(t, "ssh")
	ssh, err := exec.LookPath("ssh")
	must(t, err)
	w, home := newWorkspace(t), t.TempDir()
	mailbox, err := sink.Start(sink.Options{})
	must(t, err)
	t.Cleanup(mailbox.Close)
	smtp := mailbox.Settings()
	w.write("wftui.yaml", quietSettings+fmt.Sprintf("smtp: {host: %q, port: %d, from: wf@example.com}\n", smtp.Host, smtp.Port))
	key := filepath.Join(home, "key")
	must(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	port := regexp.MustCompile(`127\.0\.0\.1:(\d+)`).FindStringSubmatch(w.serve().announcement)[1]
	w.run("user", "add", name, "--email", name+"@example.com", "--key", key+".pub")
	w.run("content", "add", newsPage, "--type", "cq:Page", "jcr:title=News")

	// This stands for the manual's ~/.ssh/config, which ssh does not look for in $HOME.
	configured := fmt.Sprintf("#!/bin/sh\nexec %q -F none -p %s -i %q -o HostName=127.0.0.1 -o IdentityAgent=none "+
		"-o UserKnownHostsFile=known_hosts -o StrictHostKeyChecking=accept-new \"$@\"\n", ssh, port, key)
	must(t, os.Mkdir(filepath.Join(home, "bin"), 0o700))
	must(t, os.WriteFile(filepath.Join(home, "bin", "ssh"), []byte(configured), 0o700))
	return teammate{w, home, mailbox}
}

// openReview returns the task of a new review of the page.
func (m teammate) openReview() string {
	return ask[api.Instance](m.workspace, "start", "request_for_activation", newsPage).Waiting[0].Task
}

// publish puts the page live, and returns its revision.
func (m teammate) publish() string {
	m.run("start", "publish_example", newsPage)
	return ask[[]struct{ Revision string }](m.workspace, "publications", newsPage)[0].Revision
}

func TestAuthorGuide(t *testing.T) {
	t.Parallel()
	m := newTeammate(t, "author")
	m.run("grant", "author", "write", "/content/site")
	output := followGuide(t, "docs/author.md", m.home, "REVISION="+m.publish())

	if !strings.Contains(output, "Latest") || !strings.Contains(output, "reviewers") {
		t.Errorf("the author saw neither the edit nor who has it:\n%s", output)
	}
	if page := ask[api.Node](m.workspace, "content", "get", newsPage+"/jcr:content"); page.Properties["jcr:title"].String() != "News" {
		t.Errorf("the restore left %v", page.Properties)
	}
}

func TestReviewerGuide(t *testing.T) {
	t.Parallel()
	m := newTeammate(t, "reviewer")
	m.run("user", "set", "reviewer", "--group", "reviewers")
	followGuide(t, "docs/reviewer.md", m.home, "TASK="+m.openReview())

	if made := ask[[]api.Decision](m.workspace, "--as", "reviewer", "decisions"); len(made) != 1 || made[0].Comment != "Looks good" {
		t.Errorf("the reviewer decided %+v", made)
	}
}

func TestLeadGuide(t *testing.T) {
	t.Parallel()
	m := newTeammate(t, "lead")
	m.run("grant", "lead", "manage", "/content/site")
	m.run("user", "add", "rita", "--group", "reviewers", "--email", "rita@example.com")
	m.run("user", "add", "counsel", "--group", "legal")
	followGuide(t, "docs/lead.md", m.home, "TASK="+m.openReview())

	if tasks := ask[[]api.Task](m.workspace, "--as", "counsel", "inbox"); len(tasks) != 1 {
		t.Errorf("the legal team got %+v", tasks)
	}
	m.must("mail the lead's reminder", func() bool {
		return slices.ContainsFunc(m.mailbox.Arrivals(), func(a sink.Arrival) bool { return bytes.Contains(a.Raw, []byte("on Friday")) })
	})
}

func TestAuditorGuide(t *testing.T) {
	t.Parallel()
	m := newTeammate(t, "auditor")
	m.run("grant", "auditor", "audit", "/content/site")
	tomorrow := time.Now().UTC().AddDate(0, 0, 1).Format(time.DateOnly)
	output := followGuide(t, "docs/auditor.md", m.home, "REVISION="+m.publish(), "DAY="+tomorrow)

	if !strings.Contains(output, "News") {
		t.Errorf("the auditor did not see what was live:\n%s", output)
	}
	if trail := string(readFile(t, filepath.Join(m.home, "trail.csv"))); !strings.Contains(trail, newsPage) {
		t.Errorf("the trail lacks the page:\n%s", trail)
	}
}
