// Package publishing is the screen of what has gone live, of the subtrees that are protected, and of the sources in Git.
package publishing

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen.
func Entry() ui.Entry {
	return ui.Entry{Title: ui.Publishing, Topics: []api.Topic{api.TopicContent}, New: newScreen}
}

type screen struct {
	*widget.Sections
	log *log
}

func newScreen(session *ui.Session) ui.Screen {
	s := &screen{log: newLog(session)}
	s.Sections = widget.NewSections(
		ui.Part{Title: "Log", Screen: s.log},
		ui.Part{Title: "Protections", Screen: newProtections(session)},
		ui.Part{Title: "Sources", Screen: newSources(session)})
	return s
}

// Open shows the log of a path.
func (s *screen) Open(path string) {
	s.Show(0)
	s.log.narrow(api.PublicationsRequest{Path: path})
}
