package notify

import (
	"cmp"
	"fmt"
	"path"
	"time"

	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// Describer turns instances and tasks into the items that emails list.
type Describer struct {
	Models *catalog.Catalog
	// Command is what people type to reach the workspace, such as "ssh wf.example.com".
	Command string
	Zone    *time.Location // in which due times are given
}

// Instance describes a request as a whole.
func (d Describer) Instance(r storage.Reader, instance *flow.Instance) mail.Item {
	item := mail.Item{
		Payload: instance.Payload, Model: instance.Model, Initiator: instance.Initiator.User, Since: instance.Started,
		Open: fmt.Sprintf("%s instance show %d", d.Command, instance.ID),
	}
	if instance.HasContent() {
		if node := repository.Node(r, instance.Payload); node != nil {
			item.Title = cmp.Or(node.Title(), path.Base(instance.Payload))
		}
	}
	item.Title = mail.SubjectLine(cmp.Or(item.Title, instance.Payload))
	return item
}

// Step describes where a token has stood since some time.
func (d Describer) Step(r storage.Reader, instance *flow.Instance, token *flow.Token, since, now time.Time) mail.Item {
	item := d.Instance(r, instance)
	item.Step, item.Holder, item.Since, item.Days = token.Step, "the workflow", since, Days(since, now)
	if version, err := d.Models.Version(r, instance.Model, instance.Version); err == nil {
		item.Step = version.Step(token.Step).Title
	}
	if token.Task != nil {
		item.Holder, item.Task = Holder(r, token.Task, now), engine.VisitID(instance.ID, token.ID)
		item.Open = d.Command + " task show " + item.Task
		if due := token.Task.Due; !due.IsZero() {
			item.Due, item.Overdue = due.In(d.Zone).Format("Mon 2 Jan 2006 15:04 MST"), token.Task.Overdue(now)
		}
	}
	return item
}

// Holder is who has claimed a task, or else its assignee.
func Holder(r storage.Reader, task *flow.Task, now time.Time) string {
	return cmp.Or(engine.Claimant(r, task, now), task.Assignee)
}

// Days is the number of whole days from one time to another.
func Days(since, now time.Time) int { return int(max(0, now.Sub(since)) / text.Day) }
