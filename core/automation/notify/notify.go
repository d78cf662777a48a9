// Package notify writes the emails that instances cause: a step's own, notices of tasks and timeouts,
// and word to an initiator.
package notify

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

const maxStepRecipients = 1000

// Notifier connects an engine to an outbox.
type Notifier struct {
	scheduler.Env
	Describer
	Outbox    *mailqueue.Outbox
	Templates mail.Templates

	begun sync.Map // the users and groups for whom this process has begun a digest
}

// Attach sets an engine's hooks, and starts the worker that sends digests. Without a mail server only
// steps' own emails are kept, since a notice is worth nothing by the time that one is set.
func (n *Notifier) Attach(hooks *engine.Hooks) scheduler.Worker {
	hooks.Mail = n.fromStep
	if n.Outbox.Ready() == nil {
		hooks.Notice = n.notice
		hooks.Changed = append(hooks.Changed, n.tellInitiator)
	}
	return dueDigests.Run(n.Env, n.sendDigests)
}

func (n *Notifier) writer(c *engine.Change, instance *flow.Instance) mailqueue.Writer {
	writer := mailqueue.Writer{Outbox: n.Outbox, Tx: c.Tx, Now: c.Now, Waiter: c.WorkGroup, Incidental: true}
	if instance.Background {
		writer.Priority = storage.Background
	}
	return writer
}

func (n *Notifier) fromStep(c *engine.Change, instance *flow.Instance, written step.Mail) error {
	switch names := len(written.To) + len(written.Cc); {
	case names == 0 || names > maxStepRecipients:
		return fault.Invalid.New("an email must name from 1 to %d recipients, not %d", maxStepRecipients, names)
	case len(written.Text) > mail.MaxPartBytes:
		return fault.Invalid.New("the email's text is larger than %d MiB", mail.MaxPartBytes>>20)
	}
	initiator := []string{instance.Initiator.User}
	n.writer(c, instance).Queue(
		mailqueue.Origin{Kind: mailqueue.FromStep, Instance: instance.ID},
		mail.Content{Subject: mail.SubjectLine(written.Subject), Text: written.Text},
		mailqueue.Resolve(c.Tx, Expand(written.To, model.Initiator, initiator), Expand(written.Cc, model.Initiator, initiator)))
	return nil
}

// Expand replaces a placeholder among names with those for whom it stands.
func Expand(names []string, placeholder string, meant []string) []string {
	if i := slices.Index(names, placeholder); i >= 0 {
		return slices.Concat(names[:i], meant, names[i+1:])
	}
	return names
}

func (n *Notifier) notice(c *engine.Change, instance *flow.Instance, notice flow.Notice) error {
	pending := pendingNotice{To: notice.To, Instance: instance.ID, Token: notice.Token, Overdue: notice.Overdue}
	if instance.Background {
		n.collect(c.Tx, pending, c.Now)
	} else if report := n.report(c.Tx, []*pendingNotice{&pending}, c.Now); report.Count() > 0 {
		n.queue(n.writer(c, instance), mail.Task, instance.ID, report, notice.To)
	}
	return nil
}

// report lists the steps that still wait.
func (n *Notifier) report(r storage.Reader, notices []*pendingNotice, now time.Time) (report mail.Report) {
	overdue := 0
	for _, notice := range notices {
		instance := engine.Get(r, notice.Instance)
		if instance == nil || instance.Token(notice.Token) == nil {
			continue
		}
		token := instance.Token(notice.Token)
		report.Add(func() mail.Item {
			return concealed(r, n.Step(r, instance, token, token.Since, now), instance, notice.To)
		})
		if notice.Overdue {
			overdue++
		}
	}
	switch count := report.Count(); {
	case count == 1 && overdue == 1:
		report.Heading = fmt.Sprintf("Overdue: %s for %s", report.Items[0].Step, report.Items[0].Title)
	case count == 1:
		report.Heading = fmt.Sprintf("New task: %s for %s", report.Items[0].Step, report.Items[0].Title)
	case overdue == 0:
		report.Heading = text.Count(count, "new task")
	default:
		report.Heading = fmt.Sprintf("%s, %d overdue", text.Count(count, "task"), overdue)
	}
	return report
}

// queue writes to those of a user or group who have an address. No template can fail a workflow: if
// an overridden one goes wrong, the built-in one is used.
func (n *Notifier) queue(writer mailqueue.Writer, kind mail.Kind, instance uint64, report mail.Report, to string) {
	audience := mailqueue.Audience{To: mailqueue.Resolve(writer.Tx, []string{to}, nil).To}
	if audience.Size() == 0 {
		return
	}
	content, err := n.Templates[kind].Render(report)
	if err != nil {
		writer.Tx.After(func() { n.Logger.Error("a mail template failed", "kind", kind, "error", err) })
		content, _ = mail.Template{}.Render(report) // at worst it is cut off at the size limit
	}
	writer.Queue(mailqueue.Origin{Kind: string(kind), Instance: instance}, content, audience)
}
