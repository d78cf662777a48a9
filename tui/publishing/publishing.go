// Package publishing is the screen of what has gone live, of what is to, of the subtrees that are protected, and of the sources in Git.
package publishing

import (
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen.
func Entry() ui.Entry {
	return ui.Entry{Title: ui.Publishing, Topics: []api.Topic{api.TopicContent, api.TopicInstances}, New: newScreen}
}

type screen struct {
	*widget.Sections
	log      *log
	releases *releases
}

func newScreen(session *ui.Session) ui.Screen {
	s := &screen{log: newLog(session), releases: newReleases(session)}
	s.Sections = widget.NewSections(
		ui.Part{Title: "Log", Screen: s.log},
		ui.Part{Title: "Protections", Screen: newProtections(session)},
		ui.Part{Title: "Sources", Screen: newSources(session)},
		ui.Part{Title: "Releases", Screen: s.releases},
		ui.Part{Title: "Calendar", Screen: newCalendar(session)})
	return s
}

// releasesSection is the place of Releases among the sections.
const releasesSection = 3

// Open shows the log of a path, or the release that a payload names.
func (s *screen) Open(path string) {
	if name, isRelease := strings.CutPrefix(path, api.ReleasePrefix); isRelease {
		s.Show(releasesSection)
		s.releases.Open(name)
		return
	}
	s.Show(0)
	s.log.narrow(api.PublicationsRequest{Path: path})
}
