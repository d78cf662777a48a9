package task

import (
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple FormDraft Unsent

// FormDraft is a task's form as one user has typed it so far.
type FormDraft struct {
	Task, User     string
	Route, Comment string
	Fields         map[string]string
	Unsent         []Unsent
}

// Unsent is a comment, a suggestion or an edit that has been begun. api.Unsent explains the fields.
type Unsent struct {
	Verb, About, Start, Typed string
	Document                  string // "" unless it is about a passage
	Position                  int
}

var formDrafts = storage.NewTable("draft", func(d *FormDraft) string { return storage.Fields(d.Task, d.User) })

// Draft returns a user's draft for the task with that id, or nil.
func Draft(r storage.Reader, id, user string) *FormDraft {
	return formDrafts.Get(r, storage.Fields(id, user))
}

// SaveDraft replaces a user's draft. An empty one is not kept.
func SaveDraft(tx *storage.Tx, draft FormDraft) error {
	switch {
	case draft.Msgsize() > flow.MaxVariableBytes:
		return fault.Invalid.New("the draft is larger than %d KiB", flow.MaxVariableBytes>>10)
	case draft.Route == "" && draft.Comment == "" && len(draft.Fields) == 0 && len(draft.Unsent) == 0:
		formDrafts.Delete(tx, storage.Fields(draft.Task, draft.User))
	default:
		formDrafts.Put(tx, &draft)
	}
	return nil
}

// DropClosedDrafts is the engine hook that removes everyone's drafts for the tasks that a change closes.
func DropClosedDrafts(change *engine.Change, before, after *flow.Instance) error {
	if before == nil {
		return nil
	}
	for t := range before.Tokens {
		token := &before.Tokens[t]
		if token.Task == nil {
			continue
		}
		if now := after.Token(token.ID); now == nil || now.Task == nil {
			for key := range formDrafts.Scan(change.Tx, storage.Range{Prefix: storage.Fields(engine.VisitID(before.ID, token.ID))}) {
				formDrafts.Delete(change.Tx, key)
			}
		}
	}
	return nil
}
