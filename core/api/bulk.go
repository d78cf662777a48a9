package api

import (
	"time"

	"github.com/wftui/wftui/core/data"
)

// Operations on bulk runs. A lead has only their own runs.
var (
	StartRun   = declare[StartRunRequest, Run]("bulk.start", Leads, Writes|Waits|Uploads)
	AwaitRun   = declare[RunRequest, Run]("bulk.await", Leads, Waits)
	ListRuns   = declare[Paging, Page[Run]]("bulk.list", Leads, Reads)
	ShowRun    = declare[RunRequest, Run]("bulk.show", Leads, Reads)
	ControlRun = declare[ControlRunRequest, Run]("bulk.control", Leads, Writes|Waits)
	ListItems  = declare[ListItemsRequest, Page[RunItem]]("bulk.items", Leads, Reads)
	ExportRun  = declare[RunRequest, None]("bulk.export", Leads, Reads|Downloads)
)

// TopicRuns changes with every payload of a bulk run.
const TopicRuns Topic = "runs"

// Actions on a run, besides ActionResume and ActionRetry.
const (
	ActionStop   Action = "stop"
	ActionPace   Action = "pace"   // changes the in-flight limit or the rate
	ActionRepeat Action = "repeat" // by StartRun
)

// RunState is where a run is in its life.
type RunState string

// The states of a run.
const (
	RunRunning   RunState = "RUNNING"
	RunStopped   RunState = "STOPPED"
	RunCompleted RunState = "COMPLETED"
)

// Runners lists the ways to work a run's payloads, the default first.
var Runners = []string{"engine", "serial", "parallel"}

// RunPlan is what a run is asked to do.
type RunPlan struct {
	Title     string            `json:"title"`
	Model     string            `json:"model"`
	Runner    string            `json:"runner"`
	Query     string            `json:"query,omitempty"`
	Language  string            `json:"language,omitempty"`
	Bindings  map[string]string `json:"bindings,omitempty"`
	List      string            `json:"list,omitempty"`     // the name of the uploaded text or CSV, or of Paths
	Relative  string            `json:"relative,omitempty"` // applied to each hit, such as jcr:content or ..
	Variables data.Map          `json:"variables,omitempty"`

	InFlight     int     `json:"in_flight"`               // 0 asks for the default
	Rate         float64 `json:"rate,omitempty"`          // at most this many payloads begin each second
	Timeout      string  `json:"timeout,omitempty"`       // for each payload, such as 5m; 0 is none
	Retries      int     `json:"retries,omitempty"`       // of a failed payload, from its failed step
	FailureShare float64 `json:"failure_share,omitempty"` // from 0 to 1; past it the run stops
	Trial        int     `json:"trial,omitempty"`         // stop after the first so many
	NoLaunchers  bool    `json:"no_launchers,omitempty"`
	Purge        bool    `json:"purge,omitempty"`    // archive and remove its completed instances at the end
	Override     string  `json:"override,omitempty"` // see StartRequest
}

// StartRunRequest selects payloads by exactly one of Query, Paths, an uploaded List, and Repeat.
type StartRunRequest struct {
	RunPlan
	Paths []string `json:"paths,omitempty"`
	// Repeat names a run to do again with the model's latest version: its query anew, or its list.
	// Only a Title, a Trial and an Override are taken from this request. It takes the place of a run that is stopped.
	Repeat string `json:"repeat,omitempty"`
	// DryRun stores nothing and calls nothing outside. It foresees the first Sample payloads, 20 by default.
	DryRun bool `json:"dry_run,omitempty"`
	// Preview is a dry run that only counts, and names the first Sample payloads.
	Preview bool `json:"preview,omitempty"`
	Sample  int  `json:"sample,omitempty"`
	NoWait  bool `json:"no_wait,omitempty"`
}

// Run is a bulk run. Pending, Active, Succeeded and Failed add up to Total.
type Run struct {
	ID string `json:"id"` // "" for a dry run
	RunPlan
	Version   int        `json:"version"`
	State     RunState   `json:"state"`
	Reason    string     `json:"reason,omitempty"` // why it stopped
	Initiator string     `json:"initiator"`
	Started   time.Time  `json:"started"`
	Ended     *time.Time `json:"ended"`
	Total     int        `json:"total"`
	Pending   int        `json:"pending"`
	Active    int        `json:"active"`
	Succeeded int        `json:"succeeded"`
	Failed    int        `json:"failed"`
	PerSecond float64    `json:"per_second"`        // payloads finished, since it last started or resumed
	Waiting   bool       `json:"waiting,omitempty"` // nothing moves until a person acts, a callback arrives or a later time comes
	Actions   Permits    `json:"actions"`
	Undoes    string     `json:"undoes,omitempty"`    // the run that this one has taken back; it has no model
	UndoneBy  string     `json:"undone_by,omitempty"` // the latest undo of this run

	// Not in lists.
	Failures    []FailureGroup `json:"failures,omitempty"`        // the commonest causes
	ActiveItems []RunItem      `json:"active_payloads,omitempty"` // the first few
	Samples     []Forecast     `json:"samples,omitempty"`         // of a dry run
	Warnings    []string       `json:"warnings,omitempty"`
	Notice      string         `json:"notice,omitempty"`
	Undelivered Undelivered    `json:"undelivered,omitempty"` // for whoever has waited for it
}

// FailureGroup is the failures that share a step and a cause.
type FailureGroup struct {
	Step  string `json:"step"`
	Cause string `json:"cause"`
	Count int    `json:"count"`
}

// RunItem is one payload of a run. Status is pending, active, succeeded or failed.
type RunItem struct {
	Payload  string `json:"payload"`
	Status   string `json:"status"`
	Instance string `json:"instance,omitempty"`
	Step     string `json:"step,omitempty"` // where it is, or where it failed
	Cause    string `json:"cause,omitempty"`
}

// Forecast is what a run would do to one payload.
type Forecast struct {
	Payload     string          `json:"payload"`
	Changes     []Difference    `json:"changes,omitempty"` // with absolute paths
	Published   []string        `json:"published,omitempty"`
	Unpublished []string        `json:"unpublished,omitempty"`
	Manifest    []ManifestEntry `json:"manifest,omitempty"` // the same, against what is live
	Skipped     []string        `json:"skipped,omitempty"`  // steps that act outside, and were not called
	WaitsAt     string          `json:"waits_at,omitempty"` // nothing past this step can be foreseen
	Failure     *Failure        `json:"failure,omitempty"`
}

// RunRequest names a run. AwaitRun also works it, and answers when it rests; so a front end that
// shows progress starts with NoWait, and calls ShowRun while it awaits.
type RunRequest struct {
	ID string `json:"id"`
}

// ControlRunRequest stops, resumes, paces or retries a run.
type ControlRunRequest struct {
	ID       string   `json:"id"`
	Action   Action   `json:"action"`
	InFlight *int     `json:"in_flight,omitempty"` // with pace or resume; nil keeps it
	Rate     *float64 `json:"rate,omitempty"`      // likewise; 0 lifts the limit
	Step     string   `json:"step,omitempty"`      // retry only failures at this step
	Cause    string   `json:"cause,omitempty"`     // and only those whose cause contains this
	NoWait   bool     `json:"no_wait,omitempty"`
}

// ListItemsRequest lists a run's payloads in order: all, or those with a status.
type ListItemsRequest struct {
	ID     string `json:"id"`
	Status string `json:"status,omitempty"`
	Paging
}
