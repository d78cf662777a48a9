package tui

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/shell"
	"github.com/wftui/wftui/tui/ui"
)

const (
	refreshPause  = 250 * time.Millisecond
	decisionGrace = 5 * time.Second
)

// A remote terminal's size is the client's word, and every cell costs the server memory.
const widest, tallest = 400, 120

// Size is a terminal's size in cells.
type Size struct{ Width, Height int }

// Options describes one console session.
type Options struct {
	Client  api.Client
	Input   io.Reader
	Output  io.Writer
	Environ []string // of the user's terminal: TERM, COLORTERM, NO_COLOR
	// Size and Resizes describe a remote terminal. With Resizes set, the console leaves this
	// process's signals alone, and ends when the channel closes.
	Size     Size
	Resizes  <-chan Size
	Personas []string // users that an administrator can switch between; the first is shown first
	Notice   string   // shown until the first key is pressed
	// At most one of these is the id of what to show first.
	Task, Instance string
	ui.Local
}

// Run shows the console until its user quits or ctx ends.
func Run(ctx context.Context, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	model, err := shell.New(ctx, shell.Config{
		Client: options.Client, Screens: Screens(), Clock: clockwork.NewRealClock(), Pause: refreshPause,
		Personas: options.Personas, Notice: options.Notice, Local: options.Local, Start: options.start(),
		Grace: decisionGrace, Graphics: options.hasGraphics(),
	})
	if err != nil {
		return err
	}
	defer model.Drain()
	program := tea.NewProgram(model, options.program(ctx)...)
	if options.Resizes != nil {
		go func() {
			defer cancel()
			followResizes(ctx, options.Resizes, program)
		}()
	}
	if _, err := program.Run(); err != nil && ctx.Err() == nil {
		return err
	}
	return model.Err()
}

func (o Options) start() ui.Place {
	switch {
	case o.Task != "":
		return ui.Place{Screen: ui.Inbox, ID: o.Task}
	case o.Instance != "":
		return ui.Place{Screen: ui.Instances, ID: o.Instance}
	default:
		return ui.Place{}
	}
}

func (o Options) program(ctx context.Context) []tea.ProgramOption {
	size := o.Size.bounded()
	options := []tea.ProgramOption{
		tea.WithContext(ctx), tea.WithInput(o.Input), tea.WithOutput(o.Output),
		tea.WithEnvironment(append([]string{}, o.Environ...)), // nil would mean this process's
		tea.WithWindowSize(size.Width, size.Height), tea.WithColorProfile(o.colours()),
	}
	if o.Resizes != nil {
		options = append(options, tea.WithoutSignalHandler())
	}
	return options
}

func (o Options) colours() colorprofile.Profile {
	if slices.ContainsFunc(o.Environ, func(v string) bool { return strings.HasPrefix(v, "NO_COLOR=") && v != "NO_COLOR=" }) {
		return colorprofile.ASCII
	}
	return max(colorprofile.Env(o.Environ), colorprofile.ASCII) // which keeps bold and reverse
}

// hasGraphics goes by TERM, which SSH passes on. Asking the terminal would have some print the question.
func (o Options) hasGraphics() bool {
	return slices.Contains(o.Environ, "TERM=xterm-kitty") || slices.Contains(o.Environ, "TERM=xterm-ghostty")
}

func followResizes(ctx context.Context, resizes <-chan Size, program *tea.Program) {
	for {
		select {
		case <-ctx.Done():
			return
		case size, open := <-resizes:
			if !open {
				return
			}
			program.Send(tea.WindowSizeMsg(size.bounded()))
		}
	}
}

func (s Size) bounded() Size {
	if s.Width <= 0 || s.Height <= 0 {
		return Size{80, 24}
	}
	return Size{min(s.Width, widest), min(s.Height, tallest)}
}
