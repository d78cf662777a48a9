package inbox

import (
	"context"
	"maps"
	"strings"
	"sync"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// The names of a decision's inputs. The prefix keeps a model's fields apart from the other two.
const (
	routeKey    = "route"
	commentKey  = "comment"
	fieldPrefix = "field:"
)

var commentField = widget.Field{Name: commentKey, Type: widget.CommentField, Hint: "optional"}

func toDraft(values widget.Values) api.Draft {
	d := api.Draft{Route: values[routeKey], Comment: values[commentKey], Fields: map[string]string{}}
	for key, value := range values {
		if name, ok := strings.CutPrefix(key, fieldPrefix); ok && value != "" {
			d.Fields[name] = value
		}
	}
	return d
}

func toFields(values widget.Values) data.Map {
	fields := data.Map{}
	for key, value := range values {
		if name, ok := strings.CutPrefix(key, fieldPrefix); ok {
			fields[name] = data.Text(value)
		}
	}
	return fields
}

func isEmpty(d api.Draft) bool {
	return d.Route == "" && d.Comment == "" && len(d.Fields) == 0 && len(d.Unsent) == 0
}

// draftOf prefers what was typed in this session, which the service may not have yet.
func (s *screen) draftOf(detail api.TaskDetail) (d api.Draft) {
	if typed, ok := s.drafts[detail.ID]; ok {
		d = typed.latest
	} else if detail.Draft != nil {
		d = *detail.Draft
	}
	d.Unsent = s.unsentOf(detail)
	return d
}

// startingValues is what the task's fields hold, overlaid with the draft.
func (s *screen) startingValues(detail api.TaskDetail) widget.Values {
	values, d := widget.Values{}, s.draftOf(detail)
	for name, value := range detail.Values {
		values[fieldPrefix+name] = value.String()
	}
	for name, value := range d.Fields {
		values[fieldPrefix+name] = value
	}
	values[routeKey], values[commentKey] = d.Route, d.Comment
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	return values
}

// draft saves one task's form as it is typed: one write at a time, always of the newest text.
type draft struct {
	mu      sync.Mutex
	latest  api.Draft // written only on the session's goroutine
	unsaved bool
	saving  bool
}

// saveDraft saves a task's form along with its unsent texts.
func (s *screen) saveDraft(task api.Task, typed api.Draft) {
	id := task.ID
	typed.Unsent = s.unsent[task.Instance]
	d := s.drafts[id]
	if d == nil {
		d = &draft{}
		s.drafts[id] = d
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.latest, d.unsaved = typed, true; d.saving {
		return
	}
	d.saving = true
	ui.Go(s.session, d.save(id), func(_ api.None, err error) {
		// A task that has closed needs no draft.
		if code := fault.CodeOf(err); err != nil && code != fault.NotFound && code != fault.Conflict {
			s.session.Warn("Your draft is not saved on the server: %v", err)
		}
	})
}

func (d *draft) save(id string) ui.Job[api.None] {
	return func(ctx context.Context, client api.Client) (none api.None, err error) {
		ctx = context.WithoutCancel(ctx) // the last keys before a connection drops count too
		for typed, ok := d.next(); ok; typed, ok = d.next() {
			_, err = api.SaveDraft.Call(ctx, client, api.DraftRequest{ID: id, Draft: typed})
		}
		return none, err
	}
}

func (d *draft) next() (typed api.Draft, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.saving, d.unsaved = d.unsaved, false
	return d.latest, d.saving
}
