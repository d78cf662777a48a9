package api

import "time"

// Operations on the session and the workspace as a whole.
var (
	WhoAmI    = declare[None, Session]("session.whoami", Users, Reads)
	Watch     = declare[WatchRequest, Changes]("session.watch", Users, Reads|Waits)
	GetStatus = declare[None, Status]("status", Admins, Reads)
)

// Session says who the caller is.
type Session struct {
	User   string    `json:"user"`
	Actor  string    `json:"actor,omitempty"` // the administrator who acts as User
	Admin  bool      `json:"admin"`
	Groups []string  `json:"groups"` // nested ones too
	Now    time.Time `json:"now"`    // the server's clock

	Lead    bool `json:"lead"`    // may manage some subtree, as every administrator may
	Auditor bool `json:"auditor"` // may audit some subtree, likewise
}

// Reaches reports whether the user is who an access level asks for, wherever they call from.
// The empty level asks for nothing.
func (s Session) Reaches(level Access) bool {
	switch level {
	case "", Anyone, Users:
		return true
	case Overseers:
		return s.Admin || s.Lead || s.Auditor
	case Leads:
		return s.Admin || s.Lead
	default:
		return s.Admin
	}
}

// Who names those who reach a level above Users.
func (a Access) Who() string {
	switch a {
	case Overseers:
		return "administrators, leads and auditors"
	case Leads:
		return "administrators and leads"
	default:
		return "administrators"
	}
}

// Topic names a part of the workspace that a screen may show.
type Topic string

// The topics.
const (
	TopicTasks     Topic = "tasks"
	TopicInstances Topic = "instances"
	TopicContent   Topic = "content"
	TopicModels    Topic = "models"
	TopicAccess    Topic = "access"
)

// WatchRequest waits until something that concerns the caller has changed since Cursor.
// An empty cursor, or one from another server process, is answered at once with Everything.
type WatchRequest struct {
	Cursor string `json:"cursor,omitempty"`
}

// Changes names what to fetch again. It carries no data.
type Changes struct {
	Cursor     string  `json:"cursor"`
	Everything bool    `json:"everything,omitempty"`
	Topics     []Topic `json:"topics,omitempty"`
}

// Status is the workspace's health.
type Status struct {
	Workspace string `json:"workspace"`
	Format    int    `json:"format"`
	// Scheduling is true while a server or a console owns the store, so that timers advance.
	Scheduling bool          `json:"scheduling"`
	Resting    bool          `json:"resting,omitempty"` // restored, and not yet served: a console does not schedule
	Instances  map[State]int `json:"instances"`
	Failed     int           `json:"failed"` // running instances whose step failed for good
	OpenTasks  int           `json:"open_tasks"`
	Documents  int           `json:"documents"` // pages, assets and other nodes outside a jcr:content
	Published  int           `json:"published"`
	Backlog    []Backlog     `json:"backlog"`
	Stalled    string        `json:"stalled,omitempty"` // set while writes wait and none is answered
	Store      StoreStatus   `json:"store"`
	Servers    []Server      `json:"servers,omitempty"` // on a shared store
}

// Server is one of the workspaces that serve a shared store, or lately did.
type Server struct {
	Name    string     `json:"name"` // its host and directory
	This    bool       `json:"this"` // the one that answers
	Running bool       `json:"running"`
	Started time.Time  `json:"started"`
	Left    *time.Time `json:"left,omitempty"`
	Plugins []string   `json:"plugins"` // each with its version
	Steps   int        `json:"steps"`   // queued or under way there
}

// Backlog is work of one kind that is due and has not been done.
type Backlog struct {
	Kind    string `json:"kind"`
	Overdue int    `json:"overdue"`
	Problem string `json:"problem,omitempty"` // why the last try failed
}
