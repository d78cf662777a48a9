// Package notify tells people what concerns them, by email and in their groups' chat channels.
//
// A commit only stores a small notice for a user or a group (collect.go). Once a burst of them is over,
// a digest (digest.go) works out beside the commit loop what each still means (story.go), who can act
// on it (directory.go) and may see it (sight.go), and writes each reader one letter (letter.go).
package notify

import (
	"slices"
	"sync"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/automation/mailtemplate"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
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
	Templates *mailtemplate.Set
	Channels  []string // the groups that have a webhook

	digests *scheduler.Processor[digest]
	begun   sync.Map         // the keys of the digests that this process has begun
	sending engine.WorkGroup // the first attempts at what it has sent
}

// Attach sets an engine's hooks, and starts the worker that sends digests. Without a mail server or a
// webhook only steps' own emails are kept, since a notice is worth nothing by the time that one is set.
func (n *Notifier) Attach(hooks *engine.Hooks) scheduler.Worker {
	hooks.Mail = n.fromStep
	if n.reachesAnyone() {
		hooks.Notice = n.taskNoticed
		hooks.Changed = append(hooks.Changed, n.instanceChanged)
		hooks.Cleared = n.cleared
		hooks.StagedLive = n.stagedLive
	}
	n.digests = dueDigests.Run(n.Env, n.sendDigests)
	return n.digests
}

func (n *Notifier) mails() bool { return n.Outbox.Ready() == nil }

func (n *Notifier) reachesAnyone() bool { return n.mails() || len(n.Channels) > 0 }

// fromStep queues what an email step has written. It is no notice, so it joins no digest.
func (n *Notifier) fromStep(c *engine.Change, instance *flow.Instance, written step.Mail) error {
	switch names := len(written.To) + len(written.Cc); {
	case names == 0 || names > maxStepRecipients:
		return fault.Invalid.New("an email must name from 1 to %d recipients, not %d", maxStepRecipients, names)
	case len(written.Text) > mail.MaxPartBytes:
		return fault.Invalid.New("the email's text is larger than %d MiB", mail.MaxPartBytes>>20)
	}
	writer := mailqueue.Writer{Outbox: n.Outbox, Tx: c.Tx, Now: c.Now, Waiter: c.WorkGroup, Incidental: true}
	if instance.Background {
		writer.Priority = storage.Background
	}
	initiator := []string{instance.Initiator.User}
	writer.Queue(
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
