package notify

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// openCommand starts the console on the task or the instance whose id follows.
const openCommand = "open "

// Describer turns instances and tasks into the items that emails list.
type Describer struct {
	Engine *engine.Engine
	// Command is what people type to reach the workspace, such as "ssh wf.example.com".
	Command string
	Zone    *time.Location // in which due times are given
}

// opening returns the line that runs a command with a terminal, which ssh gives only on request.
func (d Describer) opening(command string) string {
	if rest, overSSH := strings.CutPrefix(d.Command, "ssh "); overSSH && !slices.Contains(strings.Fields(rest), "-t") {
		return "ssh -t " + rest + " " + command
	}
	return d.Command + " " + command
}

// Instance describes a request as a whole.
func (d Describer) Instance(r storage.Reader, instance *flow.Instance) mail.Item {
	item := mail.Item{
		Title: mail.SubjectLine(instance.Payload), Payload: instance.Payload, Model: instance.Model,
		Initiator: instance.Initiator.User, Since: instance.Started, Open: d.opening(fmt.Sprint(openCommand, instance.ID)),
	}
	if instance.HasContent() {
		item.Title = titleOf(repository.Node(r, instance.Payload), instance.Payload)
	} else if release := model.ReleaseOf(instance.Payload); release != "" {
		item.Title = mail.SubjectLine("Release " + release)
	}
	return item
}

// titleOf returns the title of the node at a path, or else its name. The node may be nil.
func titleOf(node *content.Node, at string) string {
	if node == nil {
		return mail.SubjectLine(at)
	}
	return mail.SubjectLine(cmp.Or(node.Title(), path.Base(at)))
}

// Step describes where a token has stood since some time.
func (d Describer) Step(r storage.Reader, instance *flow.Instance, token *flow.Token, since, now time.Time) mail.Item {
	item := d.Instance(r, instance)
	item.Step, item.Holder, item.Since, item.Days = d.stepTitle(r, instance, token), "the workflow", since, Days(since, now)
	if token.Task != nil {
		item.Holder, item.Task = Holder(r, token.Task, now), engine.VisitID(instance.ID, token.ID)
		item.Open = d.opening(openCommand + item.Task)
		if due := token.Task.Due; !due.IsZero() {
			item.Due, item.Overdue = due.In(d.Zone).Format("Mon 2 Jan 2006 15:04 MST"), token.Task.Overdue(now)
		}
	}
	return item
}

func (d Describer) stepTitle(r storage.Reader, instance *flow.Instance, token *flow.Token) string {
	version, err := d.Engine.Models.Version(r, instance.Model, instance.Version)
	if err != nil {
		return token.Step
	}
	return version.Step(token.Step).Title
}

// Holder is who has claimed a task, or else its assignee.
func Holder(r storage.Reader, task *flow.Task, now time.Time) string {
	return cmp.Or(engine.Claimant(r, task, now), task.Assignee)
}

// Days is the number of whole days from one time to another.
func Days(since, now time.Time) int { return int(max(0, now.Sub(since)) / text.Day) }
