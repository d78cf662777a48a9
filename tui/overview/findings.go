package overview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

// gravity orders findings, the worst first.
type gravity int

const (
	broken gravity = iota
	doubtful
	well
)

// lowDiskBytes is where the disk deserves a look, well before changes are refused.
const lowDiskBytes = 2 << 30

// finding is one row of the list of health.
type finding struct {
	area    string
	key     string // tells it from the area's others; "" for its first, so that the cursor stays with the area
	gravity gravity
	text    string
	remedy  string
	place   ui.Place // that deals with it, if any
}

func (f finding) label() draw.Line {
	switch f.gravity {
	case broken:
		return draw.Bad("✗ " + f.area)
	case doubtful:
		return draw.Warn("! " + f.area)
	default:
		return draw.Join(draw.Good("✓ "), draw.Plain(f.area))
	}
}

func (f finding) line() draw.Line {
	if f.gravity == well {
		return draw.Faint(f.text)
	}
	return draw.Plain(f.text)
}

// vitals is all that the findings follow from.
type vitals struct {
	status   api.Status
	failures []api.CauseGroup
	plugins  []api.Plugin
	overdue  api.Page[api.Task]
}

func (v vitals) findings() []finding {
	reminders := ui.Place{Screen: "Reminders"}
	all := slices.Concat(
		area("Store", "It answers, and takes "+text.Bytes(v.status.Store.OnDisk), v.store()),
		area("Disk", text.Bytes(v.status.Store.Free)+" free", v.disk()),
		area("Failures", "No instance has failed or is stale", v.failed()),
		area("Overdue", "None of "+text.Count(v.status.OpenTasks, "open task"), v.late()),
		area("Targets", "All that was published has been delivered", v.backlog(isDelivery, "Deliveries are tried again by themselves, once the target takes them.", ui.Place{})),
		area("Mail", "Nothing waits or has failed", v.backlog(isMail, "The log on the Reminders screen retries or discards an email.", reminders)),
		area("Plugins", "None is failing", v.failingPlugins()),
		area("Work", "Steps, timers and schedules keep up", v.work()))
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Compare(a.gravity, b.gravity) })
	return all
}

// area names some problems, or without any, says that all is well.
func area(name, allWell string, problems []finding) []finding {
	if len(problems) == 0 {
		return []finding{{area: name, gravity: well, text: allWell}}
	}
	for i := range problems {
		problems[i].area = name
	}
	problems[0].key = ""
	return problems
}

func (v vitals) store() (found []finding) {
	if v.status.Stalled != "" {
		found = append(found, finding{key: "stalled", text: ui.Sentence(v.status.Stalled), remedy: "The server's log says what the store waits for."})
	}
	if purge := v.status.Store.LastPurge; purge != nil && purge.Problem != "" {
		found = append(found, finding{key: "purge", gravity: doubtful, text: "The last purge failed: " + purge.Problem})
	}
	for _, server := range v.status.Servers {
		if !server.Running {
			found = append(found, finding{key: server.Name, gravity: doubtful, text: "The server " + server.Name + " is away"})
		}
	}
	return found
}

func (v vitals) disk() []finding {
	const remedy = "Free some space, or purge ended instances with P on the Instances screen."
	switch store := v.status.Store; {
	case store.Problem != "":
		return []finding{{text: ui.Sentence(store.Problem), remedy: remedy, place: ui.Place{Screen: ui.Instances}}}
	case store.Free < lowDiskBytes:
		return []finding{{gravity: doubtful, text: "Only " + text.Bytes(store.Free) + " free", remedy: remedy, place: ui.Place{Screen: ui.Instances}}}
	default:
		return nil
	}
}

func (v vitals) failed() (found []finding) {
	for _, group := range v.failures {
		what := fmt.Sprintf("%s · %s: %s", group.Model, cmp.Or(group.Step, "stale"), group.Cause)
		found = append(found, finding{
			key: what, text: text.Number(group.Count) + " × " + what, place: ui.Place{Screen: ui.Instances},
			remedy: "On the Instances screen, c picks this group. Then " + group.Remedy + ".",
		})
	}
	return found
}

func (v vitals) late() []finding {
	if len(v.overdue.Items) == 0 {
		return nil
	}
	first := v.overdue.Items[0]
	return []finding{{
		gravity: doubtful, place: ui.Place{Screen: ui.Inbox, ID: first.ID}, remedy: "`wftui inbox --all --overdue` lists them.",
		text: fmt.Sprintf("%s; longest: %s for %s, with %s", text.Count(v.overdue.Total, "task"), first.Title, cmp.Or(first.PayloadTitle, first.Payload), first.Assignee),
	}}
}

func (v vitals) failingPlugins() (found []finding) {
	for _, plugin := range v.plugins {
		if plugin.Health == api.HealthFailing {
			found = append(found, finding{
				key: plugin.Name, text: plugin.Name + " is failing: " + plugin.Problem,
				remedy: "The Plugins screen has its log, and rolls it back.", place: ui.Place{Screen: "Plugins"},
			})
		}
	}
	return found
}

func (v vitals) work() []finding {
	found := v.backlog(func(kind string) bool { return !isDelivery(kind) && !isMail(kind) }, "", ui.Place{})
	if !v.status.Scheduling {
		found = slices.Insert(found, 0, finding{gravity: doubtful, text: "Timers and schedules stand still", remedy: "They go on once `wftui serve` runs."})
	}
	return found
}

func isDelivery(kind string) bool { return strings.HasPrefix(kind, "deliveries") }

func isMail(kind string) bool { return strings.HasSuffix(kind, "emails") }

// backlog counts work that is only late as doubtful, and work whose last try failed as broken.
func (v vitals) backlog(wanted func(kind string) bool, remedy string, place ui.Place) (found []finding) {
	for _, late := range v.status.Backlog {
		if !wanted(late.Kind) {
			continue
		}
		f := finding{key: late.Kind, gravity: doubtful, text: ui.Sentence(late.Kind) + ": " + text.Number(late.Overdue), remedy: remedy, place: place}
		if late.Problem != "" {
			f.gravity, f.text = broken, f.text+" · "+late.Problem
		}
		found = append(found, f)
	}
	return found
}
