package api

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/text"
)

// TryUpgrade runs a plugin that is uploaded beside the installed version, and installs nothing.
var TryUpgrade = declare[TryUpgradeRequest, UpgradeTrial]("plugin.try-upgrade", Installers, Uploads|Waits)

// TryUpgradeRequest goes with the same upload as an InstallPluginRequest.
type TryUpgradeRequest struct {
	File  string `json:"file"`            // for messages
	Query *Query `json:"query,omitempty"` // selects the payloads to run both versions on
	Limit int    `json:"limit,omitempty"` // of payloads; DefaultTrialPayloads if 0
}

// Bounds of an UpgradeTrial.
const (
	DefaultTrialPayloads = 1000
	MaxTrialPayloads     = 100_000
	MaxTrialDifferences  = 1000 // that are listed; all are counted
)

// UpgradeTrial is what installing would do to the models, and where the two versions differ.
type UpgradeTrial struct {
	Name      string       `json:"name"`
	Version   string       `json:"version"`
	Installed string       `json:"installed,omitempty"` // the version that runs now
	Breaks    []BrokenCall `json:"breaks"`              // for which it would be refused
	Warnings  []string     `json:"warnings"`

	Payloads    int                 `json:"payloads"`       // that were tried
	More        bool                `json:"more,omitempty"` // the query selects more than the limit
	Calls       int                 `json:"calls"`          // of each version
	Failed      int                 `json:"failed"`         // calls of the new version
	Differing   int                 `json:"differing"`      // payloads
	Differences []VersionDifference `json:"differences"`
}

// Verdict says in a sentence what installing would do.
func (t UpgradeTrial) Verdict() string {
	verdict := t.Name + " " + t.Version + " would be new"
	if t.Installed != "" {
		verdict = t.Name + " " + t.Version + " would replace " + t.Installed
	}
	if len(t.Breaks) == 0 {
		verdict += ", and breaks no model"
	}
	return verdict + "."
}

// Comparison says in a sentence how the versions differ on a query's results.
func (t UpgradeTrial) Comparison() string {
	payloads, failed := text.Count(t.Payloads, "payload"), ""
	if t.More {
		payloads = "the first " + payloads
	}
	if t.Failed > 0 {
		failed = fmt.Sprintf("; the new one failed in %d", t.Failed)
	}
	return fmt.Sprintf("The versions differ on %d of %s, in %s of each%s.", t.Differing, payloads, text.Count(t.Calls, "call"), failed)
}

// BrokenCall is a place in a model that a version of a plugin cannot serve.
type BrokenCall struct {
	Model   string `json:"model"`
	Version int    `json:"version"`
	Line    int    `json:"line"`
	Running int    `json:"running"` // instances of that version
	Problem string `json:"problem"`
}

func (p BrokenCall) String() string {
	running := ""
	if p.Running > 0 {
		running = fmt.Sprintf(" (%d running)", p.Running)
	}
	return fmt.Sprintf("%s version %d%s, line %d: %s", p.Model, p.Version, running, p.Line, p.Problem)
}

// VersionDifference is one thing that two versions of a part do differently. "" means that a version does nothing about it.
type VersionDifference struct {
	Payload string `json:"payload"`
	Part    string `json:"part"`
	Args    string `json:"args,omitempty"` // as a model writes them
	What    string `json:"what"`           // a property's path, "variable NAME", "assignee", "failure" and so on
	Old     string `json:"old"`
	New     string `json:"new"`
}

// Subject is What, with a path that starts at the payload.
func (d VersionDifference) Subject() string { return strings.TrimPrefix(d.What, d.Payload+"/") }

// Change shows Old and New.
func (d VersionDifference) Change() string {
	return cmp.Or(d.Old, "(nothing)") + " → " + cmp.Or(d.New, "(nothing)")
}
