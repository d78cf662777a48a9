package tui

import (
	"github.com/wftui/wftui/tui/admin"
	"github.com/wftui/wftui/tui/bulk"
	"github.com/wftui/wftui/tui/content"
	"github.com/wftui/wftui/tui/inbox"
	"github.com/wftui/wftui/tui/instances"
	"github.com/wftui/wftui/tui/launchers"
	"github.com/wftui/wftui/tui/models"
	"github.com/wftui/wftui/tui/overview"
	"github.com/wftui/wftui/tui/plugins"
	"github.com/wftui/wftui/tui/publishing"
	"github.com/wftui/wftui/tui/reminders"
	"github.com/wftui/wftui/tui/requests"
	"github.com/wftui/wftui/tui/ui"
)

// Screens lists the console's screens, in the order of its header.
func Screens() []ui.Entry {
	return []ui.Entry{
		inbox.Entry(),
		requests.Entry(),
		instances.Entry(),
		content.Entry(),
		models.Entry(),
		bulk.Entry(),
		reminders.Entry(),
		launchers.Entry(),
		plugins.Entry(),
		overview.Entry(),
		publishing.Entry(),
		admin.Entry(),
		admin.AccountEntry(),
	}
}
