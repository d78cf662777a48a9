package api

import (
	"time"

	"github.com/wftui/wftui/core/data"
)

// Operations on plugins, and on the steps, choosers and rules that they and wftui itself serve.
var (
	InstallPlugin  = declare[InstallPluginRequest, Plugin]("plugin.install", Installers, Writes|Uploads)
	RollbackPlugin = declare[PluginRequest, Plugin]("plugin.rollback", Installers, Writes)
	RemovePlugin   = declare[RemovePluginRequest, PluginRemoval]("plugin.remove", Admins, Writes)
	ListPlugins    = declare[ListPluginsRequest, []Plugin]("plugin.list", Admins, Reads)
	ShowPlugin     = declare[PluginRequest, Plugin]("plugin.show", Admins, Reads)
	PausePart      = declare[PartRequest, Pause]("plugin.pause", Admins, Writes)
	ReleasePart    = declare[PartRequest, Pause]("plugin.release", Admins, Writes|Waits)
	TryPart        = declare[TryRequest, Trial]("plugin.try", Admins, Reads|Waits)
)

// TopicPlugins covers what is installed or paused, and which servers are there. Counts and logs move without notice.
const TopicPlugins Topic = "plugins"

// BuiltIn is the name under which wftui's own parts are shown. No plugin can have it.
const BuiltIn = "(built-in)"

// Health says how a plugin's process is doing.
type Health string

// The states of health.
const (
	HealthIdle    Health = "idle" // it starts with the next call
	HealthRunning Health = "running"
	HealthFailing Health = "failing"
)

// Plugin is an installed plugin. Its counts and log are this workspace's, since the version was installed.
type Plugin struct {
	Name        string    `json:"name"`
	Version     string    `json:"version"`
	Steps       []string  `json:"steps"`
	Choosers    []string  `json:"choosers"`
	Rules       []string  `json:"rules"`
	Parts       []Part    `json:"parts"`
	Checksum    string    `json:"sha256,omitempty"`
	Installed   time.Time `json:"installed,omitzero"`
	Bundled     bool      `json:"bundled"`                // part of wftui, so it cannot be removed
	Earlier     []string  `json:"earlier"`                // the versions that a rollback returns to, the next one first
	Script      bool      `json:"script,omitempty"`       // a folder or a zip, not a binary
	MemoryLimit int64     `json:"memory_limit,omitempty"` // in bytes
	Warnings    []string  `json:"warnings,omitempty"`     // of an install or a rollback

	Health   Health      `json:"health"`
	Problem  string      `json:"problem,omitempty"`
	RetryAt  time.Time   `json:"retry_at,omitzero"` // while restarts back off
	Restarts int         `json:"restarts"`
	Log      []PluginLog `json:"log,omitempty"` // not in lists
}

// Part is a step, a chooser or a rule. The calls of built-in parts are not counted.
type Part struct {
	Kind        string    `json:"kind"`
	Name        string    `json:"name"`
	Label       string    `json:"label"`
	Args        []PartArg `json:"args"`
	Timeout     string    `json:"timeout,omitempty"`
	Concurrency int       `json:"concurrency,omitempty"`
	Outside     bool      `json:"outside,omitempty"` // it acts on other systems
	Paused      *Pause    `json:"paused,omitempty"`

	Active   int64         `json:"active"`
	Calls    int64         `json:"calls"`
	Failures int64         `json:"failures"`
	Mean     time.Duration `json:"mean_ns"`
	Slowest  time.Duration `json:"slowest_ns"`
}

// WholeArgs is the name of the one PartArg of a part that takes one string, or any names.
const WholeArgs = "(args)"

// PartArg describes an argument.
type PartArg struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Help     string `json:"help,omitempty"`
	Default  string `json:"default,omitempty"`
	Required bool   `json:"required,omitempty"`
}

// PluginLog is a line that a plugin printed or logged, or one about its process.
type PluginLog struct {
	Time time.Time `json:"time"`
	Text string    `json:"text"`
}

// InstallPluginRequest goes with the upload of a binary, or of the zip of a script plugin.
type InstallPluginRequest struct {
	File  string `json:"file"`            // for messages
	Force bool   `json:"force,omitempty"` // even if it breaks a model
	Here  bool   `json:"here,omitempty"`  // on this server of a cluster alone
}

// PluginRequest names a plugin.
type PluginRequest struct {
	Name  string `json:"name"`
	Force bool   `json:"force,omitempty"` // rolls back even if that breaks a model
}

// ListPluginsRequest lists the installed plugins.
type ListPluginsRequest struct {
	All bool `json:"all,omitempty"` // also the bundled ones, and BuiltIn
}

// RemovePluginRequest removes a plugin with all its versions.
type RemovePluginRequest struct {
	Name   string `json:"name"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// PluginRemoval says what went, and which models name one of its parts.
type PluginRemoval struct {
	Name    string   `json:"name"`
	Version string   `json:"version"`
	Models  []string `json:"models"`
}

// PartRequest names a step, a chooser or a rule.
type PartRequest struct {
	Name   string `json:"name"`
	NoWait bool   `json:"no_wait,omitempty"`
}

// Pause holds back every call of one name.
type Pause struct {
	Name    string    `json:"name"`
	By      string    `json:"by"`
	Since   time.Time `json:"since"`
	Waiting int       `json:"waiting"`          // instances held back, or now released
	Notice  string    `json:"notice,omitempty"` // what is left for a running wftui
}

// TryRequest runs one part on real content, and keeps nothing.
type TryRequest struct {
	Name      string     `json:"name"`
	Kind      string     `json:"kind,omitempty"` // needed only if two kinds share the name
	Payload   string     `json:"payload"`
	Args      data.Value `json:"args,omitempty"`
	Variables data.Map   `json:"variables,omitempty"`
	Outside   bool       `json:"outside,omitempty"` // allows a step that acts on other systems
}

// Trial is what a part would have done.
type Trial struct {
	Kind        string        `json:"kind"`
	Name        string        `json:"name"`
	Payload     string        `json:"payload"`
	Failure     string        `json:"failure,omitempty"`
	Permanent   bool          `json:"permanent,omitempty"` // the failure would not be retried
	Differences []Difference  `json:"differences"`         // with absolute paths
	Effects     []string      `json:"effects"`             // all else, such as "publish /content/a"
	Variables   data.Map      `json:"variables"`           // those that it set
	Assignee    string        `json:"assignee,omitempty"`
	Holds       *bool         `json:"holds,omitempty"`
	Comment     string        `json:"comment,omitempty"`
	Log         []string      `json:"log"`
	Took        time.Duration `json:"took_ns"`
}
