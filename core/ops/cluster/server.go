// Package cluster knows the servers that share a store: which are there, and what each can do.
package cluster

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Server agreed
//msgp:tuple Handler
//msgp:replace storage.Process with:uint64
//msgp:replace step.Kind with:string
//msgp:newtime
//msgp:timezone utc

// Remembered is how long a server may stay away. Until then its publish folder's deliveries, and
// the steps that only it can run, wait for it.
const Remembered = 7 * text.Day

// Server is a workspace that `serve` or a console has opened on the shared store.
type Server struct {
	Name     string // its host and directory
	Process  storage.Process
	Started  time.Time
	Left     time.Time // zero while it is there
	Handlers []Handler
	Plugins  []string // each with its version
	// FolderFilled says that the deliveries which bring its folder to what is live have been queued.
	FolderFilled bool
}

// Handler names a step, a chooser or a rule.
type Handler struct {
	Kind step.Kind
	Name string
}

// Servers is keyed by name, so a restarted server takes its own place.
var Servers = storage.NewTable("server", func(s *Server) string { return s.Name }).Local()

// Forgotten has the servers that have been away for too long.
var Forgotten = scheduler.Declare(Servers, "absent servers", func(s *Server) time.Time {
	if s.Left.IsZero() {
		return time.Time{}
	}
	return s.Left.Add(Remembered)
})

// Has reports whether the server can call a handler.
func (s *Server) Has(handler Handler) bool { return slices.Contains(s.Handlers, handler) }

// NoteAbsences records who has left, and who is back.
func NoteAbsences(db *storage.DB, tx *storage.Tx, now time.Time) {
	for _, server := range Servers.Scan(tx, storage.Range{}) {
		if present := db.Present(server.Process); present != server.Left.IsZero() {
			noted := *server
			noted.Left = now
			if present {
				noted.Left = time.Time{}
			}
			Servers.Put(tx, &noted)
		}
	}
}

// agreed is a value that every server uses, such as the SSH host key.
type agreed struct {
	Name  string
	Value []byte
}

var agreements = storage.NewTable("agreed value", func(a *agreed) string { return a.Name }).Local()

// Agree returns the value that was first proposed under a name.
func Agree(tx *storage.Tx, name string, proposed []byte) []byte {
	if first := agreements.Get(tx, name); first != nil {
		return first.Value
	}
	agreements.Put(tx, &agreed{name, proposed})
	return proposed
}
