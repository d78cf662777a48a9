package service

import (
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
)

func (in *view) inbox(request api.InboxRequest) (api.Page[api.Task], error) {
	if request.All && !in.user.Admin {
		return api.Page[api.Task]{}, fault.Denied.New("only administrators may list everyone's tasks")
	}
	list, count := in.tasks(request.All)
	list = watched(in, list)
	if request.Search != "" || request.Model != "" || request.Step != "" {
		words, id := strings.Fields(strings.ToLower(request.Search)), model.CanonicalID(request.Model)
		list, count = where(list, func(task engine.Task) bool {
			return (id == "" || task.Instance.Model == id) && in.atStep(task, request.Step) && in.mentions(task, words)
		}), nil
	}
	size := request.Size()
	if request.Reverse || request.GroupBy != "" || request.Sort != "" && request.Sort != byAge {
		list, count = in.ordered(list, request)
		size = sortedPageSize(request.Paging, count())
	}
	return pageOfSize(size, request.Paging, list, count, func(task engine.Task) api.Task {
		shown := in.presentTask(in.reviewOf(task))
		if request.GroupBy != "" {
			shown.Group = in.attribute(task, request.GroupBy)
		}
		return shown
	})
}

// tasks lists the caller's tasks, oldest first. An administrator's include those that nobody can act on.
func (in *view) tasks(everyones bool) (list listing[engine.Task], count func() int) {
	var assignees []string
	assigned := 0
	for assignee, open := range engine.Assignees(in.r) {
		if everyones || in.standsFor(assignee) || in.user.Admin && len(in.members(assignee)) == 0 {
			assignees, assigned = append(assignees, assignee), assigned+open
		}
	}
	if everyones || !in.user.Admin {
		list = func(after string) iter.Seq2[string, engine.Task] { return engine.Tasks(in.r, assignees, false, after) }
		return list, func() int { return assigned }
	}
	stuck := func(task engine.Task) bool {
		return !slices.Contains(assignees, task.Task.Assignee) && in.unattended(in.reviewOf(task)) != ""
	}
	list = func(after string) iter.Seq2[string, engine.Task] { return engine.Tasks(in.r, assignees, true, after) }
	list = where(list, func(task engine.Task) bool { return slices.Contains(assignees, task.Task.Assignee) || stuck(task) })
	return list, func() int {
		total := assigned
		for _, task := range engine.Tasks(in.r, nil, true, "") {
			if stuck(task) {
				total++
			}
		}
		return total
	}
}

func (in *view) atStep(task engine.Task, step string) bool {
	return step == "" || task.Step == step || strings.EqualFold(in.versionOf(task.Instance).Step(task.Step).Title, step)
}

// mentions reports whether each word, in lower case, is part of something that a task shows.
// It reads the payload only for words that nothing else has.
func (in *view) mentions(task engine.Task, words []string) bool {
	if len(words) == 0 {
		return true
	}
	words = slices.Clone(words)
	strike := func(texts ...string) bool {
		for _, text := range texts {
			text = strings.ToLower(text)
			words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(text, word) })
		}
		return len(words) == 0
	}
	instance, version := task.Instance, in.versionOf(task.Instance)
	for _, value := range in.variablesOf(instance) {
		strike(value.String())
	}
	if strike(engine.VisitID(instance.ID, task.ID), instance.Payload, instance.Model, version.Title, version.Step(task.Step).Title,
		instance.Initiator.User, task.Task.Assignee, task.Task.ClaimedBy) {
		return true
	}
	if node := in.payloadNode(task); node != nil {
		strike(node.Title())
		for _, value := range node.Body().Props {
			strike(value.Items...)
		}
	}
	return len(words) == 0
}
