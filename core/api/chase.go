package api

// ChaseTasks reminds the holders of tasks now, with one email to each, and notes that in the tasks' history.
var ChaseTasks = declare[ChaseRequest, Chased]("task.chase", Leads, Writes|Waits)

// ChaseRequest names tasks, or asks for all the overdue ones that the caller manages.
type ChaseRequest struct {
	Tasks   []string `json:"tasks,omitempty"`
	Overdue bool     `json:"overdue,omitempty"`
	Comment string   `json:"comment,omitempty"`
	NoWait  bool     `json:"no_wait,omitempty"`
}

// Chased says who was reminded.
type Chased struct {
	Count    int      `json:"count"`    // of tasks
	Holders  []string `json:"holders"`  // users and groups
	Warnings []string `json:"warnings"` // who has no address
}
