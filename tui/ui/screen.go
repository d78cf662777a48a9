// Package ui is the contract between the shell and its screens: what a screen is, and what it can
// ask of its session. Everything here runs on the session's one goroutine, except a Job.
package ui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
)

// Screen fills the space between the header and the footer.
type Screen interface {
	// Actions lists what can be done. The first action that has a key gets it.
	Actions() []Action
	// Refresh starts fetching what is shown. It is called when the screen appears, and while it is
	// visible, after each write and whenever one of its topics changes.
	Refresh()
	View(width, height int) draw.Block
}

// Opener is a Screen that other screens can send the user to, with Session.Open.
type Opener interface {
	Open(id string)
}

// Part is a named piece of a screen.
type Part struct {
	Title  string
	Screen Screen
	Admin  bool // only administrators have it, which the key reference says
}

// Divided is a Screen that shows one of several parts. The key reference lists them all.
type Divided interface {
	Parts() []Part
}

// Title names a screen, in the header and to Session.Open.
type Title string

// The screens that others open items in.
const (
	Inbox      Title = "Inbox"      // opens a task's id
	Instances  Title = "Instances"  // opens an instance's id
	Content    Title = "Content"    // opens a path
	Bulk       Title = "Bulk"       // opens a run's id
	Models     Title = "Models"     // opens a model's id
	Publishing Title = "Publishing" // opens the log of a path
)

// Place is an item in a screen.
type Place struct {
	Screen Title
	ID     string
}

// Entry registers a screen.
type Entry struct {
	Title  Title
	Admin  bool        // hidden from everyone but administrators
	Needs  api.Access  // hidden from those below this level, such as api.Leads
	Topics []api.Topic // the changes that make it refresh
	// New builds the screen when it is first shown. It fetches nothing; Refresh follows.
	New func(*Session) Screen
}

// Level is the least that someone must be to see the screen.
func (e Entry) Level() api.Access { return levelOf(e.Admin, e.Needs) }

// Dialog floats above the screen and takes all input until it is closed.
type Dialog interface {
	Actions() []Action
	// Input gets pastes, and the keys that no action has.
	Input(tea.Msg)
	// View draws the dialog at up to this size.
	View(width, height int) draw.Block
}

// Docked is a Dialog of one line, which takes the footer's place and leaves the screen in view.
type Docked interface {
	Dialog
	Dock()
}
