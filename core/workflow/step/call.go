package step

import (
	"context"
	"io"
	"log/slog"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
)

// Call is what a handler is told.
type Call struct {
	Instance  uint64 // 0 when the step runs without an instance
	Model     string
	Step      string
	Payload   string // a content path, or a URL
	Initiator string
	Args      data.Value // null, AEM's one string, or an object with its ${…} evaluated
	Variables data.Map
	Attempt   int       // from 1
	Key       string    // the same for every attempt at this visit to the step
	Now       time.Time // by the engine's clock

	// For an external step only.
	CallbackToken string
	CallbackURL   string // "" unless the HTTP listener is configured
	Polling       bool   // the job was started by an earlier call; this one asks how it is going
}

// Host is what a handler may ask of the engine during one call. Reads are limited to what the
// step's service user may read, and if what was read changes before the result commits, the
// handler runs again. A Host serves one request at a time.
type Host interface {
	// Node returns the node at path with the rest of its document below it (see content.Split),
	// or nil if there is none.
	Node(path string) (*content.Node, error)
	// Children names all the children of the node at path, in order.
	Children(path string) ([]string, error)
	// Query returns the paths that a query selects.
	Query(ctx context.Context, statement string) ([]string, error)
	// Stage makes edits visible to this call's later reads. They commit with the result, ahead of
	// Result.Edits, which must not repeat them.
	Stage(edits []content.Edit) error
	OpenBinary(binary content.Binary) (io.ReadCloser, error)
	StoreBinary(bytes io.Reader) (content.Binary, error)
	Log(level slog.Level, message string)
	// Progress tells people who watch the instance how far the step is, from 0 to 1.
	Progress(done float64, message string)
}

// Outliner is a Host that can read the top of a document for less than all of it costs.
type Outliner interface {
	// Outline is Host.Node, but may leave out the nodes below a document's jcr:content.
	Outline(path string) (*content.Node, error)
}

// Outline reads a node's top in the cheapest way that a host has.
func Outline(host Host, path string) (*content.Node, error) {
	if outliner, ok := host.(Outliner); ok {
		return outliner.Outline(path)
	}
	return host.Node(path)
}

// Rewinder is a Host that can drop what was staged, so that a call which was cut off through no fault
// of its own can run again within the same attempt.
type Rewinder interface{ Rewind() }
