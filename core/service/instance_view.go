package service

import (
	"cmp"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

func formatID(id uint64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatUint(id, 10)
}

func optionalTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

// presentInstance shows an instance as a list does.
func (in *view) presentInstance(instance *flow.Instance) api.Instance {
	shown := api.Instance{
		ID: formatID(instance.ID), Model: instance.Model, ModelTitle: instance.Model, Version: instance.Version,
		State: api.State(instance.State), Reason: instance.Reason, Payload: in.payloadPath(instance),
		Initiator: instance.Initiator.User, Parent: formatID(instance.Parent), Variables: in.variablesOf(instance),
		Started: instance.Started, Ended: optionalTime(instance.Ended), Waiting: []api.Waiting{},
	}
	version := in.versionOf(instance)
	if version != nil {
		shown.ModelTitle = version.Title
	}
	if instance.State == flow.Stale {
		shown.Remedy = in.staleRemedy(instance.Model)
	}
	if failed := instance.First(flow.ForRepair); failed != nil {
		shown.Failure = &api.Failure{Step: failed.Step, Message: failed.Error}
	}
	for _, token := range instance.Tokens {
		if waitKind(&token) != "" {
			shown.Waiting = append(shown.Waiting, in.presentToken(instance, version, &token))
		}
	}
	return shown
}

// offerInstance adds what the caller may do.
func (in *view) offerInstance(instance *flow.Instance) api.Instance {
	shown := in.presentInstance(instance)
	shown.Actions = api.Permits{api.ActionMigrate: permitOf(in.checkMigration(instance))}
	for action := range controls {
		shown.Actions[action] = permitOf(in.checkControl(action, instance))
	}
	return shown
}

// detailInstance adds the history.
func (in *view) detailInstance(instance *flow.Instance, withDiagram bool) api.Instance {
	shown, history, version := in.offerInstance(instance), in.historyOf(instance), in.versionOf(instance)
	shown.History = presentHistory(version, history)
	if withDiagram && version != nil {
		shown.Diagram = diagramOf(version.Model, instance, history)
	}
	return shown
}

// caused shows an instance to the caller who has just acted on it. That act has succeeded, even if
// the instance is gone by now.
func (in *view) caused(id uint64) api.Instance {
	instance := engine.Get(in.r, id)
	if instance == nil {
		return api.Instance{ID: formatID(id), State: api.Purged, Waiting: []api.Waiting{}}
	}
	shown := in.detailInstance(instance, false)
	shown.Notice, shown.Undelivered = cmp.Or(in.notice(instance), in.deferred(instance)), in.undeliveredBy(instance)
	if shown.Notice == "" && len(shown.Undelivered) > 0 {
		shown.Notice = "the change could not be delivered yet"
	}
	return shown
}

// deferred says that this request has cleared its payload, which waits for its onTime.
func (in *view) deferred(instance *flow.Instance) string {
	document, _ := content.Split(instance.Payload)
	deferral := gate.Deferrals.Get(in.r, document)
	if deferral != nil && deferral.Grounds.Origin.Request == in.engine.RequestOf(in.r, instance).ID() {
		if deferral.Manifest.Entries[0].ExpiresFirst(in.now) {
			return document + " will not go live, as its offTime comes before its onTime"
		}
		return document + " goes live at its onTime, " + deferral.Schedule.Due.Format(time.RFC3339) + ", if `wftui serve` or a console runs then"
	}
	return ""
}

const (
	needsScheduler = " only while `wftui serve` or the console runs, and neither does"
	noAbleServer   = "no running server has the step's plugin; it goes on when one does"
)

// notice says what of an instance will not go on by itself.
func (in *view) notice(instance *flow.Instance) string {
	for _, token := range instance.Tokens {
		if pause := in.engine.PauseOf(in.r, instance, &token); pause != nil {
			return pauseMessage(pause)
		} else if storage.Process(token.Holder) == engine.Nobody {
			return noAbleServer
		}
	}
	switch {
	case in.isScheduled() || instance.State != flow.Running:
		return ""
	case instance.First(flow.ForCall) != nil:
		return "its remaining steps run" + needsScheduler
	case !instance.Due().IsZero():
		return "its timer or timeout fires" + needsScheduler
	}
	for _, token := range instance.Tokens {
		if token.Child == 0 {
			continue
		}
		if child := engine.Get(in.r, token.Child); child != nil && in.notice(child) != "" {
			return in.notice(child)
		}
	}
	return ""
}

func permitOf(refusal error) api.Permit {
	if refusal != nil {
		return api.Permit{Reason: refusal.Error()}
	}
	return api.Permit{Allowed: true}
}

var waitKinds = map[flow.Wait]api.WaitKind{
	flow.ForCall: api.WaitProcess, flow.ForRetry: api.WaitRetry, flow.ForTask: api.WaitTask, flow.ForTimer: api.WaitTimer,
	flow.ForCallback: api.WaitExternal, flow.ForChild: api.WaitChild, flow.ForRepair: api.WaitFailed,
}

// waitKind is "" for a token that only waits for others.
func waitKind(token *flow.Token) api.WaitKind {
	switch {
	case token.Wait == flow.ForCall && token.JobStarted:
		return api.WaitExternal
	case token.Wait == flow.ForCall && token.Failures > 0:
		return api.WaitRetry
	default:
		return waitKinds[token.Wait]
	}
}

func (in *view) presentToken(instance *flow.Instance, version *catalog.Version, token *flow.Token) api.Waiting {
	waiting := api.Waiting{
		Step: token.Step, Title: token.Step, Kind: waitKind(token), Since: token.Since,
		Due: optionalTime(token.Alarm()), Child: formatID(token.Child), Message: token.Error,
	}
	if version != nil {
		waiting.Title, waiting.Stage = version.Step(token.Step).Title, version.Step(token.Step).Stage
	}
	if token.Task != nil {
		waiting.Task, waiting.Holder = engine.VisitID(instance.ID, token.ID), in.holderOf(instance, token)
	}
	if token.Child != 0 {
		lineage := engine.Lineage(in.r, token.Child)
		waiting.Task, waiting.Holder = in.firstTaskAmong(lineage)
		if instance.State == flow.Running { // or else its children only follow its own state
			waiting.Holdup = in.holdupAmong(lineage)
		}
	}
	if in.user.Admin && instance.CallbackToken(token.Secret) != nil {
		waiting.Token = engine.CallbackToken(instance, token)
	}
	if token.Wait == flow.ForCall {
		progress := in.engine.Progress(instance.ID, token.ID)
		waiting.Progress, waiting.Message = progress.Done, cmp.Or(progress.Message, waiting.Message)
	}
	if pause := in.engine.PauseOf(in.r, instance, token); pause != nil {
		waiting.Message = pauseMessage(pause)
	}
	return waiting
}

// holderOf is whoever has a claim on a task that still counts, or else its assignee.
func (in *view) holderOf(instance *flow.Instance, token *flow.Token) string {
	return cmp.Or(in.claimant(engine.Task{Instance: instance, Token: token}), token.Task.Assignee)
}

// firstTaskAmong returns an open task of a child or of its own children, and who holds it.
func (in *view) firstTaskAmong(lineage []*flow.Instance) (id, holder string) {
	for _, instance := range lineage {
		for token := range engine.OpenTasks(instance) {
			return engine.VisitID(instance.ID, token.ID), in.holderOf(instance, token)
		}
	}
	return "", ""
}

// holdupAmong returns the nearest of a child and its own children that needs an administrator.
func (in *view) holdupAmong(lineage []*flow.Instance) *api.Holdup {
	for _, child := range lineage {
		holdup := api.Holdup{Instance: formatID(child.ID), State: api.State(child.State), Reason: child.Reason}
		if failed := child.First(flow.ForRepair); failed != nil && child.State == flow.Running {
			holdup.Reason = failed.Step + ": " + failed.Error
		} else if child.State != flow.Suspended && child.State != flow.Stale {
			continue
		}
		if !in.seesInstance(child) {
			holdup.Reason = ""
		}
		return &holdup
	}
	return nil
}

// presentHistory titles a step by its id if the version lacks it, as after a migration or a restart.
func presentHistory(version *catalog.Version, history []flow.Entry) []api.Event {
	events := make([]api.Event, len(history))
	for i, entry := range history {
		events[i] = api.Event{
			Time: entry.Time, Step: entry.Step, Title: entry.Step, Event: entry.Kind.String(), By: entry.By.User, Actor: entry.By.Actor,
			Route: entry.Route, Revision: entry.Revision, Comment: entry.Comment, Detail: entry.Detail,
			Due: optionalTime(entry.Due), Late: entry.Late(),
		}
		if entry.Detail == "" && entry.To != "" {
			events[i].Detail = "to " + entry.To
		} else if entry.Detail == "" && entry.Late() {
			events[i].Detail = text.Age(entry.Time.Sub(entry.Due)) + " late"
		}
		if version != nil && version.Step(entry.Step) != nil {
			events[i].Title = version.Step(entry.Step).Title
		}
	}
	return events
}
