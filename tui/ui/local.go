package ui

import (
	"io"

	"github.com/wftui/wftui/core/api"
)

// Local is what a console can do only on its user's own machine. Each function may be nil, and is
// called from a Job.
type Local struct {
	// SaveFile writes a new file in the working directory, and returns its path.
	SaveFile func(name string, content []byte) (path string, err error)
	// OpenPlugin reads a plugin's file, or its folder as a zip.
	OpenPlugin func(name string) (io.ReadCloser, error)
	// Arrived lists what the demo's mail server has received, newest first.
	Arrived func() ([]Arrival, error)
}

// Arrival is an email in someone's mailbox.
type Arrival struct {
	ID      string
	Mailbox string
	api.Message
}
