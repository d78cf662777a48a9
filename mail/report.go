package mail

import "time"

// Kind names a sort of email that has its own templates.
type Kind string

// The kinds.
const (
	Reminder Kind = "reminder" // tasks that have waited too long
	Task     Kind = "task"     // tasks that have just opened or timed out
	Ended    Kind = "ended"    // requests that have ended or gone live
	Notice   Kind = "notice"   // rejections, comments, failures, and digests of several kinds
)

// MaxItems is the most items that one email lists.
const MaxItems = 200

// Report is what a template is given. Its field names are documented for users.
type Report struct {
	Heading   string // one line that says it all; the default subject
	Note      string // a sentence or a comment below it, or ""
	Group     string // of a reminder
	Escalated bool   // a reminder's second threshold was reached
	Items     []Item
	More      int // how many items are not listed
}

// Item is a task or a request.
type Item struct {
	Title     string // the payload's
	Payload   string
	Model     string
	Step      string // its title; "" for a request
	Holder    string // who has claimed the task, else its assignee
	Initiator string
	Since     time.Time
	Days      int    // whole days since then
	Due       string // when the task is due, in the calendar's zone; "" without a due time
	Overdue   bool
	Task      string // its id
	Open      string // the command that opens it
	Note      string // what has happened to it, in a digest of several
}

// Add lists an item, or counts it if the list is full.
func (r *Report) Add(item func() Item) {
	if len(r.Items) < MaxItems {
		r.Items = append(r.Items, item())
	} else {
		r.More++
	}
}

// Count is the number of items, listed or not.
func (r Report) Count() int { return len(r.Items) + r.More }

// samples take both sides of the conditions that a template is likely to have.
var samples = []Report{
	{Heading: "Heading", Note: "Note", Group: "Group", Escalated: true, More: 1, Items: []Item{{Step: "Step", Note: "Note", Days: 9, Due: "Due", Overdue: true}, {Days: 1}}},
	{Items: []Item{{}}},
}
