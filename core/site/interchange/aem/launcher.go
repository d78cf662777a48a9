package aem

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/fault"
)

// Launcher is a converted launcher.
type Launcher struct {
	launcher.Launcher
	// OnlyDisables marks an overlay that says no more than that the launcher with its id is off.
	OnlyDisables bool
}

// eventTypes are JCR's bits: a node added or removed, and a property added, removed or changed.
// Launchers that were written by hand also use words.
var eventTypes = []struct {
	event launcher.Event
	bits  uint64
	word  string
}{{launcher.Created, 1, "added"}, {launcher.Modified, 4 | 8 | 16, "changed"}, {launcher.Removed, 2, "deleted"}}

func eventsOf(written string) (events []launcher.Event) {
	bits, _ := strconv.ParseUint(written, 10, 64) // a word has none
	word := strings.TrimPrefix(strings.ToLower(written), "node_")
	for _, t := range eventTypes {
		if bits < 32 && bits&t.bits != 0 || word == t.word || word == string(t.event) {
			events = append(events, t.event)
		}
	}
	return events
}

// convertLauncher returns one launcher for each event that the node listens to.
func convertLauncher(id string, from placed) ([]*Launcher, error) {
	events := eventsOf(property(from.Node, "eventType"))
	n := from.Node
	l := &Launcher{Launcher: launcher.Launcher{
		ID: id, Description: property(n, "description"),
		NodeType: property(n, "nodetype"), Glob: property(n, "glob"), Model: modelID(property(n, "workflow")),
		RunModes: list(n, "runModes"), Features: list(n, "features"), DisabledFeatures: list(n, "disabledFeatures"),
		Conditions: slices.Compact(slices.Concat(values(n, "condition"), values(n, "conditions"))),
		Exclude:    list(n, "excludeList"), Enabled: property(n, "enabled") == "" || flag(n, "enabled"),
	}}
	if len(events) > 0 {
		l.Event = events[0]
	}
	if !l.Enabled {
		l.DisabledReason = "the package disables it"
	}
	switch err := l.Check(); {
	case err == nil:
	case !l.Enabled:
		l.OnlyDisables = true
	case l.Event == "":
		return nil, fault.Invalid.New("%s: the eventType is 1, 2 or 16, not %.40q", from.path, property(n, "eventType"))
	default:
		return nil, fault.Invalid.New("%s: %v", from.path, err)
	}
	all := []*Launcher{l}
	for i := 1; i < len(events) && !l.OnlyDisables; i++ {
		further := *l
		further.ID, further.Event = id+"-"+string(events[i]), events[i]
		all = append(all, &further)
	}
	return all, nil
}
