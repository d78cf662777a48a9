package service

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/inbox"
	"github.com/wftui/wftui/core/workflow/model"
)

func (in *view) inbox(request api.InboxRequest) (api.Page[api.Task], error) {
	if request.All && !in.session().Reaches(api.Overseers) {
		return api.Page[api.Task]{}, fault.Denied.New("only %s may list everyone's tasks", api.Overseers.Who())
	}
	owned := in.tasksOf(request.All && in.user.Admin)
	if request.All && !in.user.Admin {
		owned.oversees = in.overseesWork
	}
	in.known.measuresTasks = request.Sizes
	query := inbox.Query{
		Search: request.Search, Model: model.CanonicalID(request.Model), Step: request.Step, Overdue: request.Overdue,
		Sort: request.Sort, GroupBy: request.GroupBy, Reverse: request.Reverse,
	}
	if owned.oversees == nil && (query == (inbox.Query{}) || query == (inbox.Query{Sort: inbox.ByAge})) {
		return pageOf(request.Paging, watched(in, owned.oldestFirst), owned.count, in.presentRow)
	}
	return in.queryInbox(owned, query, request.Paging)
}

func (in *view) presentRow(task engine.Task) api.Task { return in.presentTask(in.reviewOf(task)) }

// ownedTasks is the tasks in one inbox.
type ownedTasks struct {
	in        *view
	assignees []string
	assigned  int                      // how many tasks those have
	adopts    func(engine.Task) bool   // picks tasks of other assignees; nil for none
	oversees  func(flow.Location) bool // likewise
}

// tasksOf returns the caller's tasks, or everyone's. An administrator's include those that nobody can act on.
func (in *view) tasksOf(everyone bool) ownedTasks {
	owned := ownedTasks{in: in}
	for assignee, open := range engine.Assignees(in.r) {
		if everyone || in.standsFor(assignee) || in.user.Admin && len(in.members(assignee)) == 0 {
			owned.assignees = append(owned.assignees, assignee)
			owned.assigned += open
		}
	}
	if in.user.Admin && !everyone {
		owned.adopts = func(task engine.Task) bool { return in.unattended(in.reviewOf(task)) != "" }
	}
	return owned
}

func (o ownedTasks) isAssigned(task engine.Task) bool {
	return slices.Contains(o.assignees, task.Task.Assignee)
}

func (o ownedTasks) oldestFirst(after string) iter.Seq2[string, engine.Task] {
	all := func(after string) iter.Seq2[string, engine.Task] {
		return engine.Tasks(o.in.r, o.assignees, o.adopts != nil, after)
	}
	return where(all, func(task engine.Task) bool { return o.adopts == nil || o.isAssigned(task) || o.adopts(task) })(after)
}

func (o ownedTasks) count() int {
	if o.adopts == nil {
		return o.assigned
	}
	total := o.assigned
	for _, task := range engine.Tasks(o.in.r, nil, true, "") {
		if !o.isAssigned(task) && o.adopts(task) {
			total++
		}
	}
	return total
}

func (in *view) queryInbox(owned ownedTasks, query inbox.Query, paging api.Paging) (page api.Page[api.Task], err error) {
	query.Limit = queryPageSize(paging, owned.assigned)
	query.After, err = decodeCursor(paging.After)
	if err != nil {
		return page, err
	}
	finder := inbox.Finder{Reader: in.r, Models: &in.engine.Models, Texts: &in.inboxTexts, Now: in.now, Viewer: inbox.Viewer{
		Assignees: owned.assignees, Adopts: owned.adopts, Oversees: owned.oversees,
		SeesAll: in.user.Admin, Variables: in.variablesOf, SeesPage: in.opensPayload, Payload: in.payloadPath,
	}}
	result, err := finder.Find(in.ctx, query)
	if err != nil {
		return page, err
	}
	page.Items = make([]api.Task, len(result.Tasks))
	for i, found := range result.Tasks {
		page.Items[i] = in.presentRow(found.Task)
		page.Items[i].Group = found.Group
	}
	if result.Next != "" {
		page.Next = encodeCursor(result.Next)
	}
	if paging.Count {
		page.Total = result.Total
	}
	return page, nil
}

// queryPageSize lets the pages after the first grow with the inbox. Each one goes through the whole
// index, so at a fixed size reading them all would take quadratic time.
func queryPageSize(paging api.Paging, tasks int) int {
	const mostPages = 32
	largest := max(api.MaxPageSize, tasks/mostPages+1)
	switch {
	case paging.After == "":
		return paging.Size()
	case paging.Limit <= 0:
		return largest
	default:
		return min(paging.Limit, largest)
	}
}
