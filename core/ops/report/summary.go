package report

import "time"

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple summary visit task vote block
//msgp:newtime
//msgp:timezone utc

// summary is all that a report needs of one instance. It holds no variable and no comment.
type summary struct {
	ID             uint64
	Parent         uint64
	Children       []uint64
	Model, Payload string
	Started, Ended time.Time
	Completed      bool
	Visits         []visit
	Tasks          []task
	Submission     uint64 // see flow.Instance
}

// visit is the time that a step took once.
type visit struct {
	Step    string
	Took    time.Duration
	Waiting bool // it has not ended, and Took is the time so far
}

// task is one opening of a task.
type task struct {
	Step                string
	Pool                string // whom it was opened for
	Assignee            string // who had it last
	ClaimedBy           string
	Review              bool // it approves or refuses, unlike an author's own step
	Actionable          bool // it is open, and its instance is running
	Opened, Due, Closed time.Time
	Votes               []vote
}

// vote is one decision on a task. By is "" for a timeout's.
type vote struct {
	By      string
	Time    time.Time
	Refuses bool
	Late    bool
}

// block holds the summaries of some instances that were purged together.
type block struct {
	Number      uint64
	First, Last uint64    // bound the instances' ids
	Ended       time.Time // the latest of their ends
	Packed      []byte    // their encodings one after another, compressed
}
