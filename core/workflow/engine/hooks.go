package engine

import (
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// Hooks let other parts of the product take part in a commit. They are set before the engine is
// used, run in the commit loop, and fail the change by returning an error.
type Hooks struct {
	// Changed hears of every change of an instance. Before is nil for a new one.
	Changed []func(c *Change, before, after *flow.Instance) error
	// Stored hears once, at the end of a change, which instances it has stored. The ids are sorted.
	Stored func(tx *storage.Tx, ids []uint64)
	// Notice tells someone of a task or a timeout.
	Notice func(c *Change, instance *flow.Instance, notice flow.Notice) error
	// Cleared hears of each change of what is public.
	Cleared func(c *Change, clearance review.Clearance)
	// StagedLive hears that a release has gone live which was too big for one commit, and so for Cleared.
	StagedLive func(c *Change, name string, grounds review.Grounds)
	// Mail queues what a step has written. Without it, such a step fails.
	Mail func(c *Change, instance *flow.Instance, mail step.Mail) error
	// Launcher hears of edits.
	Launcher Launcher
	// Covers reports whether a launcher may change, without a review, what is public of a document at a path.
	Covers func(r storage.Reader, launcher, path string, document *content.Node) bool
	// WritesBack reports whether a launcher writes a picture's edited metadata into its file.
	WritesBack func(r storage.Reader, picture string) bool
	// Edits carries out the kinds of edit that the repository does not know.
	Edits map[content.Op]EditHook
	// Fields turns the values of some types of form field into edits of the payload.
	Fields map[model.FieldType]FieldHook
	// Callback takes from a callback's variables what is meant for the payload, as edits, and returns the rest.
	Callback func(r storage.Reader, s *model.Step, payload string, variables data.Map) ([]content.Edit, data.Map, error)
	// Request returns further variables for one call of a step with `xliff: true`, which are never stored. It runs beside the commit loop.
	Request func(r storage.Reader, payload string) (data.Map, error)
	// Progress hears, outside the commit loop, that a running step has reported some.
	Progress func(instance *flow.Instance)
}

// EditHook carries out an edit whose path is clean, and may be written by the editor. The payload is
// that of the step that makes the edit, or "".
type EditHook func(tx *storage.Tx, now time.Time, payload string, edit content.Edit) error

// FieldHook returns what a form field's value does to a payload, or why it does not fit.
type FieldHook func(r storage.Reader, payload string, value data.Value) ([]content.Edit, error)

// forDrafts returns the hooks that decide whether a change can be made, without those that follow it up.
func (h *Hooks) forDrafts() *Hooks {
	return &Hooks{Mail: h.Mail, Covers: h.Covers, WritesBack: h.WritesBack, Edits: h.Edits, Fields: h.Fields, Callback: h.Callback}
}
