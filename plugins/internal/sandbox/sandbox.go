// Package sandbox runs handlers on content in memory, and commits their edits as the engine would.
package sandbox

import (
	"context"
	"io"
	"log/slog"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
	"github.com/wftui/wftui/storage/memory"
)

// Sandbox is a content tree with its binaries.
type Sandbox struct {
	DB       *storage.DB
	Binaries *blob.Store
}

// Open returns an empty sandbox that keeps binaries in dir. Close its DB when done.
func Open(dir string) (*Sandbox, error) {
	binaries, err := blob.Open(dir)
	if err != nil {
		return nil, err
	}
	db, err := storage.Open(memory.New())
	return &Sandbox{DB: db, Binaries: binaries}, err
}

// Outcome is what an attempt did.
type Outcome struct {
	step.Result           // its Edits include those that were staged
	Log         []string  // such as "INFO tagged count=2"
	Progress    []float64 // as reported, in order
}

// Run makes one attempt, and commits its edits unless it fails.
func (s *Sandbox) Run(ctx context.Context, run func(context.Context, *step.Call, step.Host) (step.Result, error), call *step.Call) (Outcome, error) {
	h := &host{sandbox: s, call: call, draft: s.DB.Draft()}
	result, err := run(ctx, call, h)
	if err != nil {
		return h.outcome, err
	}
	result.Edits = append(h.staged, result.Edits...)
	if err := s.DB.Update(ctx, func(tx *storage.Tx) error { return h.apply(tx, result.Edits) }); err != nil {
		return h.outcome, err
	}
	h.outcome.Result = result
	return h.outcome, nil
}

type host struct {
	sandbox *Sandbox
	call    *step.Call
	draft   *storage.Tx
	staged  []content.Edit
	outcome Outcome
}

func (h *host) apply(tx *storage.Tx, edits []content.Edit) error {
	writer := live.Writer{Writer: repository.Writer{Tx: tx, By: "workflow-service", Time: h.call.Now}}
	for _, edit := range edits {
		if err := writer.Apply(edit); err != nil {
			return step.Permanent(err)
		}
	}
	return nil
}

func (h *host) Stage(edits []content.Edit) error {
	h.staged = append(h.staged, edits...)
	return h.apply(h.draft, edits)
}

func (h *host) Rewind() { h.draft, h.staged = h.sandbox.DB.Draft(), nil }

func (h *host) Node(path string) (*content.Node, error) {
	return repository.Node(h.draft, path), h.draft.Err()
}

func (h *host) Children(path string) ([]string, error) {
	return repository.ChildNames(h.draft, path), h.draft.Err()
}

func (h *host) Query(ctx context.Context, statement string) (paths []string, err error) {
	parsed, err := query.Parse(query.Request{Statement: statement, Now: h.call.Now})
	if err != nil {
		return nil, step.Permanent(err)
	}
	for path, err := range repository.Select(ctx, h.draft, parsed, query.Options{}) {
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (h *host) OpenBinary(binary content.Binary) (io.ReadCloser, error) {
	return h.sandbox.Binaries.Open(binary)
}

func (h *host) StoreBinary(bytes io.Reader) (content.Binary, error) {
	return h.sandbox.Binaries.Store(bytes)
}

func (h *host) Log(level slog.Level, message string) {
	h.outcome.Log = append(h.outcome.Log, level.String()+" "+message)
}

func (h *host) Progress(done float64, _ string) {
	h.outcome.Progress = append(h.outcome.Progress, done)
}
