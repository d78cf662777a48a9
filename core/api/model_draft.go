package api

import "time"

// Operations of the model editor. Each administrator has at most one draft of a model, which may
// have mistakes, and which nothing runs until it is synced.
var (
	ListModelDrafts   = declare[None, []SavedDraft]("model.draft.list", Admins, Reads)
	OpenModelDraft    = declare[NameRequest, ModelDraft]("model.draft.open", Admins, Reads)
	EditModelDraft    = declare[ModelEdit, ModelDraft]("model.draft.edit", Admins, Writes)
	DescribeModelPart = declare[ModelPartRequest, []ModelField]("model.draft.fields", Admins, Reads)
	ListModelChoices  = declare[ModelChoicesRequest, []ModelChoice]("model.draft.choices", Admins, Reads)
	ReviewModelDraft  = declare[DraftText, DraftReview]("model.draft.review", Admins, Reads)
	SyncModelDraft    = declare[SyncDraftRequest, ModelCheck]("model.draft.sync", Admins, Writes)
	DiscardModelDraft = declare[NameRequest, None]("model.draft.discard", Admins, Writes)
)

// SavedDraft says that the caller has a draft of a model, which may have no version yet.
type SavedDraft struct {
	ID    string    `json:"id"`
	Base  int       `json:"base"`
	Saved time.Time `json:"saved"`
}

// DraftText is a draft as its editor last saw it. Requests carry it, so that a path never points
// into another text than the one on screen.
type DraftText struct {
	ID     string `json:"id"`
	Base   int    `json:"base"` // the version that it began from; 0 for a new model
	Source string `json:"source"`
}

// DraftClaim keeps one of a user's editors from overwriting the work of another. A request with a claim is refused if
// another editor has changed the stored draft since this one opened it. One without replaces whatever is stored.
type DraftClaim struct {
	Editor string `json:"editor,omitempty"` // any text that is new each time the draft is opened
	Opened string `json:"opened,omitempty"` // the Stamp that it had then
}

// ModelDraft is a draft, or without one the latest version, or without that a model to begin with.
type ModelDraft struct {
	DraftText
	Changed  bool           `json:"changed"` // from Base, and so stored
	Latest   int            `json:"latest"`
	Parts    []ModelPart    `json:"parts"` // in the order written; none if the text is not YAML
	Problems []ModelProblem `json:"problems"`
	Steps    []Step         `json:"steps,omitempty"`  // the diagram, if the text can be read as a model
	Cursor   ModelPath      `json:"cursor,omitempty"` // where the part that was edited is now
	Stamp    string         `json:"stamp,omitempty"`  // of a stored draft that has just been opened, for a DraftClaim
}

// ModelPath leads to a part by positions from 0: a step, one of its branches, a step in that, and so
// on. The empty path is the model itself.
type ModelPath []int

// IsStep reports whether the path ends at a step.
func (p ModelPath) IsStep() bool { return len(p)%2 == 1 }

// ModelPart is the model itself, a step or a branch.
type ModelPart struct {
	Path     ModelPath `json:"path"`
	Kind     string    `json:"kind,omitempty"` // a step's key, or that of a branch's split
	Title    string    `json:"title,omitempty"`
	Summary  string    `json:"summary,omitempty"`
	Picks    string    `json:"picks,omitempty"` // the key, if any, that ListModelChoices has values for
	Line     int       `json:"line"`
	LastLine int       `json:"last_line"`
}

// ModelProblem is a mistake and its place.
type ModelProblem struct {
	Line    int    `json:"line"`
	Part    int    `json:"part"` // a position in Parts
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty"` // it does not keep the draft from being synced
}

// EditVerb says what a ModelEdit does to the part at its path.
type EditVerb string

// The edits. All but the first two keep the text's comments and the order of its keys.
const (
	EditReplace   EditVerb = "replace"    // stores Source as it is
	EditMerge     EditVerb = "merge"      // takes in what was synced since Base
	EditSet       EditVerb = "set"        // sets Values by the keys of ModelFields; an empty one is removed
	EditAddStep   EditVerb = "add-step"   // adds a step of Kind with Value after a step, or first in a branch or the model
	EditAddBranch EditVerb = "add-branch" // adds a branch to the nearest split
	EditRemove    EditVerb = "remove"
	EditUp        EditVerb = "up"     // past the end of a branch, a step goes on into the next
	EditDown      EditVerb = "down"   // likewise
	EditNest      EditVerb = "nest"   // moves a step into the split before or after it
	EditUnnest    EditVerb = "unnest" // moves a step out of its split
	EditWrap      EditVerb = "wrap"   // puts a step into a new split of Kind
)

// ModelEdit changes a draft, and stores the result in place of the caller's last.
type ModelEdit struct {
	DraftText
	DraftClaim
	Verb   EditVerb          `json:"verb"`
	Path   ModelPath         `json:"path,omitempty"`
	Kind   string            `json:"kind,omitempty"`
	Value  string            `json:"value,omitempty"`
	Values map[string]string `json:"values,omitempty"`
}

// ModelPartRequest names a part of a text.
type ModelPartRequest struct {
	Source string    `json:"source"`
	Path   ModelPath `json:"path,omitempty"`
}

// ModelField is one key that a part may have, with its value as a form shows it.
type ModelField struct {
	Key      string    `json:"key"` // such as "title" or "args.url"
	Label    string    `json:"label"`
	Type     FieldType `json:"type"`
	Help     string    `json:"help,omitempty"`
	Required bool      `json:"required,omitempty"`
	Value    string    `json:"value,omitempty"`
}

// ModelChoicesRequest asks for the known values of a key such as "process", or without one for the kinds of step.
type ModelChoicesRequest struct {
	Source string `json:"source"`
	Key    string `json:"key,omitempty"`
}

// ModelChoice is a value and what it means.
type ModelChoice struct {
	Value string `json:"value"`
	Help  string `json:"help,omitempty"`
}

// DraftReview is what syncing a draft would do. A draft with errors is refused.
type DraftReview struct {
	ModelCheck
	Latest  int    `json:"latest"`
	Diff    string `json:"diff"`    // from the latest version
	Running int    `json:"running"` // unfinished instances, which keep their version
	// Overtaken is set if the latest version is not the draft's base.
	Overtaken *Overtaking `json:"overtaken,omitempty"`
}

// Overtaking is a sync that happened while a draft was being edited.
type Overtaking struct {
	By        string    `json:"by"`
	Synced    time.Time `json:"synced"`
	Diff      string    `json:"diff"`      // from the draft's base to the latest version
	Mergeable bool      `json:"mergeable"` // it changed other lines than the draft did
}

// SyncDraftRequest makes a draft the next version, unless Latest no longer is the latest.
type SyncDraftRequest struct {
	DraftText
	DraftClaim
	Latest int `json:"latest"`
}
