// Package launcher starts workflows when content changes or on a schedule, and explains why it did or did not.
//
// A Launcher is what is stored, and a rule is its compiled form, which matches without any I/O.
// Attach has the rules take part in each commit of the engine.
package launcher

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Launcher Run
//msgp:ignore Site
//msgp:newtime
//msgp:timezone utc

// Event is what happens to a node.
type Event string

// The events. A move is a removal and a creation.
const (
	Created  Event = "created"
	Modified Event = "modified" // the node, or anything below it in the same document
	Removed  Event = "removed"

	// Scheduled is no change: the launcher runs a query at set times.
	Scheduled Event = "scheduled"
)

// Launcher says which changes start a model. Its YAML form is the launcher file.
type Launcher struct {
	ID               string   `yaml:"id"`
	Description      string   `yaml:"description,omitempty"`
	Event            Event    `yaml:"event"`
	NodeType         string   `yaml:"node_type,omitempty"`
	Glob             string   `yaml:"glob,omitempty"`
	Model            string   `yaml:"model"`
	RunModes         []string `yaml:"run_modes,omitempty,flow"`
	Features         []string `yaml:"features,omitempty,flow"`
	DisabledFeatures []string `yaml:"disabled_features,omitempty,flow"`
	Conditions       []string `yaml:"conditions,omitempty"`
	Exclude          []string `yaml:"exclude,omitempty"`
	Enabled          bool     `yaml:"enabled"`
	DisabledReason   string   `yaml:"disabled_reason,omitempty"`

	Held    bool      `yaml:"-"` // Enabled, but switched off with all the others
	Saved   time.Time `yaml:"-"`
	SavedBy string    `yaml:"-"`

	// Of a scheduled launcher.
	Schedule string    `yaml:"schedule,omitempty"`
	Timezone string    `yaml:"timezone,omitempty"`
	Query    string    `yaml:"query,omitempty"`
	Next     time.Time `yaml:"-"` // the occurrence that has yet to run
	Last     Run       `yaml:"-"`
}

// Run is what a scheduled launcher did at one occurrence.
type Run struct {
	Time    time.Time
	Started int // instances
	Problem string
}

// On reports whether the launcher is enabled and not held.
func (l *Launcher) On() bool { return l.Enabled && !l.Held }

// Check says why a launcher cannot be saved.
func (l *Launcher) Check() error {
	var mistakes []string
	compile(l, func(_ string, err error) { mistakes = append(mistakes, err.Error()) })
	if len(mistakes) > 0 {
		return fault.Invalid.New("the launcher %.200q is not valid: %s", l.ID, strings.Join(mistakes, "; "))
	}
	return nil
}

// Warnings lists what is valid in a launcher, but probably not meant.
func (l *Launcher) Warnings() (warnings []string) {
	if l.Event == Scheduled {
		return nil
	}
	if strings.Contains(l.Glob, "/*") {
		warnings = append(warnings, "the glob is a regular expression, in which /* stands for any number of slashes; for any name, write /.*")
	}
	if glob, err := compileGlob(l.Glob); err == nil && !glob.mayStartWith('/') {
		warnings = append(warnings, "the glob can match no path, since it does not start with a slash")
	}
	for _, known := range []string{content.PageType, content.PageContentType, content.AssetType, content.AssetContentType, content.FileType, content.UnstructuredType} {
		if l.NodeType != known && strings.EqualFold(l.NodeType, known) {
			warnings = append(warnings, fmt.Sprintf("letter case matters in the node type %q; did you mean %q?", l.NodeType, known))
		}
	}
	return warnings
}

// Site is what a workspace's settings say about launchers.
type Site struct{ RunModes, Features []string }

// Idle says why a launcher reacts to no change at all, or "".
func (s Site) Idle(l *Launcher) string {
	switch {
	case !l.Enabled && l.DisabledReason != "":
		return "it is disabled: " + l.DisabledReason
	case !l.Enabled:
		return "it is disabled"
	case l.Held:
		return "it was disabled with all the others"
	case len(l.RunModes) > 0 && !slices.ContainsFunc(l.RunModes, func(mode string) bool { return slices.Contains(s.RunModes, mode) }):
		return fmt.Sprintf("it needs the run mode %s, and the workspace's run modes are %v", strings.Join(l.RunModes, " or "), s.RunModes)
	}
	for _, feature := range l.Features {
		if !slices.Contains(s.Features, feature) {
			return "it needs the feature " + feature + ", which is off"
		}
	}
	for _, feature := range l.DisabledFeatures {
		if slices.Contains(s.Features, feature) {
			return "it gives way to the feature " + feature + ", which is on"
		}
	}
	return ""
}
