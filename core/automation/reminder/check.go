package reminder

import (
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

const maxRecipientNames = 100

// check holds a rule against the workspace, and gives each key with its mistake or nil. It sets StepID.
func (s *Reminders) check(r storage.Reader, rule *Rule) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		key, err := "model", error(nil)
		if rule.Model != "" || rule.AllModels {
			if _, err = rule.models(r); err == nil {
				key = "step"
				_, err = s.steps(r, rule)
			}
		}
		_ = yield(key, err) && yield("to", checkRecipients(r, rule.To, 1)) && yield("cc", checkRecipients(r, rule.Cc, 0)) &&
			yield("escalate", checkRecipients(r, rule.EscalateTo, 0))
	}
}

// Warnings says what keeps a saved rule from reaching everyone as the workspace is now.
func (s *Reminders) Warnings(r storage.Reader, rule Rule) (warnings []string) {
	if _, err := s.steps(r, &rule); err != nil {
		warnings = append(warnings, err.Error())
	}
	named := slices.DeleteFunc(slices.Concat(rule.To, rule.Cc, rule.EscalateTo), isPlaceholder)
	for _, missing := range mailqueue.Resolve(r, named, nil).Missing {
		warnings = append(warnings, missing.String())
	}
	if err := s.Outbox.Ready(); err != nil && rule.Schedule != "" {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

func isPlaceholder(name string) bool { return name == Assignee || name == model.Initiator }

func checkRecipients(r storage.Reader, names []string, least int) error {
	if len(names) < least || len(names) > maxRecipientNames {
		return fault.Invalid.New("name from %d to %d groups, users or addresses", least, maxRecipientNames)
	}
	for _, name := range names {
		var err error
		switch {
		case isPlaceholder(name) || access.Get(r, name) != nil:
		case strings.Contains(name, "@"):
			_, err = mail.ParseAddress(name)
		default:
			err = fault.Invalid.New("there is no user or group %.200q%s", name, text.DidYouMean(name, append(access.Names(r), Assignee, model.Initiator)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
