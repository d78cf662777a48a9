package engine

import (
	"context"
	"io"
	"log/slog"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// host is the step.Host of one call.
type host struct {
	reporter
	engine   *Engine
	proposal *Proposal
	model    *model.Model
	instance *flow.Instance
	step     *model.Step

	identity *access.Identity
	keeper   secretKeeper
	staged   []content.Edit
	unstaged storage.Savepoint

	pinChecked, onPinned bool // see readsPinned
}

// reporter is the part of step.Host through which a call says how it is going.
type reporter interface {
	Log(level slog.Level, message string)
	Progress(done float64, message string)
}

// binaryStore is the workspace's binaries, or a scratch space over them.
type binaryStore interface {
	Open(binary content.Binary) (io.ReadCloser, error)
	Store(bytes io.Reader) (content.Binary, error)
}

// as runs a request with the step's service user. A refusal would be the same next time.
func (h *host) as(request func(tx *storage.Tx, user *access.Identity) error) error {
	tx := h.proposal.view.tx()
	err := tx.Try(func() (err error) {
		defer fault.Recover(h.engine.Logger, "a step's request", &err)
		if h.identity == nil {
			if h.identity, err = serviceUser(h.engine.identities.Identify, h.model, h.step); err != nil {
				return err
			}
		}
		return request(tx, h.identity)
	})
	if fault.CodeOf(err) == fault.Internal {
		return err
	}
	return step.Permanent(err)
}

func (h *host) Node(path string) (*content.Node, error) { return h.read(repository.Node, path) }

// Outline implements step.Outliner.
func (h *host) Outline(path string) (*content.Node, error) { return h.read(repository.Outline, path) }

func (h *host) read(reader nodeReader, path string) (node *content.Node, err error) {
	err = h.as(func(tx *storage.Tx, user *access.Identity) (err error) {
		if h.readsPinned() {
			reader = pinnedFirst(h.instance, reader)
		}
		node, err = readAs(reader, tx, user, h.instance, path)
		return err
	})
	return node, err
}

func (h *host) Children(path string) (names []string, err error) {
	if h.instance.IsRelease() && path == h.instance.Payload {
		return h.releaseMembers()
	}
	err = h.as(func(tx *storage.Tx, user *access.Identity) error {
		path, err := need(user, access.Read, path)
		if err != nil {
			return err
		}
		if _, inner := content.Split(path); inner == "" || !h.readsPinned() {
			names, err = h.proposal.view.children(path)
		} else if node := pinnedFirst(h.instance, repository.Node)(tx, path); node != nil {
			for _, child := range node.Children {
				names = append(names, child.Name)
			}
		}
		return err
	})
	return names, err
}

// stepQueryBudget is lower than a person's, since a call holds on to every document that it reads.
const stepQueryBudget = 200_000

func (h *host) Query(ctx context.Context, statement string) (paths []string, err error) {
	err = h.as(func(tx *storage.Tx, user *access.Identity) error {
		q, err := query.Parse(query.Request{Statement: statement, Now: h.engine.Clock.Now()})
		if err != nil {
			return err
		}
		options := query.Options{Readable: func(path string) bool { return user.Can(access.Read, path) }, Budget: stepQueryBudget}
		for path, err := range repository.Select(ctx, tx, q, options) {
			if err != nil {
				return err
			}
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

func (h *host) Stage(edits []content.Edit) error {
	if len(h.staged) == 0 {
		h.unstaged = h.proposal.view.tx().Savepoint()
	}
	err := h.as(func(tx *storage.Tx, user *access.Identity) error {
		h.readsPinned() // or its own edits would count as an author's
		writer := repository.Writer{Tx: tx, By: user.Name, Time: h.engine.Clock.Now()}
		for _, edit := range edits {
			if edit.IsPublic() {
				continue // the gate checks the rights on each entry, as the result commits
			}
			edit, err := permitted(user, edit)
			// Edits that change no node wait until the result commits.
			if err == nil && h.engine.Hooks.Edits[edit.Op] == nil {
				err = writer.Apply(edit)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		h.staged = append(h.staged, edits...)
	}
	return err
}

// unstage takes the staged edits out of the draft again: they belong to the answer now.
func (h *host) unstage() {
	if len(h.staged) > 0 {
		h.proposal.view.tx().RollBack(h.unstaged)
	}
}

// Rewind implements step.Rewinder.
func (h *host) Rewind() {
	h.unstage()
	h.staged = nil
}

func (h *host) OpenBinary(binary content.Binary) (io.ReadCloser, error) {
	return h.proposal.calls.binaries.Open(binary)
}

func (h *host) StoreBinary(bytes io.Reader) (content.Binary, error) {
	return h.proposal.calls.binaries.Store(bytes)
}

// instanceReporter reports to the server's log, and to those who watch the instance.
type instanceReporter host

func (r *instanceReporter) Log(level slog.Level, message string) {
	r.engine.Logger.Log(context.Background(), level, "step", "instance", r.instance.ID, "step", r.step.ID, "message", message)
}

func (r *instanceReporter) Progress(done float64, message string) {
	progress := r.proposal.calls.progress
	if progress == nil {
		return
	}
	r.engine.mu.Lock()
	*progress = Progress{Done: min(max(done, 0), 1), Message: message}
	r.engine.mu.Unlock()
	if tell := r.engine.Hooks.Progress; tell != nil {
		tell(r.instance)
	}
}
