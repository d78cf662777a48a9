package api

import "time"

// Operations that look back over a period. A lead or an auditor gets only their part.
var (
	GetReport   = declare[ReportRequest, Report]("report", Overseers, Reads)
	ExportTrail = declare[TrailRequest, None]("trail.export", Overseers, Reads|Downloads)
	ListTrail   = declare[ListTrailRequest, Page[TrailEntry]]("trail.list", Overseers, Reads)
	// SaveTrail is for consoles, which have no files of their own: it writes into the workspace.
	SaveTrail = declare[TrailRequest, SavedTrail]("trail.save", Admins, Writes)
)

// Period runs from Since up to, but not including, Until. Each is a date, in UTC unless it names a
// zone, or a length of time ago such as 7d.
type Period struct {
	Since string `json:"since,omitempty"`
	Until string `json:"until,omitempty"` // now, if empty
}

// DefaultReportSince is where a report's period starts, counted back from its end.
const DefaultReportSince = 7 * 24 * time.Hour

// ReportRequest asks about one model, or all.
type ReportRequest struct {
	Period
	Model   string `json:"model,omitempty"`
	Payload string `json:"payload,omitempty"` // only this path and what is below it
}

// Report says how much work there is, and where it waits. Each Basis says what its figures rest on.
type Report struct {
	Since      time.Time    `json:"since"`
	Until      time.Time    `json:"until"`
	Throughput Throughput   `json:"throughput"`
	Tasks      TaskLoad     `json:"open_tasks"`
	Models     []ModelTimes `json:"models"` // the one with the slowest bottleneck first
	Reviews    Reviews      `json:"reviews"`
}

// Throughput counts the instances that started in the period, and how many of them have completed.
type Throughput struct {
	Started   int        `json:"started"`
	Completed int        `json:"completed"`
	Every     string     `json:"every"`     // the length of an interval
	Intervals []Interval `json:"intervals"` // oldest first
	Estimated bool       `json:"estimated"` // always false
	Basis     string     `json:"basis"`
}

// Interval is part of a Throughput.
type Interval struct {
	From      time.Time `json:"from"`
	Started   int       `json:"started"`
	Completed int       `json:"completed"`
}

// TaskLoad is the tasks that are open now, whatever the period.
type TaskLoad struct {
	Open      int            `json:"open"`
	Ages      []AgeBand      `json:"by_age"`      // youngest first
	Assignees []AssigneeLoad `json:"by_assignee"` // busiest first
	Overdue   int            `json:"overdue"`
}

// AgeBand counts the open tasks of some age.
type AgeBand struct {
	Age  string `json:"age"`
	Open int    `json:"open"`
}

// AssigneeLoad is a user's or a group's open tasks.
type AssigneeLoad struct {
	Assignee string     `json:"assignee"`
	Open     int        `json:"open"`
	Oldest   *time.Time `json:"oldest"` // when it opened
}

// ModelTimes says how long a model's steps take.
type ModelTimes struct {
	Model   string     `json:"model"`
	Version int        `json:"version"` // whose steps are named: the latest
	Title   string     `json:"title"`
	Sampled int        `json:"sampled"` // how many instances were timed, which is all of them
	Basis   string     `json:"basis"`
	Steps   []StepTime `json:"steps"`
	Diagram []Step     `json:"diagram"`
}

// Bottleneck returns the step that is marked as such, or else the zero StepTime.
func (m ModelTimes) Bottleneck() StepTime {
	for _, step := range m.Steps {
		if step.Bottleneck {
			return step
		}
	}
	return StepTime{}
}

// StepTime sums up the visits to a step. One that has not ended counts with its time so far.
type StepTime struct {
	Step     string `json:"step"`
	Title    string `json:"title"`
	Visits   int    `json:"visits"`
	Waiting  int    `json:"waiting"` // the visits that have not ended
	MedianMS int64  `json:"median_ms"`
	P90MS    int64  `json:"p90_ms"`
	// Bottleneck marks the step in which most time is spent, apart from timers.
	Bottleneck bool `json:"bottleneck"`
}

// Median is MedianMS as a duration.
func (s StepTime) Median() time.Duration { return time.Duration(s.MedianMS) * time.Millisecond }

// P90 is P90MS as a duration.
func (s StepTime) P90() time.Duration { return time.Duration(s.P90MS) * time.Millisecond }

// TrailFormat is a file format of the audit trail.
type TrailFormat string

// The formats.
const (
	TrailCSV  TrailFormat = "csv"
	TrailJSON TrailFormat = "json" // an array of TrailEntry
)

// TrailRequest selects part of the audit trail. Empty fields select everything.
type TrailRequest struct {
	Period
	Payload string      `json:"payload,omitempty"` // this path and what is below it, or a URL
	Format  TrailFormat `json:"format,omitempty"`  // CSV, if empty
}

// ListTrailRequest pages through part of the audit trail, newest first.
type ListTrailRequest struct {
	Period
	Payload string `json:"payload,omitempty"`
	SearchRequest
}

// TrailEntry is a line of an instance's history, the publishing log, a document's history or the administrators' audit log.
type TrailEntry struct {
	Time     time.Time `json:"time"`
	Source   string    `json:"source"` // workflow, publishing, content or admin
	By       string    `json:"by"`
	Actor    string    `json:"actor"` // the administrator who acted as By
	Event    string    `json:"event"`
	Target   string    `json:"target"` // the payload, or what an administrator acted on
	Instance string    `json:"instance"`
	Model    string    `json:"model"`
	Step     string    `json:"step"`
	Route    string    `json:"route"`
	Revision string    `json:"revision"`
	Comment  string    `json:"comment"`
	Detail   string    `json:"detail"`
}

// SavedTrail names a file on the server.
type SavedTrail struct {
	File string `json:"file"`
	Rows int    `json:"rows"`
}
