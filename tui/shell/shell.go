// Package shell is the frame around the screens: the Bubble Tea model that routes input, keeps the
// visible screen live, and draws header, footer, dialogs and toasts.
package shell

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
)

// Config describes a shell.
type Config struct {
	Client   api.Client
	Screens  []ui.Entry
	Clock    clockwork.Clock
	Pause    time.Duration // the least time between two live refreshes
	Grace    time.Duration // in which a decision can be taken back
	Graphics bool          // see ui.Session
	Personas []string
	Notice   string
	Start    ui.Place // shown first, unless it is zero
	Local    ui.Local
}

// Model is one console.
type Model struct {
	config Config
	ctx    context.Context
	err    error // why it quit

	width, height int
	dark          bool
	profile       colorprofile.Profile
	theme         *theme.Theme
	frame         draw.Block
	graphics      graphics
	quitting      bool

	session *ui.Session
	signOut context.CancelFunc
	screens map[ui.Title]ui.Screen
	current ui.Title
	offline bool
	work    *work
}

// New signs in, so that the first frame already has the user's screens.
func New(ctx context.Context, config Config) (*Model, error) {
	m := &Model{config: config, ctx: ctx, dark: true, signOut: func() {}}
	m.theme = theme.New(m.dark, m.profile)
	client := config.Client
	if len(config.Personas) > 0 {
		client = api.As(client, config.Personas[0])
	}
	who, err := api.WhoAmI.Call(ctx, client, api.None{})
	if err != nil {
		return nil, err
	}
	m.signIn(client, who)
	if config.Start.Screen != "" {
		m.Open(config.Start.Screen, config.Start.ID)
	}
	if config.Notice != "" {
		m.session.Inform("%s", config.Notice)
	}
	return m, nil
}

// signIn starts afresh as a user: nothing that another has fetched or typed remains.
func (m *Model) signIn(client api.Client, who api.Session) {
	m.signOut()
	ctx, cancel := context.WithCancel(m.ctx)
	m.session, m.signOut = ui.NewSession(ctx, client, m.config.Clock, m), cancel
	m.session.Local, m.session.Grace, m.session.Graphics = m.config.Local, m.config.Grace, m.config.Graphics
	m.session.SignIn(who)
	m.screens, m.offline, m.work = map[ui.Title]ui.Screen{}, false, &work{}
	m.Open(m.entries()[0].Title, "")
	m.watch("")
	m.tick()
}

// Err says why the console ended, if its user did not end it.
func (m *Model) Err() error { return m.err }

// Drain sends the decisions that still wait. Call it once the program has ended.
func (m *Model) Drain() { m.session.Drain() }

// Idle reports whether the console waits for nothing but input and changes.
func (m *Model) Idle() bool { return m.quitting || m.session.Idle() }

// Theme is the session's present theme.
func (m *Model) Theme() *theme.Theme { return m.theme }

// Init asks the terminal for its background. The console does not wait for the answer.
func (m *Model) Init() tea.Cmd { return tea.Batch(tea.RequestBackgroundColor, m.session.Commands()) }

// Update handles one message.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.handle(msg); m.quitting {
		return m, tea.Quit
	}
	return m, m.session.Commands()
}

func (m *Model) handle(msg tea.Msg) {
	if m.quitting || m.holds(msg) {
		return
	}
	switch msg := msg.(type) {
	case ui.Callback:
		msg()
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		if dialog := m.session.Dialog(); dialog != nil {
			dialog.Input(msg)
		}
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			m.session.DismissToast()
			m.frame.Click(msg.X, msg.Y)
		}
	case tea.MouseWheelMsg:
		if rows, ok := wheelRows[msg.Button]; ok {
			m.frame.Wheel(msg.X, msg.Y, rows)
		}
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.graphics.resend(m.session)
	case uv.KittyGraphicsEvent:
		m.graphics.lost(m.session, msg.Options.ID)
	case tea.BackgroundColorMsg:
		m.restyle(msg.IsDark(), m.profile)
	case tea.ColorProfileMsg:
		m.restyle(m.dark, msg.Profile)
	}
	if m.quitting {
		return
	}
	m.frame = m.draw().Fit(m.width, m.height) // here, not in View, since drawing may start a job
	m.graphics.show(m.session, m.frame.Placements())
	if screen, ok := m.screen().(ui.Changer); ok {
		for _, input := range screen.TypeAhead().Release() {
			m.handle(input)
		}
	}
}

// holds keeps input back while the screen changes views. Only quitting cannot wait.
func (m *Model) holds(msg tea.Msg) bool {
	screen, ok := m.screen().(ui.Changer)
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return ok && msg.String() != "ctrl+c" && screen.TypeAhead().Hold(msg)
	case tea.PasteMsg, tea.MouseClickMsg:
		return ok && screen.TypeAhead().Hold(msg)
	}
	return false
}

var wheelRows = map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}

func (m *Model) restyle(dark bool, profile colorprofile.Profile) {
	m.dark, m.profile, m.theme = dark, profile, theme.New(dark, profile)
	m.session.Redraw()
}

func (m *Model) press(key tea.KeyPressMsg) {
	m.session.DismissToast()
	for _, action := range m.actions() {
		if slices.Contains(strings.Fields(action.Keys), key.String()) {
			m.session.Take(action)
			return
		}
	}
	if dialog := m.session.Dialog(); dialog != nil {
		dialog.Input(key)
	}
}
