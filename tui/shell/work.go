package shell

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/ui"
)

// work follows the number of tasks in the user's inbox, whichever screen is shown.
type work struct {
	loader  ui.Loader
	counted bool
	waiting int
}

// countWork fetches the number again, and says so if it has grown.
func (m *Model) countWork() {
	if !m.Has(ui.Inbox) {
		return
	}
	s, w := m.session, m.work
	count := ui.Call(api.Inbox, api.InboxRequest{Paging: api.Paging{Limit: 1, Count: true}})
	w.loader.WhenIdle(func() {
		ui.Load(s, &w.loader, count, func(page api.Page[api.Task], err error) {
			if err != nil {
				return // the watch meets the same error
			}
			// The answer to the user's own key matters more than the notice.
			if added := page.Total - w.waiting; w.counted && added > 0 && s.Toast() == nil {
				s.Inform("%s in your inbox", text.Count(added, "new task"))
			}
			w.counted, w.waiting = true, page.Total
		})
	})
}

// windowTitle leads with the count, which then shows in a narrow tab too.
func (m *Model) windowTitle() string {
	if m.work.waiting == 0 {
		return "wftui"
	}
	return "(" + text.Number(m.work.waiting) + ") wftui"
}
