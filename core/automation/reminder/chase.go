package reminder

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/mail"
)

// Chase reminds those who can act on some tasks, in a person's name and without a rule.
// It returns the holders who were written to, and says who has no address.
func (s *Reminders) Chase(writer mailqueue.Writer, tasks []engine.Task, by, note string) (holders, missing []string, _ error) {
	if err := writer.Outbox.Ready(); err != nil {
		return nil, nil, err
	}
	directory, held := s.Directory(writer.Tx, writer.Now), map[string][]stalledTask{}
	for _, task := range tasks {
		item := s.Step(writer.Tx, task.Instance, task.Token, task.Since, writer.Now)
		held[item.Holder] = append(held[item.Holder], stalledTask{Task: task, item: item, actors: directory.Actors(task)})
	}
	for _, holder := range slices.Sorted(maps.Keys(held)) {
		for _, name := range meantBy(Assignee, held[holder]) {
			audience := mailqueue.Resolve(writer.Tx, []string{name}, nil)
			for _, absent := range audience.Missing {
				missing = append(missing, absent.String())
			}
			if audience.Size() == 0 {
				continue
			}
			report := chaseReport(directory, name, held[holder])
			report.Heading = fmt.Sprintf("Reminder from %s: %s waiting for %s", by, text.Count(report.Count(), "task"), holder)
			report.Group, report.Note = holder, note
			content, err := s.Templates.For(writer.Tx, mail.Reminder).Render(report)
			if err != nil {
				return nil, nil, fault.Invalid.New("the email for %s cannot be written: %v", name, err)
			}
			writer.Queue(mailqueue.Origin{Kind: string(mail.Reminder), Group: holder}, content, audience)
			holders = append(holders, holder)
		}
	}
	return slices.Compact(holders), missing, nil
}

// chaseReport lists the tasks that someone can act on, without the pages that they may not see.
func chaseReport(directory *notify.Directory, name string, tasks []stalledTask) (report mail.Report) {
	for _, task := range tasks {
		if task.actors.Spares(name) {
			continue
		}
		if !directory.MaySee(directory.Identity(name), task.Instance) {
			task.item.Title, task.item.Payload = fmt.Sprint("request ", task.Instance.ID), ""
		}
		report.Add(func() mail.Item { return task.item })
	}
	return report
}
