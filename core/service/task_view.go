package service

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/thread"
)

// presentTask shows a task's payload only to someone whom the task opens it to.
func (in *view) presentTask(task *engine.Review) api.Task {
	instance, state, version := task.Instance, task.Task.Task, in.versionOf(task.Instance)
	step := version.Step(task.Step)
	shown := api.Task{
		ID: engine.VisitID(instance.ID, task.ID), Instance: formatID(instance.ID), Model: instance.Model, ModelTitle: version.Title,
		Step: step.ID, Title: step.Title, Payload: in.payloadPath(instance), Initiator: instance.Initiator.User,
		Assignee: state.Assignee, ClaimedBy: in.claimant(task.Task), Routes: step.Task.RouteNames(),
		Revision: task.Revision, Changed: step.Task.Approval && !task.Covers(state.Opened.Revision),
		Created: task.Since, Due: optionalTime(task.DueOrDeadline()), Overdue: state.Overdue(in.now),
		Priority: instance.Priority(), Variables: in.variablesOf(instance),
		Approvals: step.Task.Approvals, ApprovedBy: task.Voters(), Actions: api.Permits{},
	}
	if root := in.payloadRoot(task.Task); root != nil {
		shown.PayloadTitle = root.Title()
		shown.Priority = cmp.Or(shown.Priority, root.Body().Props["priority"].Text())
		in.followTask(task.Task)
		if document, _ := content.Split(instance.Payload); in.PreviewLink != nil && root.Type == content.PageType {
			shown.PreviewURL = in.PreviewLink(document, task.Revision)
		}
	}
	discussion := thread.DiscussionOf(in.r, task.Request.ID())
	shown.Unread, shown.OpenThreads = discussion.IsUnread(in.user.Name, shown.ID, task.Revision), discussion.Open
	shown.Round, shown.Resubmits = in.roundOf(task)
	if in.known.measuresTasks {
		shown.Size = in.sizeOf(task)
	}
	if in.opensPayload(task.Task) { // they may quote it
		shown.Instructions = flow.InstructionsOf(step, state)
	}
	if name := model.ReleaseOf(instance.Payload); name != "" {
		shown.PayloadTitle = "Release " + name
	}
	shown.ApproveRoute, shown.RejectRoute = shortcuts(step.Task.Routes)
	shown.Form = presentForm(step.Task.Form)
	if in.overseesWork(instance.Location()) {
		shown.Unattended = in.unattended(task)
	}
	for _, action := range taskActions {
		shown.Actions[action] = permitOf(in.checkTaskAction(action, task))
	}
	return shown
}

// payloadRoot returns the document of a task's payload, or nil if it has none that the caller may see.
func (in *view) payloadRoot(task engine.Task) *content.Node {
	if !task.Instance.HasContent() || !in.opensPayload(task) {
		return nil
	}
	document, _ := content.Split(task.Instance.Payload)
	return repository.Node(in.r, document)
}

func presentForm(form []model.Field) (fields []api.Field) {
	for _, field := range form {
		fields = append(fields, api.Field{
			Name: field.Name, Type: api.FieldType(field.Type), Label: field.Label, Required: field.Required, Options: field.Options,
		})
	}
	return fields
}

// shortcuts picks the routes that one key may stand for.
func shortcuts(routes []*model.Branch) (approve, reject string) {
	agreeing := slices.DeleteFunc(slices.Clone(routes), func(b *model.Branch) bool { return b.Refuses })
	for _, route := range routes {
		switch {
		case route.Refuses:
			reject = cmp.Or(reject, route.Route)
		case len(agreeing) == 1 || strings.EqualFold(route.Route, "approve"):
			approve = route.Route
		}
	}
	return approve, reject
}

