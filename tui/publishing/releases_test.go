package publishing_test

import (
	"testing"

	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/content"
	"github.com/wftui/wftui/tui/inbox"
	"github.com/wftui/wftui/tui/publishing"
	"github.com/wftui/wftui/tui/tuitest"
)

func TestAReleaseGoesFromMarksToRollbackInTheConsole(t *testing.T) {
	w := servicetest.New(t)
	reviewer := w.User("rita", "reviewers")
	w.Page("/content/fares", "Fares")
	w.Page("/content/routes", "Routes")

	console := tuitest.Open(t, w.Admin, content.Entry(), publishing.Entry()).Resize(160, 48).See("fares")
	console.Press("space", "space", "R").Type("spring").See("a new release").Press("enter", "ctrl+s").See("spring has 2 publications")
	console.Press("2", "shift+tab", "shift+tab").See("○ draft", "/content/fares").Press("s").Type("1d").Press("ctrl+s").See("◆ in review")

	review := tuitest.Open(t, reviewer, inbox.Entry()).Resize(160, 48).See("Release spring", "0 of 2 viewed")
	review.Press("V").See("○", "jcr:title").Press("v").See("✓").Press("esc").See("1 of 2 viewed")
	w.Complete(reviewer, "Approve")

	console.Press("tab").See("release spring").Press("m", "ctrl+u").Type("now").Press("ctrl+s").See("Moved release spring")
	console.Press("shift+tab").See("▲ live").Press("R").See("Roll back the release spring?").Press("y").See("↩ rolled back")
}
