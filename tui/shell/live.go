package shell

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui/ui"
)

const reconnectAfter = 2 * time.Second

// watch waits for a change, refreshes, pauses and waits again. What changes during the pause
// arrives as one answer, so a busy server costs each console a few fetches a second at most.
func (m *Model) watch(cursor string) {
	s := m.session
	ui.Listen(s, ui.Call(api.Watch, api.WatchRequest{Cursor: cursor}), func(changes api.Changes, err error) {
		m.offline = err != nil
		switch {
		case fault.CodeOf(err) == fault.Unauthenticated:
			m.err, m.quitting = err, true
		case err != nil:
			s.After(reconnectAfter, func() { m.watch("") })
		default:
			m.apply(changes)
			s.After(m.config.Pause, func() { m.watch(changes.Cursor) })
		}
	})
}

func (m *Model) apply(changes api.Changes) {
	changed := func(topic api.Topic) bool { return changes.Everything || slices.Contains(changes.Topics, topic) }
	if changed(api.TopicAccess) {
		m.checkRights()
	}
	if changed(api.TopicAccess) || changed(api.TopicTasks) {
		m.countWork()
	}
	if changed(api.TopicAccess) || slices.ContainsFunc(m.entries()[m.position(m.current)].Topics, changed) {
		m.Refresh()
	}
}

// checkRights takes the administrators' screens from someone who has ceased to be one.
func (m *Model) checkRights() {
	ui.Go(m.session, ui.Call(api.WhoAmI, api.None{}), func(who api.Session, err error) {
		if err != nil {
			return // the watch meets the same error
		}
		if m.session.SignIn(who); !m.Has(m.current) {
			m.Open(m.entries()[0].Title, "")
		}
	})
}

// tick redraws relative times. It is all that an idle console does.
func (m *Model) tick() { m.session.After(time.Minute, m.tick) }