// showTask also notes what the caller has been shown, if that is not what the task opened with.
func (c *call) showTask(request api.TaskRequest) (api.TaskDetail, error) {
	if err := c.refreshReleasesOf(request.ID); err != nil { // the stored manifest is shown, and is what a decision names
		c.Logger.Warn("a release could not be drawn up again", "task", request.ID, "error", err)
	}
	var unread *engine.Review
	var rules ruleChecks
	shownAt := c.Clock.Now()
	detail, err := read(c, func(in *view) (api.TaskDetail, error) {
		task, err := in.findShown(request.ID)
		if err != nil {
			return api.TaskDetail{}, err
		}
		if in.opensPayload(task.Task) {
			rules = in.ruleChecksOf(task)
			if in.holds(task.Task) && task.IsNewTo(c.user.Name) {
				unread = task
			}
		}
		in.known.measuresTasks = true
		detail, err := in.detailTask(task)
		detail.Review = in.presentReview(task, request.Passages)
		return detail, err
	})
	if err != nil {
		return detail, err
	}
	c.runRules(&rules, false)
	detail.Checks = append(detail.Checks, rules.results...)
	if unread == nil {
		return detail, nil
	}
	err = c.engine.Do(c.ctx, c.work, func(change *engine.Change) error {
		change.NoteReading(unread, c.user.Name, shownAt)
		return nil
	})
	if err != nil { // say on a full disk. Reading goes on, and a decision can still name the revision
		c.Logger.Warn("what a task has shown could not be noted", "task", request.ID, "error", err)
	}
	return detail, nil
}

func (in *view) detailTask(task *engine.Review) (api.TaskDetail, error) {
	version, history := in.versionOf(task.Instance), in.historyOf(task.Instance)
	detail := api.TaskDetail{
		Task: in.presentTask(task), History: presentHistory(version, history), Manifest: []api.ManifestEntry{},
		Diagram: diagramOf(version.Model, task.Instance, history), Values: data.Map{}, Draft: in.draftOf(task.Task),
		Withheld: !in.opensPayload(task.Task),
	}
	if task.Manifest != nil && !detail.Withheld {
		in.showManifest(&detail, task)
		detail.Edits = in.editsSince(task, cmp.Or(task.Instance.Voided, task.Task.Task.Opened.Revision))
	}
	if in.payloadRoot(task.Task) != nil {
		payload, err := repository.LoadPayload(in.r, task.Instance.Payload)
		if err != nil {
			return detail, err
		}
		detail.Preview = new(in.preview(payload, assetsOf(task.Manifest)))
	}
	for _, field := range version.Step(task.Step).Task.Form {
		value := task.Instance.Variables[field.Name]
		if field.ToPayload && detail.Preview != nil {
			value = detail.Preview.Properties[field.Name]
		}
		if !value.IsNull() && in.holds(task.Task) {
			detail.Values[field.Name] = value
		}
	}
	return detail, nil
}

// presentReview has all but the results of the plugins' rules.
func (in *view) presentReview(task *engine.Review, withPassages bool) api.Review {
	text := in.textOf(task)
	review := api.Review{SinceReview: []api.Difference{}, Checks: []api.Check{}, Threads: in.threadsOf(task, text)}
	in.showSendingBack(&review, task)
	if task.Manifest == nil || !in.opensPayload(task.Task) {
		return review
	}
	review.Checks = in.builtinChecks(task)
	id := engine.VisitID(task.Instance.ID, task.ID)
	if withPassages {
		review.Passages, review.Unshown = layout{taskText: text, task: id, baseline: in.liveRevision, plainIfNew: true}.lay()
	}
	if last, decided := in.lastReview(task); last != nil {
		document, _ := content.Split(task.Instance.Payload)
		review.Reviewed, review.SinceReview = last.present(), presentDifferences(gate.Differences(in.r, decided, task.Manifest, document))
		if withPassages {
			review.PassagesSinceReview, _ = layout{taskText: text, task: id, baseline: revisionsIn(decided)}.lay()
		}
	}
	return review
}
