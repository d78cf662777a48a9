package ui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/theme"
)

// Shell is what a session asks of the frame around its screens.
type Shell interface {
	// Open shows an item in another screen, or with an empty id only the screen.
	Open(screen Title, id string)
	// Has reports whether the user has a screen.
	Has(screen Title) bool
	// Refresh makes the visible screen fetch again.
	Refresh()
	Theme() *theme.Theme
}

// Session is one user at one terminal.
type Session struct {
	Shell
	Local
	Who api.Session
	// Unsent holds what was typed into forms that were then closed, by the form's title.
	Unsent map[string]map[string]string
	// Grace is how long a Postponed write can be taken back.
	Grace time.Duration
	// Graphics says that the terminal draws pictures by Kitty's protocol.
	Graphics bool

	ctx      context.Context
	client   api.Client
	clock    clockwork.Clock
	skew     time.Duration // of the server's clock
	commands []tea.Cmd
	busy     int
	epoch    int
	dialogs  []Dialog
	toast    *Toast

	postponed []*Postponed // and not yet answered
	leave     func()       // once they are
}

// NewSession returns a session that lasts as long as ctx.
func NewSession(ctx context.Context, client api.Client, clock clockwork.Clock, shell Shell) *Session {
	return &Session{Shell: shell, Unsent: map[string]map[string]string{}, ctx: ctx, client: client, clock: clock}
}

// SignIn records who the user is.
func (s *Session) SignIn(who api.Session) { s.Who, s.skew = who, who.Now.Sub(s.clock.Now()) }

// Now is the time by the server's clock.
func (s *Session) Now() time.Time { return s.clock.Now().Add(s.skew) }

// Age is how far t is from now, for a column: "now", "5m", "3d".
func (s *Session) Age(t time.Time) string {
	distance := s.Now().Sub(t).Abs()
	if distance < time.Minute { // times are redrawn only once a minute
		return "now"
	}
	return text.Age(distance)
}

// When places t in a sentence: "just now", "5m ago", "in 3d".
func (s *Session) When(t time.Time) string {
	switch age, future := s.Age(t), t.After(s.Now().Add(time.Second)); {
	case age == "now" && future:
		return "within a minute"
	case age == "now":
		return "just now"
	case future:
		return "in " + age
	default:
		return age + " ago"
	}
}

// After calls then once some time has passed.
func (s *Session) After(delay time.Duration, then func()) {
	Listen(s, func(ctx context.Context, _ api.Client) (api.None, error) {
		timer := s.clock.NewTimer(delay)
		defer timer.Stop()
		select {
		case <-timer.Chan():
		case <-ctx.Done():
		}
		return api.None{}, nil
	}, func(api.None, error) { then() })
}

// Copy puts text on the clipboard of the user's terminal, by OSC 52.
func (s *Session) Copy(value string) {
	s.commands = append(s.commands, tea.SetClipboard(text.Printable(value)))
	s.Success("Copied %s", value)
}

// Emit sends the terminal a command that the console itself has made. Never give it users' text.
func (s *Session) Emit(command string) { s.commands = append(s.commands, tea.Raw(command)) }

// Show opens a dialog above everything else.
func (s *Session) Show(dialog Dialog) { s.dialogs = append(s.dialogs, dialog) }

// Close removes a dialog, and reports whether it was still open.
func (s *Session) Close(dialog Dialog) bool {
	i := slices.Index(s.dialogs, dialog)
	if i >= 0 {
		s.dialogs = slices.Delete(s.dialogs, i, i+1)
	}
	return i >= 0
}

// Dialog returns the dialog on top, or nil.
func (s *Session) Dialog() Dialog {
	if len(s.dialogs) == 0 {
		return nil
	}
	return s.dialogs[len(s.dialogs)-1]
}

// Take runs an action, or says why it cannot be taken.
func (s *Session) Take(action Action) {
	if reason := action.Reason(); reason != "" {
		s.Warn("%s", Sentence(reason))
		return
	}
	action.Run()
}

// Epoch changes whenever a job ends, time passes or Redraw is called. What was drawn in an earlier
// epoch is out of date.
func (s *Session) Epoch() int { return s.epoch }

// Redraw starts a new epoch, for a key that changes what a detail tab shows.
func (s *Session) Redraw() { s.epoch++ }

// Idle reports whether every job has ended.
func (s *Session) Idle() bool { return s.busy == 0 }

// Commands hands the shell the work that was started since it last asked.
func (s *Session) Commands() tea.Cmd {
	commands := s.commands
	s.commands = nil
	return tea.Batch(commands...)
}
