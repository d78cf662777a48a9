package reminder

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/mail"
)

// Chase reminds the holders of some tasks in a person's name, with one email to each and no rule.
// It returns the holders who were written to, and says who has no address.
func (s *Reminders) Chase(writer mailqueue.Writer, tasks []engine.Task, by, note string) (holders, missing []string, _ error) {
	if err := writer.Outbox.Ready(); err != nil {
		return nil, nil, err
	}
	reports := map[string]*mail.Report{}
	for _, task := range tasks {
		holder := notify.Holder(writer.Tx, task.Task, writer.Now)
		if reports[holder] == nil {
			reports[holder] = &mail.Report{Group: holder, Note: note}
		}
		reports[holder].Add(func() mail.Item {
			item := s.Step(writer.Tx, task.Instance, task.Token, task.Since, writer.Now)
			if user := access.Identify(writer.Tx, holder); user != nil && !notify.MaySee(user, task.Instance, task.Token) {
				item.Title, item.Payload = fmt.Sprint("request ", task.Instance.ID), ""
			}
			return item
		})
	}
	for _, holder := range slices.Sorted(maps.Keys(reports)) {
		audience := mailqueue.Resolve(writer.Tx, []string{holder}, nil)
		for _, absent := range audience.Missing {
			missing = append(missing, absent.String())
		}
		if audience.Size() == 0 {
			continue
		}
		report := reports[holder]
		report.Heading = fmt.Sprintf("Reminder from %s: %s waiting for %s", by, text.Count(report.Count(), "task"), holder)
		content, err := s.Template.Render(*report)
		if err != nil {
			return nil, nil, fault.Invalid.New("the email for %s cannot be written: %v", holder, err)
		}
		writer.Queue(mailqueue.Origin{Kind: string(mail.Reminder), Group: holder}, content, audience)
		holders = append(holders, holder)
	}
	return holders, missing, nil
}
