package api

import (
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
)

// Operations on tasks. A user acts on tasks assigned to them, to their groups or to someone they
// stand in for; administrators act on any.
var (
	Inbox         = declare[InboxRequest, Page[Task]]("task.list", Users, Reads)
	ShowTask      = declare[TaskRequest, TaskDetail]("task.show", Users, Reads)
	CompleteTasks = declare[CompleteRequest, []Outcome]("task.complete", Users, Writes|Waits)
	ActOnTask     = declare[TaskActionRequest, Instance]("task.act", Users, Writes|Waits)
	ListDelegates = declare[TaskRequest, []string]("task.delegates", Users, Reads)
	SaveDraft     = declare[DraftRequest, None]("task.draft", Users, Writes)
	ListDecisions = declare[Paging, Page[Decision]]("task.decisions", Users, Reads)
	ReassignTasks = declare[ReassignRequest, ReassignResult]("task.reassign", Leads, Writes)
)

// Task is a step that waits for a person.
type Task struct {
	ID           string     `json:"id"`
	Instance     string     `json:"instance"`
	Model        string     `json:"model"`
	ModelTitle   string     `json:"model_title"`
	Step         string     `json:"step"`
	Title        string     `json:"title"`
	Payload      string     `json:"payload"`
	PayloadTitle string     `json:"payload_title"`
	Initiator    string     `json:"initiator"`
	Assignee     string     `json:"assignee"`
	ClaimedBy    string     `json:"claimed_by"`
	Routes       []string   `json:"routes"`
	ApproveRoute string     `json:"approve_route,omitempty"` // set if exactly one route agrees, or one is named Approve
	RejectRoute  string     `json:"reject_route,omitempty"`  // the first route that turns the request down
	Form         []Field    `json:"form,omitempty"`
	Revision     string     `json:"revision"` // of its manifest, now; "" for a URL
	Changed      bool       `json:"changed"`  // the manifest has changed since the task opened
	Created      time.Time  `json:"created"`
	Due          *time.Time `json:"due,omitempty"` // its due time, or without one its next timeout
	Overdue      bool       `json:"overdue"`
	Instructions string     `json:"instructions,omitempty"`
	Priority     string     `json:"priority,omitempty"`
	Variables    data.Map   `json:"variables"`
	Approvals    int        `json:"approvals"` // how many people must agree
	ApprovedBy   []string   `json:"approved_by,omitempty"`
	Unattended   string     `json:"unattended,omitempty"` // why nobody can act on it; for administrators
	Group        string     `json:"group,omitempty"`      // its value of InboxRequest.GroupBy
	Actions      Permits    `json:"actions"`

	Round       int         `json:"round"`               // 1 until the request is first sent back
	Resubmits   bool        `json:"resubmits,omitempty"` // completing it sends a revised request back to review
	Unread      bool        `json:"unread"`              // the caller has not opened it, or its latest edit or comment
	OpenThreads int         `json:"open_threads"`
	Size        *ChangeSize `json:"size,omitempty"` // if asked for, and it changes up to 1,000 documents in public
	PreviewURL  string      `json:"preview_url,omitempty"`
}

// FieldType says what a form field takes. Every type also accepts its value as text.
type FieldType string

// The types of field.
const (
	TextField     FieldType = "text"
	LongTextField FieldType = "longtext"
	NumberField   FieldType = "number"
	DateField     FieldType = "date"
	TimeField     FieldType = "time"  // with its zone
	XLIFFField    FieldType = "xliff" // a translation of the payload; see ExportXLIFF
	BooleanField  FieldType = "boolean"
	ChoiceField   FieldType = "choice"
)

// Field is one input of a task's form.
type Field struct {
	Name     string    `json:"name"`
	Type     FieldType `json:"type"`
	Label    string    `json:"label"`
	Required bool      `json:"required"` // except on a route that turns the request down
	Options  []string  `json:"options,omitempty"`
}

// InboxRequest lists open tasks, oldest first. Sort and GroupBy take age, due, model, step, payload,
// assignee, initiator, priority or the name of a variable or payload property, and cover all rows.
type InboxRequest struct {
	All     bool   `json:"all,omitempty"`    // also those that the caller oversees
	Search  string `json:"search,omitempty"` // words, each part of any text, variable or payload property
	Model   string `json:"model,omitempty"`
	Step    string `json:"step,omitempty"`
	Overdue bool   `json:"overdue,omitempty"` // only tasks past their due time
	Sort    string `json:"sort,omitempty"`
	Reverse bool   `json:"reverse,omitempty"`
	GroupBy string `json:"group_by,omitempty"`
	Sizes   bool   `json:"sizes,omitempty"` // measure each task's change, which reads its pages
	Paging
}

// TaskRequest names a task.
type TaskRequest struct {
	ID       string `json:"id"`
	Passages bool   `json:"passages,omitempty"` // ShowTask lays the text out; see Review
}

