package shell_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/shell"
	"github.com/wftui/wftui/tui/tuitest"
	"github.com/wftui/wftui/tui/ui"
)

// counter is a screen that counts its refreshes.
type counter struct {
	session   *ui.Session
	title     string
	opened    time.Time
	refreshes *int
}

func (c counter) Refresh() { *c.refreshes++ }

func (c counter) Actions() []ui.Action {
	return []ui.Action{
		{Keys: "p", Name: "ping", Footer: true, Run: func() { c.session.Success("pong") }},
		{Keys: "n", Name: "never", Footer: true, Disabled: func() string { return "not today" }},
	}
}

func (c counter) View(int, int) draw.Block {
	return draw.Block{draw.Plain(fmt.Sprintf("This is %s, opened %s, refreshed %d times", c.title, c.session.When(c.opened), *c.refreshes))}
}

func entry(title string, admin bool, refreshes *int) ui.Entry {
	return ui.Entry{Title: ui.Title(title), Admin: admin, Topics: []api.Topic{api.TopicContent}, New: func(s *ui.Session) ui.Screen {
		return counter{s, title, s.Now(), refreshes}
	}}
}

func TestEveryScreenIsReachableAtEightyColumns(t *testing.T) {
	var screens []ui.Entry
	var titles []string
	for i := range 15 {
		titles = append(titles, fmt.Sprintf("Screen%c", 'A'+i))
		screens = append(screens, entry(titles[i], false, new(int)))
	}
	console := tuitest.Open(t, servicetest.New(t).Admin, screens...).See(titles...).See("admin")
	console.Click("ScreenO").See("This is ScreenO").Resize(160, 48).See(titles...)
	console.Resize(60, 12).Press("9").See("This is ScreenI", "9 ScreenI", "‹", "›").Press(">").See("This is ScreenJ")
	console.Press(":").Type("screenl").Press("enter").See("This is ScreenL")
}

func TestNewWorkShowsOnEveryScreen(t *testing.T) {
	w := servicetest.New(t)
	lawyer := w.User("lawyer", "legal")
	review, page := w.Sync("{id: review, steps: [{participant: legal}]}"), w.Page("/content/a", "A")
	w.Start(w.Admin, review, page)
	console := tuitest.OpenWith(t, shell.Config{
		Client: lawyer, Start: ui.Place{Screen: "Other"},
		Screens: []ui.Entry{entry(string(ui.Inbox), false, new(int)), entry("Other", false, new(int))},
	})
	console.See("This is Other", "Inbox (1)").SeeNo("new task")
	w.Start(w.Admin, review, page)
	if title := console.See("Inbox (2)", "1 new task in your inbox").WindowTitle(); title != "(2) wftui" {
		t.Errorf("the window's title is %q", title)
	}
	w.Decide(lawyer, w.Inbox(lawyer)[0].ID, "")
	console.See("Inbox (1)")
}

func TestOneTableDrivesKeysFooterHelpAndPalette(t *testing.T) {
	console := tuitest.Open(t, servicetest.New(t).Admin, entry("Home", false, new(int))).See("p ping").SeeNo("never")
	console.Press("p").See("✓ pong").Press("n").See("! Not today").SeeNo("pong")
	console.Press("?").See("Ping", "Never (not today)").Press("esc", ":").Type("pi").Press("enter").See("✓ pong")
	console.Press("esc").SeeNo("pong").Click("p ping").See("✓ pong")
}

func TestPersonasSeeOnlyTheirScreens(t *testing.T) {
	w := servicetest.New(t)
	w.User("reviewer")
	console := tuitest.OpenWith(t, shell.Config{
		Client: w.Admin, Personas: []string{"admin", "reviewer"}, Notice: "Welcome",
		Screens: []ui.Entry{entry("Home", false, new(int)), entry("Secrets", true, new(int))},
	})
	console.See("Welcome").Press("2").See("This is Secrets")
	console.Press("U").Type("rev").Press("enter").See("You are now reviewer", "This is Home").Press("2").SeeNo("Secrets")
}

func TestOnlyTheVisibleScreenRefreshesAndChangesAreCoalesced(t *testing.T) {
	w := servicetest.New(t)
	hidden := new(int)
	console := tuitest.OpenWith(t, shell.Config{
		Client: w.Admin, Pause: time.Minute, Screens: []ui.Entry{entry("Home", false, hidden), entry("Other", false, new(int))},
	})
	console.See("refreshed 2 times").Press("2").See("opened just now, refreshed 1 times")

	for i := range 20 {
		w.Page(fmt.Sprintf("/content/p%d", i), "Page")
	}
	w.Must(console.Clock.BlockUntilContext(t.Context(), 2)) // the pause and the minute's tick
	console.Clock.Advance(time.Minute)

	if screen := console.See("refreshed 2 times").Screen(); *hidden != 2 || !strings.Contains(screen, "opened 1m ago") {
		t.Errorf("the hidden screen was refreshed %d times, and the visible one shows:\n%s", *hidden, screen)
	}
}
