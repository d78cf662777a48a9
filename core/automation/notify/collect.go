package notify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/thread"
	"github.com/wftui/wftui/storage"
)

// Message is a notice in another part's own words.
type Message struct {
	To      string // a user or a group
	Subject string
	Text    string
	Path    string // if set, only those who may read it are told
	Command string // that shows more, such as "release show spring"
}

// Tell adds a message to its recipient's next digest.
func (n *Notifier) Tell(c *engine.Change, m Message) {
	n.post(c, notice{Event: wasTold, Subject: m.Subject, Text: m.Text, Path: m.Path, Command: m.Command}, false, m.To)
}

// Commented tells those whom a comment mentions or answers. It leaves out the passage, which not all of them may read.
func (n *Notifier) Commented(c *engine.Change, post thread.Post) error {
	if !n.reachesAnyone() {
		return nil
	}
	// All its notices have one number, so that a channel gets only one of them.
	told := notice{
		Event: commented, Instance: post.Instance.ID, Number: noticeNumbers.Next(c.Tx),
		By: post.Comment.By, Text: post.Comment.Text, Command: openCommand + post.Task,
	}
	n.post(c, told, false, post.Others...)
	told.Event = mentioned
	n.post(c, told, false, post.Mentioned...)
	return nil
}

func (n *Notifier) taskNoticed(c *engine.Change, instance *flow.Instance, asked flow.Notice) error {
	n.post(c, notice{Instance: instance.ID, Token: asked.Token, Overdue: asked.Overdue}, instance.Background, asked.To)
	return nil
}

// instanceChanged finds rejections, failures and endings among the entries that a change has added.
func (n *Notifier) instanceChanged(c *engine.Change, before, after *flow.Instance) error {
	requester := after.Initiator.User
	for _, entry := range addedEntries(c.Tx, before, after) {
		told := notice{Instance: after.ID, Token: entry.Token}
		switch {
		case entry.Kind == flow.StepCompleted && entry.By.User != requester && n.refuses(c.Tx, after, entry):
			told.Event, told.By, told.Text = wasRejected, entry.By.User, entry.Comment
			n.post(c, told, after.Background, requester)
		case entry.Kind == flow.StepFailed && awaitsRepair(after.Token(entry.Token)):
			told.Event = stepFailed
			to := []string{access.Administrators}
			if who := access.Identify(c.Tx, requester); who != nil && !who.Admin {
				to = append(to, requester)
			}
			n.post(c, told, after.Background, to...)
		}
	}
	if before != nil && before.Live() && !after.Live() && after.Waited && !after.Background && after.Parent == 0 {
		n.post(c, notice{Event: hasEnded, Instance: after.ID}, false, requester)
	}
	return nil
}

func awaitsRepair(token *flow.Token) bool { return token != nil && token.Wait == flow.ForRepair }

func addedEntries(r storage.Reader, before, after *flow.Instance) []flow.Entry {
	known := 0
	if before != nil {
		known = before.Archived + len(before.History)
	}
	if known < after.Archived {
		return engine.History(r, after)[known:]
	}
	return after.History[min(known-after.Archived, len(after.History)):]
}

func (n *Notifier) refuses(r storage.Reader, instance *flow.Instance, decision flow.Entry) bool {
	if decision.Route == "" {
		return false
	}
	version, err := n.Engine.Models.Version(r, instance.Model, instance.Version)
	if err != nil {
		return false
	}
	step := version.Step(decision.Step)
	if step == nil || !step.IsTask() {
		return false
	}
	route := step.Task.Route(decision.Route)
	return route != nil && route.Refuses
}

// cleared tells a requester what has gone live after a review or at a set time. Whoever publishes by
// their own right, and at once, has the answer on their screen.
func (n *Notifier) cleared(c *engine.Change, clearance review.Clearance) {
	grounds := clearance.Grounds()
	if grounds.Cause != review.ByReview && grounds.Cause != review.ByTimeout && clearance.Schedule() == nil {
		return
	}
	told := notice{Event: wentLive, Instance: grounds.Origin.Request, By: strings.Join(review.Names(grounds.Approvers), ", ")}
	for _, entry := range clearance.Entries() {
		if entry.Action == manifest.Publish && entry.Reason == manifest.Requested {
			told.Path = entry.Path
			n.post(c, told, grounds.Origin.Run != 0, grounds.Origin.Requester.User)
		}
	}
}

// stagedLive tells a requester of a big release in one notice, and not page by page.
func (n *Notifier) stagedLive(c *engine.Change, name string, grounds review.Grounds) {
	n.Tell(c, Message{
		To: grounds.Origin.Requester.User, Subject: "The release " + name + " is live", Text: "All of it has gone live.",
		Command: fmt.Sprintf("release show %q", name),
	})
}

// post stores a notice for users and groups, and for the channels of the groups that they are in.
func (n *Notifier) post(c *engine.Change, told notice, background bool, to ...string) {
	if !n.reachesAnyone() {
		return
	}
	told.Time = c.Now
	if told.Event != taskWaits && told.Number == 0 {
		told.Number = noticeNumbers.Next(c.Tx)
	}
	for _, name := range to {
		if name == "" {
			continue
		}
		told.For = name
		if n.mails() {
			n.collect(c.Tx, told.in(name, byMail), c.Now, background)
		}
		for _, group := range n.channelsOf(c.Tx, name) {
			n.collect(c.Tx, told.in(group, byWebhook), c.Now, background)
		}
	}
}

// in returns a copy of the notice for some digest.
func (n *notice) in(to string, via route) *notice {
	copied := *n
	copied.To, copied.Via, copied.For = to, via, n.addressee()
	return &copied
}

func (n *Notifier) channelsOf(r storage.Reader, name string) []string {
	if len(n.Channels) == 0 {
		return nil
	}
	who := access.IdentifyAny(r, name)
	return slices.DeleteFunc(slices.Clone(n.Channels), func(group string) bool { return who == nil || !who.Is(group) })
}

func (n *Notifier) collect(tx *storage.Tx, told *notice, now time.Time, background bool) {
	d := digest{To: told.To, Via: told.Via}
	if stored := digests.Get(tx, d.key()); stored != nil {
		d = *stored
	}
	if d.First.IsZero() {
		d.First, d.Morning = now, nextMorning(now.In(n.Zone))
	}
	d.Last, d.Prompt = now, d.Prompt || !background
	d.Received++
	digests.Put(tx, &d)
	notices.Put(tx, told)
	if d.Via != daily {
		n.begun.Store(d.key(), true)
	}
}

func nextMorning(now time.Time) time.Time {
	day := now.Day()
	if now.Hour() >= DailyHour {
		day++
	}
	return time.Date(now.Year(), now.Month(), day, DailyHour, 0, 0, 0, now.Location())
}
