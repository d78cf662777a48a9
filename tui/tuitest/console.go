// Package tuitest drives a console by keystrokes. It waits for idleness or for text, never for time.
package tuitest

import (
	"context"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/shell"
	"github.com/wftui/wftui/tui/ui"
)

// patience only turns a hang into a failure that shows the screen.
const patience = 30 * time.Second

// Console is a console without a terminal. Each method returns once the console is idle.
type Console struct {
	Clock *clockwork.FakeClock // the console's own, not the server's

	t        testing.TB
	ctx      context.Context
	hangUp   context.CancelFunc
	model    *shell.Model
	messages chan tea.Msg
	frame    string
}

// Open starts a console of 80 by 24 cells at the first of some screens.
func Open(t testing.TB, client api.Client, screens ...ui.Entry) *Console {
	t.Helper()
	return OpenWith(t, shell.Config{Client: client, Screens: screens})
}

// OpenWith is Open with more settings.
func OpenWith(t testing.TB, config shell.Config) *Console {
	t.Helper()
	c := &Console{Clock: clockwork.NewFakeClock(), t: t, messages: make(chan tea.Msg)}
	c.ctx, c.hangUp = context.WithCancel(t.Context())
	config.Clock = c.Clock
	var err error
	if c.model, err = shell.New(c.ctx, config); err != nil {
		t.Fatalf("opening the console: %v", err)
	}
	c.start(c.model.Init())
	return c.Send(tea.ColorProfileMsg{Profile: colorprofile.TrueColor}).Resize(80, 24)
}

func (c *Console) start(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		select {
		case c.messages <- cmd():
		case <-c.ctx.Done():
		}
	}()
}

func (c *Console) update(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			c.start(cmd)
		}
		return
	}
	_, cmd := c.model.Update(msg)
	c.frame = c.model.View().Content
	c.start(cmd)
}

func (c *Console) until(what string, reached func() bool) *Console {
	c.t.Helper()
	timeout := time.After(patience)
	for !c.model.Idle() || !reached() {
		select {
		case msg := <-c.messages:
			c.update(msg)
		case <-timeout:
			c.t.Fatalf("gave up waiting for %s; the screen shows:\n%s", what, c.Screen())
		}
	}
	return c
}

// Send delivers any message.
func (c *Console) Send(msg tea.Msg) *Console {
	c.t.Helper()
	c.update(msg)
	return c.until("idleness", func() bool { return true })
}

// Resize changes the terminal's size.
func (c *Console) Resize(width, height int) *Console {
	c.t.Helper()
	return c.Send(tea.WindowSizeMsg{Width: width, Height: height})
}

// HangUp ends the console as a dropped connection does.
func (c *Console) HangUp() { c.hangUp() }

// Screen is the text on screen.
func (c *Console) Screen() string { return ansi.Strip(c.frame) }

// WindowTitle is what the terminal is asked to call its window.
func (c *Console) WindowTitle() string { return c.model.View().WindowTitle }

// Styled is the screen with its escape sequences.
func (c *Console) Styled() string { return c.frame }

// Selected is the row that the cursor is on, or "".
func (c *Console) Selected() string {
	for line := range strings.Lines(c.Screen()) {
		if _, row, found := strings.Cut(line, "▌"); found {
			row, _, _ = strings.Cut(row, "│")
			return strings.TrimSpace(row)
		}
	}
	return ""
}

// See waits until all the texts are on screen together.
func (c *Console) See(texts ...string) *Console {
	c.t.Helper()
	return c.until("“"+strings.Join(texts, "”, “")+"”", func() bool {
		screen := c.Screen()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// SeeNo waits until a text is not on screen.
func (c *Console) SeeNo(text string) *Console {
	c.t.Helper()
	return c.until("“"+text+"” to go", func() bool { return !strings.Contains(c.Screen(), text) })
}
