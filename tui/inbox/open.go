package inbox

import (
	"context"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
)

// Open shows a task on the whole screen. An email may name one that has closed since, such as the review
// in which a comment was made; the task that its request waits at has the same threads.
func (s *screen) Open(id string) {
	s.openAlone(id)
	opened := s.reading
	follow := func(ctx context.Context, client api.Client) (string, error) { return api.FollowTask(ctx, client, id) }
	ui.Go(s.session, follow, func(current string, err error) {
		switch {
		case s.reading != opened || current == id:
		case err != nil:
			s.reading = nil
			s.session.Fail(err)
		default:
			s.openAlone(current)
			s.session.Inform("Task %s has closed; its request is now here", id)
		}
	})
}

func (s *screen) openAlone(id string) {
	s.Browser.Open(id)
	s.read(api.Task{ID: id})
}

// TypeAhead keeps keys back until an opened task has arrived. Otherwise c would be refused, and the
// letters of the comment after it would be taken for keys, of which a and x decide.
func (s *screen) TypeAhead() *ui.TypeAhead {
	if !s.stillReading() {
		return &ui.TypeAhead{}
	}
	s.reading.typeAhead.HoldWhile(s.reading.detail == nil)
	return &s.reading.typeAhead
}