// TaskDetail is all that a decision rests on, read at one moment.
type TaskDetail struct {
	Task
	Review
	Preview *Preview `json:"preview,omitempty"` // nil for a URL
	// Withheld says that the caller lacks the grant to see the payload, and what its threads quote or suggest.
	Withheld bool `json:"withheld,omitempty"`
	// Edits is what changed since the task opened, or since an approval that an edit voided.
	Edits   []Difference `json:"edits,omitempty"`
	History []Event      `json:"history"`
	Diagram []Step       `json:"diagram,omitempty"`
	Values  data.Map     `json:"values,omitempty"` // what the form's fields hold now
	Draft   *Draft       `json:"draft,omitempty"`

	// Release is set if the payload is one. Manifest then has the Changes of only the first entries that
	// the caller has not viewed; ShowReleaseEntry gives any.
	Release *ReleaseSummary `json:"release,omitempty"`
	// Manifest is every path that the request puts live or takes down. Revision names it.
	Manifest []ManifestEntry `json:"manifest"`
	// ThenWithdraws says that the request may later take down what it publishes.
	ThenWithdraws bool       `json:"then_withdraws,omitempty"`
	LeftOut       []Omission `json:"left_out,omitempty"`
	Concerns      []Concern  `json:"concerns,omitempty"`
}

// WhyWithheld explains TaskDetail.Withheld to its reader.
const WhyWithheld = "You need a read grant to see this content, and the passages and wordings in its comments; ask an administrator."

// Shown names a task and the revision that its decider saw. Without a revision, that is the one
// that ShowTask last gave them, or else the one that the task opened with.
type Shown struct {
	ID       string `json:"id"`
	Revision string `json:"revision,omitempty"`
}

// CompleteRequest decides tasks, each on its own. Route may be left out where there is at most one.
type CompleteRequest struct {
	Tasks   []Shown  `json:"tasks"`
	Route   string   `json:"route,omitempty"`
	Comment string   `json:"comment,omitempty"`
	Fields  data.Map `json:"fields,omitempty"`
	DryRun  bool     `json:"dry_run,omitempty"` // only check, so that a form can show FieldErrors
	NoWait  bool     `json:"no_wait,omitempty"`
}

// Outcome is what became of one task of a CompleteRequest.
type Outcome struct {
	Task        string            `json:"task"`
	Error       string            `json:"error,omitempty"` // why it was refused, such as who decided first
	FieldErrors map[string]string `json:"field_errors,omitempty"`
	Instance    *Instance         `json:"instance,omitempty"`
	// Warnings are as in Node, for what the form saved to the payload.
	Warnings []string `json:"warnings,omitempty"`
}

// TaskActionRequest claims, releases, comments on, delegates or steps back from a task.
type TaskActionRequest struct {
	ID      string `json:"id"`
	Action  Action `json:"action"`
	To      string `json:"to,omitempty"` // the delegate
	Comment string `json:"comment,omitempty"`
	NoWait  bool   `json:"no_wait,omitempty"`
}

// Draft is what a user has typed in a task and not submitted. Nobody else sees it.
type Draft struct {
	Route   string            `json:"route,omitempty"`
	Comment string            `json:"comment,omitempty"`
	Fields  map[string]string `json:"fields,omitempty"` // as typed
	Unsent  []Unsent          `json:"unsent,omitempty"`
}

// Unsent is a comment, a suggestion or an edit that its writer has begun and not sent.
type Unsent struct {
	Verb  string `json:"verb"`            // comment, reply, suggest or save
	About string `json:"about,omitempty"` // a passage's text, a thread's id or a page's path; "" for the whole request
	Place *Place `json:"place,omitempty"` // of the passage, if About is its text
	Start string `json:"start,omitempty"` // the text that the writer began with
	Typed string `json:"typed"`
}

// DraftRequest keeps a draft until the task closes. An empty draft removes it.
type DraftRequest struct {
	ID    string `json:"id"`
	Draft Draft  `json:"draft"`
}

// Decision is a task that the caller completed. They are listed newest first.
type Decision struct {
	Time     time.Time `json:"time"`
	Task     string    `json:"task"`
	Instance string    `json:"instance"`
	Model    string    `json:"model"`
	Title    string    `json:"title"`
	Payload  string    `json:"payload"`
	Route    string    `json:"route"`
	Comment  string    `json:"comment"`
	Revision string    `json:"revision"`
	State    State     `json:"state"` // of the instance, now

	PayloadTitle string `json:"payload_title,omitempty"` // if the caller may still read it
}

// ReassignRequest gives every task assigned to From to To, and releases what From has claimed.
type ReassignRequest struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Comment string `json:"comment,omitempty"`
	DryRun  bool   `json:"dry_run,omitempty"`
}

// ReassignResult says how many tasks moved.
type ReassignResult struct {
	Count    int `json:"count"`
	Released int `json:"released"` // of those, the claimed ones that went back to their group
	Barred   int `json:"barred"`   // of those, the ones that the successor gets and may not approve
}

// Caveats tells of the tasks that the successor does not get, or cannot finish.
func (r ReassignResult) Caveats() (caveats []string) {
	if r.Released > 0 {
		caveats = append(caveats, "the group, not the successor, gets back "+text.Count(r.Released, "claimed task"))
	}
	if r.Barred > 0 {
		caveats = append(caveats, "the successor cannot approve "+text.Count(r.Barred, "task")+
			" that they requested, wrote or already approved, and must delegate to someone who can")
	}
	return caveats
}
