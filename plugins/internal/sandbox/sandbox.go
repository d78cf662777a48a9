// Package sandbox runs handlers on content in memory, and commits their edits as the engine would.
// It needs no store, since it is shipped to the authors of plugins.
package sandbox

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"sync"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
)

// Sandbox is a content tree with its binaries. It is safe for concurrent use.
type Sandbox struct {
	mu       sync.Mutex
	tree     *Tree // replaced by each commit, and never edited
	binaries map[string][]byte
}

// New returns an empty sandbox.
func New() *Sandbox { return &Sandbox{tree: NewTree(), binaries: map[string][]byte{}} }

// Content returns what has been committed. Do not edit it.
func (s *Sandbox) Content() *Tree {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tree
}

// Commit applies all of the edits, or none.
func (s *Sandbox) Commit(edits ...content.Edit) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	edited := s.tree.Clone()
	if err := applyAll(edited, edits); err != nil {
		return err
	}
	s.tree = edited
	return nil
}

func applyAll(tree *Tree, edits []content.Edit) error {
	for _, edit := range edits {
		if err := tree.Apply(edit); err != nil {
			return step.Permanent(err)
		}
	}
	return nil
}

// OpenBinary reads stored bytes.
func (s *Sandbox) OpenBinary(binary content.Binary) (io.ReadCloser, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored, found := s.binaries[binary.Hash]
	if !found {
		return nil, step.Permanent(fmt.Errorf("there is no binary %s", binary.Hash))
	}
	return io.NopCloser(bytes.NewReader(stored)), nil
}

// StoreBinary keeps bytes.
func (s *Sandbox) StoreBinary(source io.Reader) (content.Binary, error) {
	all, err := io.ReadAll(source)
	binary := content.Binary{Hash: fmt.Sprintf("%x", sha256.Sum256(all)), Size: int64(len(all))}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.binaries[binary.Hash] = all
	return binary, err
}

// Outcome is what an attempt did.
type Outcome struct {
	step.Result           // its Edits include those that were staged
	Log         []string  // such as "INFO tagged count=2"
	Progress    []float64 // as reported, in order
}

// Run makes one attempt, and commits its edits unless it fails.
func (s *Sandbox) Run(ctx context.Context, run func(context.Context, *step.Call, step.Host) (step.Result, error), call *step.Call) (Outcome, error) {
	h := &host{Sandbox: s, call: call}
	h.Rewind()
	result, err := run(ctx, call, h)
	if err != nil {
		return h.outcome, err
	}
	result.Edits = append(h.staged, result.Edits...)
	if err := s.Commit(result.Edits...); err != nil {
		return h.outcome, err
	}
	h.outcome.Result = result
	return h.outcome, nil
}

type host struct {
	*Sandbox
	call    *step.Call
	draft   *Tree
	staged  []content.Edit
	outcome Outcome
}

func (h *host) Stage(edits []content.Edit) error {
	h.staged = append(h.staged, edits...)
	return applyAll(h.draft, edits)
}

func (h *host) Rewind() { h.draft, h.staged = h.Content().Clone(), nil }

func (h *host) Node(path string) (*content.Node, error) { return h.draft.Document(path), nil }

func (h *host) Children(path string) (names []string, err error) {
	if node := h.draft.Find(path); node != nil {
		for _, child := range node.Children {
			names = append(names, child.Name)
		}
	}
	return names, nil
}

func (h *host) Query(ctx context.Context, statement string) ([]string, error) {
	paths, err := h.draft.Select(ctx, statement, h.call.Now)
	return paths, step.Permanent(err)
}

func (h *host) Log(level slog.Level, message string) {
	h.outcome.Log = append(h.outcome.Log, level.String()+" "+message)
}

func (h *host) Progress(done float64, _ string) {
	h.outcome.Progress = append(h.outcome.Progress, done)
}
