package api

import "time"

// Operations on the discussion and the text of a task. Besides those who have the task, its requester
// may use them and ShowTask, for as long as they may read the payload.
var (
	CommentOnTask    = declare[CommentRequest, Commented]("task.comment", Users, Writes|Waits)
	ResolveThread    = declare[ResolveRequest, Thread]("task.resolve", Users, Writes)
	AcceptSuggestion = declare[AcceptRequest, Edited]("task.accept", Users, Writes|Waits)
	EditText         = declare[EditTextRequest, Edited]("task.edit", Users, Writes|Waits)
	MarkRead         = declare[MarkReadRequest, None]("task.read", Users, Writes)
	ReadTaskPicture  = declare[TaskPicture, None]("task.picture", Users, Reads|Downloads)
)

// Review is the part of a TaskDetail that carries a review from one round to the next.
type Review struct {
	// SentBack is the latest refusal or step back, and Answer how the request was then submitted again.
	SentBack *Event `json:"sent_back,omitempty"`
	Answer   *Event `json:"answer,omitempty"`
	// Reviewed is the caller's own last decision on the payload, and SinceReview all that has changed since.
	Reviewed    *Event       `json:"reviewed,omitempty"`
	SinceReview []Difference `json:"since_review"`

	Threads []Thread `json:"threads"`
	Checks  []Check  `json:"checks"`

	// Passages is the text with its changes against what is live, and PassagesSinceReview with those
	// since Reviewed. Both are there only if they were asked for.
	Passages            []Passage `json:"passages,omitempty"`
	PassagesSinceReview []Passage `json:"passages_since_review,omitempty"`
	// Unshown counts the documents that are too many for the passages. The manifest has their changes.
	Unshown int `json:"unshown,omitempty"`
}

// Check is the result of a built-in check, or of a rule that the model names.
type Check struct {
	Name     string `json:"name"`
	OK       bool   `json:"ok"`
	Message  string `json:"message"`
	Required bool   `json:"required"` // the task can only be turned down while it fails
}

// ChangeKind says how something differs from an earlier state. It is "" if it does not.
type ChangeKind string

// The kinds of change.
const (
	ChangeNew     ChangeKind = "new"
	ChangeEdited  ChangeKind = "edited"
	ChangeRemoved ChangeKind = "removed"
)

// ChangeSize sums up what a task changes in public.
type ChangeSize struct {
	Kind    ChangeKind `json:"kind"`
	Added   int        `json:"added"` // words
	Removed int        `json:"removed"`
}

// Place names a passage: the block at a position in a document's text.
type Place struct {
	Document string `json:"document"`
	Position int    `json:"position"`
}

// Passage is a block of a task's text, with how it has changed.
type Passage struct {
	Block
	Place    *Place     `json:"place,omitempty"`    // nil if it was removed, or is no part of the request
	Embedded bool       `json:"embedded,omitempty"` // it is of a fragment or a file, shown where it is used
	Editable bool       `json:"editable,omitempty"` // by the caller
	Change   ChangeKind `json:"change,omitempty"`
	Words    []Span     `json:"words,omitempty"`   // of an edited one
	OldRef   string     `json:"old_ref,omitempty"` // if Ref has changed
	// After is an image that goes along, and Before the one that it replaces.
	Before *TaskPicture `json:"before,omitempty"`
	After  *TaskPicture `json:"after,omitempty"`
}

// TaskPicture names a revision of an asset that a task shows.
type TaskPicture struct {
	ID       string `json:"id"` // the task's
	Path     string `json:"path"`
	Revision string `json:"revision"`
}

// Thread is a comment with its replies.
type Thread struct {
	ID         string    `json:"id"`
	Quote      string    `json:"quote"`           // "" for a thread on the whole request
	Place      *Place    `json:"place,omitempty"` // where its passage is now; nil if that is gone
	Suggests   bool      `json:"suggests"`        // that Suggestion, even an empty one, take the quote's place
	Suggestion string    `json:"suggestion"`
	Applied    bool      `json:"applied"`
	Resolved   bool      `json:"resolved"`
	ResolvedBy string    `json:"resolved_by,omitempty"`
	Comments   []Comment `json:"comments"`
}

// Comment is one person's words in a thread.
type Comment struct {
	By    string    `json:"by"`
	Actor string    `json:"actor,omitempty"` // the administrator who acted as By
	Text  string    `json:"text"`
	Time  time.Time `json:"time"`
}

// CommentRequest begins a thread, or with Reply adds to one. Text may mention users with @.
type CommentRequest struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Quote is words of the text. With Place, it is that whole passage as the caller saw it.
	Quote   string  `json:"quote,omitempty"`
	Place   *Place  `json:"place,omitempty"`
	Suggest *string `json:"suggest,omitempty"` // a wording for Quote; "" proposes to remove it
	Reply   string  `json:"reply,omitempty"`   // a thread's id
	NoWait  bool    `json:"no_wait,omitempty"`
}

// Commented is the task's instance after a comment, and the id of the comment's thread.
type Commented struct {
	Instance
	Thread string `json:"thread"`
}

// ResolveRequest closes a thread, or opens it again.
type ResolveRequest struct {
	ID     string `json:"id"`
	Thread string `json:"thread"`
	Reopen bool   `json:"reopen,omitempty"`
}

// AcceptRequest applies a thread's suggestion as the caller's own edit, and resolves the thread. The
// suggester then counts among the change's authors.
type AcceptRequest struct {
	ID     string `json:"id"`
	Thread string `json:"thread"`
	NoWait bool   `json:"no_wait,omitempty"`
}

// EditTextRequest rewords a passage and keeps its markup, or replaces the body of a Markdown page.
type EditTextRequest struct {
	ID       string `json:"id"`
	Place    Place  `json:"place"`
	Markdown bool   `json:"markdown,omitempty"` // Was and Text are the document's whole body
	Was      string `json:"was"`                // what the caller saw; if that has changed, the edit is refused
	Text     string `json:"text"`
	NoWait   bool   `json:"no_wait,omitempty"`
}

// Edited says which document an edit has changed.
type Edited struct {
	Path     string   `json:"path"`
	Warnings []string `json:"warnings,omitempty"` // as in Node
}

// MarkReadRequest says what of a task the caller has read. It has no bearing on a decision.
type MarkReadRequest struct {
	ID       string `json:"id"`
	Revision string `json:"revision"`
	Comments int    `json:"comments"` // how many its threads had
}
