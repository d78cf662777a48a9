package launcher

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// Explanation says whether a launcher would fire if its event happened at a path now, and what it
// did the last time that it matched there.
type Explanation struct {
	*Launcher
	Fires  bool
	Reason string
	Last   Outcome // zero if no change has matched, or none is remembered
}

// Outcome is how a launcher answered a change that it matched.
type Outcome struct {
	Time     time.Time
	By       string
	Instance uint64 // 0 if it started nothing
	Reason   string // why it started nothing, or why the instance could not start
}

// Explain tests every launcher against a clean path.
func (s Site) Explain(ctx context.Context, r storage.Reader, path string) (explanations []Explanation) {
	payload, _ := content.Split(path)
	last := lastLaunches(r, payload)
	for _, l := range All(r) {
		e := Explanation{Launcher: l, Reason: s.Idle(l), Last: last[l.ID]}
		key := storage.Fields(l.ID, payload)
		if held := skips.Get(r, key); held != nil && !held.Time.Before(e.Last.Time) {
			e.Last = Outcome{Time: held.Time, By: held.By, Reason: held.Reason}
		}
		if e.Reason == "" && l.Event == Scheduled {
			e.Fires, e.Reason = l.explainSchedule(ctx, r, payload)
		} else if e.Reason == "" {
			e.Fires, e.Reason = mustCompile(l).explain(path, repository.Node(r, payload))
		}
		if why := whyWait(r, l.ID, l.Model, payload); e.Fires && why != "" {
			e.Fires, e.Reason = false, "it matches, but "+why
		}
		explanations = append(explanations, e)
	}
	return explanations
}

func lastLaunches(r storage.Reader, payload string) map[string]Outcome {
	last := map[string]Outcome{}
	for _, i := range engine.OnDocument(r, payload) {
		if i.Launcher != "" && i.Parent == 0 && i.ID > last[i.Launcher].Instance {
			outcome := Outcome{Time: i.Started, By: i.Initiator.User, Instance: i.ID}
			if i.Version == 0 {
				outcome.Reason = i.Reason
			}
			last[i.Launcher] = outcome
		}
	}
	return last
}

// explain supposes that the rule's event happens to the node at path, in the document root.
func (r *rule) explain(path string, root *content.Node) (fires bool, reason string) {
	payload, inner := content.Split(path)
	if root.Find(inner) == nil {
		return false, "there is no node at " + path
	}
	var assumed []nodeChange
	for at, node := range root.Walk(payload) {
		if content.Within(at, path) || r.Event == Modified && content.Within(path, at) {
			assumed = append(assumed, nodeChange{event: r.Event, path: at, before: node, after: node})
		}
	}
	r.allowance.beginChange()
	v, err := r.match(assumed, nil)
	switch {
	case err != nil:
		return false, err.Error()
	case v.stage == otherType:
		return false, fmt.Sprintf("the node type is %s, and neither it nor a node inside is a %s", root.Find(inner).Type, r.NodeType)
	case v.stage == otherPath:
		return false, fmt.Sprintf("the glob %s does not match %s", r.Glob, v.at.path)
	case v.stage == failedCondition:
		return false, fmt.Sprintf("the condition %s fails: %s on %s", v.condition.written, v.condition.describe(v.at.node()), v.at.path)
	}
	reason = fmt.Sprintf("it starts %s when %s is %s", r.Model, v.at.path, r.Event)
	if len(r.Exclude) > 0 {
		reason += ", apart from " + strings.Join(r.Exclude, ", ")
	}
	return true, reason
}
