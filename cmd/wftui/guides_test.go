package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wftui/wftui/core/api"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// followGuide runs a page's sh blocks as one script in dir, and returns their output.
// Programs in dir/bin come first in its PATH.
func followGuide(t *testing.T, page, dir string, environment ...string) string {
	t.Helper()
	if !filepath.IsAbs(page) {
		page = "../../" + page
	}
	guide, err := os.ReadFile(page)
	must(t, err)
	var commands strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(guide, -1) {
		commands.Write(block[1])
	}
	must(t, os.MkdirAll(dir, 0o700))
	search := []string{filepath.Join(dir, "bin"), filepath.Dir(wftuiProgram(t)), os.Getenv("PATH")}
	shell := exec.CommandContext(t.Context(), "sh", "-ex", "-c", commands.String())
	shell.Dir = dir
	shell.Env = append(shell.Environ(), "WFTUI_DATA="+filepath.Join(dir, "workspace"), "PATH="+strings.Join(search, string(filepath.ListSeparator)))
	shell.Env = append(shell.Env, environment...)
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestReadmeGuide(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	followGuide(t, "README.md", dir)
	if published, err := os.ReadFile(filepath.Join(dir, "workspace/published/content/site/news.json")); !strings.Contains(string(published), "News") {
		t.Errorf("published %q: %v", published, err)
	}
}

func TestAdminGuide(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if output := followGuide(t, "docs/admin.md", dir); !strings.Contains(output, "· to reviewer@example.com") {
		t.Errorf("the reminder names no reviewer:\n%s", output)
	}
	restored := &workspace{t: t, dir: filepath.Join(dir, "restored")}
	if owned := ask[[]string](restored, "content", "query", "property=owner&property.value=web-team"); len(owned) != 2 {
		t.Errorf("the restored workspace has the bulk run's edits on %v", owned)
	}
}

func TestReviewerGuide(t *testing.T) {
	t.Parallel()
	ssh, err := exec.LookPath("ssh")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("ssh is not installed")
	}
	w, dir := newWorkspace(t), t.TempDir()
	key := filepath.Join(dir, "key")
	must(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	port := regexp.MustCompile(`127\.0\.0\.1:(\d+)`).FindStringSubmatch(w.serve().announcement)[1]
	w.run("user", "add", "reviewer", "--group", "reviewers", "--key", key+".pub")
	w.run("content", "add", "/content/news", "--type", "cq:Page")
	started := ask[api.Instance](w, "start", "request_for_activation", "/content/news")

	// This stands for the guide's ~/.ssh/config, which ssh does not look for in $HOME.
	configured := fmt.Sprintf("#!/bin/sh\nexec %q -F none -p %s -i %q -o HostName=127.0.0.1 -o IdentityAgent=none "+
		"-o UserKnownHostsFile=known_hosts -o StrictHostKeyChecking=accept-new \"$@\"\n", ssh, port, key)
	must(t, os.Mkdir(filepath.Join(dir, "bin"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "bin", "ssh"), []byte(configured), 0o700))
	followGuide(t, "docs/reviewer.md", dir, "TASK="+started.Waiting[0].Task)

	if made := ask[[]api.Decision](w, "--as", "reviewer", "decisions"); len(made) != 1 || made[0].Comment != "Looks good" {
		t.Errorf("the reviewer decided %+v", made)
	}
}

func TestLeavingAEMGuide(t *testing.T) {
	t.Parallel()
	packages, err := txtar.ParseFile("testdata/import_aem.txtar")
	must(t, err)
	dir := t.TempDir()
	must(t, txtar.Write(packages, dir))
	if output := followGuide(t, "docs/leaving-aem.md", dir, "PACKAGE=site"); !strings.Contains(output, "handler com.example.Publish") {
		t.Errorf("the report names no missing handler:\n%s", output)
	}
}

// TestMarkdownGuide runs the guide's commands, whose own diffs compare the site with what is published.
func TestMarkdownGuide(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	output := followGuide(t, "docs/markdown.md", dir)
	if !strings.Contains(output, "We open on Monday.{+ Come early.+}") {
		t.Errorf("the reviewer was not shown the change:\n%s", output)
	}
	published, err := os.ReadFile(filepath.Join(dir, "workspace/published/content/blog/posts/hello.md"))
	if err != nil || !strings.HasSuffix(string(published), "**Monday**.\nCome early.\n") {
		t.Errorf("published %q: %v", published, err)
	}
}
