// Package check has the built-in checks of what a manifest would publish. They run no code of a user's.
package check

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

// Result is what a check has found.
type Result struct {
	Name    string
	OK      bool
	Message string
}

// checks are named as in model.BuiltinChecks.
var checks = []struct {
	name, passed string
	problems     func(*site, document) []string
}{
	{"links", "every link to a page of the site leads to one that is live", (*site).deadLinks},
	{"assets", "every asset and fragment is live, or goes along", (*site).deadAssets},
	{"alt-text", "every picture has alt text", (*site).unnamedPictures},
	{"title", "every page has a title", (*site).missingTitle},
}

// Run makes every check. Reads says what the person who is told may read: of any other path they
// learn only whether it is public.
func Run(r storage.Reader, m *manifest.Manifest, reads func(path string) bool) []Result {
	s := site{r: r, reads: reads, entries: map[string]manifest.Entry{}}
	for _, entry := range m.Entries {
		s.entries[entry.Path] = entry
	}
	problems := make([][]string, len(checks))
	for _, entry := range m.Entries {
		if entry.Action != manifest.Publish || entry.IsIdle() {
			continue
		}
		d := document{path: entry.Path, root: history.Read(r, gate.RefOf(entry))}
		for i := 0; i < len(checks) && d.root != nil; i++ {
			problems[i] = append(problems[i], checks[i].problems(&s, d)...)
		}
	}
	results := make([]Result, len(checks))
	for i, check := range checks {
		results[i] = Result{Name: check.name, OK: true, Message: check.passed}
		if len(problems[i]) > 0 {
			results[i].OK, results[i].Message = false, summary(problems[i])
		}
	}
	return results
}

func summary(problems []string) string {
	const listed = 10
	slices.Sort(problems)
	if problems = slices.Compact(problems); len(problems) > listed {
		problems = append(problems[:listed], "and "+text.Number(len(problems)-listed)+" more")
	}
	return strings.Join(problems, "; ")
}

type document struct {
	path string
	root *content.Node
}

// site is what would be public once a manifest has taken effect.
type site struct {
	r       storage.Reader
	reads   func(path string) bool
	entries map[string]manifest.Entry
}

func (s *site) isLive(path string) bool {
	if entry, listed := s.entries[path]; listed {
		return entry.Action == manifest.Publish && !entry.ExpiresFirst(entry.OnTime)
	}
	return live.Publications.Get(s.r, path) != nil
}

// root returns the document that would be live at a path, or nil.
func (s *site) root(path string) *content.Node {
	if entry, listed := s.entries[path]; listed {
		return history.Read(s.r, gate.RefOf(entry))
	}
	if publication := live.Publications.Get(s.r, path); publication != nil {
		return publication.Root(s.r)
	}
	return nil
}

// isKnown reports whether the reader can tell that something is at a path.
func (s *site) isKnown(path string) bool {
	return s.isLive(path) || s.reads(path) && repository.IsPageOrAsset(s.r, path)
}

// whyDead is for a path that would not be live.
func (s *site) whyDead(path string) string {
	switch {
	case !s.reads(path):
		return path + " is missing or not live"
	case repository.IsPageOrAsset(s.r, path):
		return path + " is not live"
	default:
		return path + " is missing"
	}
}
