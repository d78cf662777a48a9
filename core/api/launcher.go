package api

import (
	"cmp"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

// Operations on launchers.
var (
	SaveLauncher     = declare[LauncherSource, Launcher]("launcher.save", Admins, Writes)
	ListLaunchers    = declare[None, []Launcher]("launcher.list", Admins, Reads)
	ShowLauncher     = declare[LauncherRequest, Launcher]("launcher.show", Admins, Reads)
	ExportLauncher   = declare[LauncherRequest, LauncherSource]("launcher.export", Admins, Reads)
	DeleteLauncher   = declare[LauncherRequest, Launcher]("launcher.delete", Admins, Writes)
	SwitchLaunchers  = declare[SwitchLaunchersRequest, []Launcher]("launcher.switch", Admins, Writes)
	ExplainLaunchers = declare[ExplainLaunchersRequest, []LauncherVerdict]("launcher.explain", Admins, Reads)
)

// TopicLaunchers is the launchers' settings.
const TopicLaunchers Topic = "launchers"

// Launcher starts a model when content changes, or on a schedule.
type Launcher struct {
	ID               string    `json:"id"`
	Description      string    `json:"description,omitempty"`
	Event            string    `json:"event"`
	NodeType         string    `json:"node_type"`
	Glob             string    `json:"glob"`
	Model            string    `json:"model"`
	RunModes         []string  `json:"run_modes"`
	Features         []string  `json:"features"`
	DisabledFeatures []string  `json:"disabled_features"`
	Conditions       []string  `json:"conditions"`
	Exclude          []string  `json:"exclude"`
	Enabled          bool      `json:"enabled"`
	Held             bool      `json:"held,omitempty"` // disabled with all the others, and enabled with them again
	Idle             string    `json:"idle,omitempty"` // why it reacts to no change at all
	Warnings         []string  `json:"warnings"`       // why it would not work as meant
	Saved            time.Time `json:"saved"`
	SavedBy          string    `json:"saved_by"`

	// Of a launcher whose Event is "scheduled".
	Schedule string       `json:"schedule,omitempty"`
	Timezone string       `json:"timezone,omitempty"`
	Query    string       `json:"query,omitempty"`
	NextRun  *time.Time   `json:"next_run,omitempty"`
	LastRun  *LauncherRun `json:"last_run,omitempty"`
}

// LauncherRun is what a scheduled launcher did at one occurrence.
type LauncherRun struct {
	Time    time.Time `json:"time"`
	Started int       `json:"started"` // instances
	Problem string    `json:"problem,omitempty"`
}

// Summary is the run's problem, or else how many instances it started.
func (r LauncherRun) Summary() string {
	return cmp.Or(r.Problem, "started "+text.Count(r.Started, "instance"))
}

// Selection is the launcher's glob, or its query on one line.
func (l Launcher) Selection() string {
	return cmp.Or(l.Glob, strings.Join(strings.Fields(l.Query), " "))
}

// Timetable is a scheduled launcher's schedule with its zone, or "".
func (l Launcher) Timetable() string {
	if l.Schedule == "" {
		return ""
	}
	return l.Schedule + " in " + cmp.Or(l.Timezone, "UTC")
}

// State is one word for whether the launcher reacts to changes.
func (l Launcher) State() string {
	switch {
	case l.Held:
		return "held"
	case !l.Enabled:
		return "disabled"
	case l.Idle != "":
		return "idle"
	default:
		return "enabled"
	}
}

// LauncherSource is a launcher file. Source is its text, in UTF-8.
type LauncherSource struct {
	Name   string `json:"name,omitempty"` // of the file, for messages
	Source string `json:"source"`
	SaveGuard
}

// LauncherRequest names a launcher.
type LauncherRequest struct {
	ID string `json:"id"`
}

// SwitchLaunchersRequest enables or disables the launchers named. With All it disables those that are
// enabled, or enables exactly those again. The response has the launchers that it reached.
type SwitchLaunchersRequest struct {
	IDs     []string `json:"ids,omitempty"`
	All     bool     `json:"all,omitempty"`
	Enabled bool     `json:"enabled"`
	Reason  string   `json:"reason,omitempty"` // for disabling those named
}

// ExplainLaunchersRequest names a node by path or id. It may be one that was removed.
type ExplainLaunchersRequest struct {
	Path string `json:"path"`
}

// LauncherVerdict says whether a launcher would fire if its event happened at a path now.
type LauncherVerdict struct {
	ID      string           `json:"id"`
	Enabled bool             `json:"enabled"`
	Event   string           `json:"event"`
	Model   string           `json:"model"`
	Fires   bool             `json:"fires"`
	Reason  string           `json:"reason"`
	Last    *LauncherOutcome `json:"last"` // the latest change there that it matched, if remembered
}

// LauncherOutcome is what a launcher did about a change.
type LauncherOutcome struct {
	Time     time.Time `json:"time"`
	By       string    `json:"by"`
	Instance string    `json:"instance,omitempty"` // absent if it held back
	Summary  string    `json:"summary"`
}
