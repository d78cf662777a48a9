package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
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

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	links := regexp.MustCompile(`\]\(([^:#)]*)(?:#([^)]+))?\)`)
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		for _, link := range links.FindAllStringSubmatch(string(readFile(t, page)), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(readFile(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// anchorsOf spells a page's headings as GitHub does in links.
func anchorsOf(page []byte) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(string(heading[1])), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
