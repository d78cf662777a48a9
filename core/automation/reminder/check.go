package reminder

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

const maxRecipientNames = 100

// check holds a rule against the workspace, and gives each key with its mistake or nil. It sets StepID.
func (s *Reminders) check(r storage.Reader, rule *Rule) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		key, err := "model", error(nil)
		if rule.Model != "" {
			if _, err = s.steps(r, rule); len(catalog.Versions(r, rule.Model)) > 0 {
				key = "step"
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

// versionsByStep holds, for each step id that a rule covers, the versions of its model in which it does.
type versionsByStep map[string][]int

// steps finds a rule's step in each version of its model, since instances keep theirs.
func (s *Reminders) steps(r storage.Reader, rule *Rule) (versionsByStep, error) {
	numbers := catalog.Versions(r, rule.Model)
	if len(numbers) == 0 {
		return nil, catalog.NotFound(rule.Model, slices.Collect(catalog.IDs(r)))
	}
	covered := versionsByStep{}
	var names []string // of the latest version's tasks
	for _, number := range slices.Backward(numbers) {
		version, err := s.Models.Version(r, rule.Model, number)
		if err != nil {
			return nil, err
		}
		tasks := slices.DeleteFunc(slices.Clone(version.All()), func(step *model.Step) bool { return !step.IsTask() })
		for _, step := range tasks {
			if number == numbers[len(numbers)-1] {
				names = append(names, step.Title, step.ID)
			}
			if rule.covers(step) {
				covered[step.ID] = append(covered[step.ID], number)
			}
		}
	}
	if len(covered) == 0 {
		return nil, fault.Invalid.New("the model %s has no task%s", rule.Model, suggestStep(rule.Step, names))
	}
	return covered, nil
}

// covers also notes the id of the first step that it finds.
func (r *Rule) covers(step *model.Step) bool {
	if r.Step == "" {
		return true
	}
	named := step.ID == r.Step || strings.EqualFold(step.Title, r.Step)
	if named && r.StepID == "" {
		r.StepID = step.ID
	}
	return named || step.ID == r.StepID
}

func suggestStep(wanted string, titlesAndIDs []string) string {
	if len(titlesAndIDs) == 0 {
		return ", so there is nobody to remind"
	}
	if suggestion := text.DidYouMean(wanted, titlesAndIDs); suggestion != "" {
		return fmt.Sprintf(" %.200q%s", wanted, suggestion)
	}
	return fmt.Sprintf(" %.200q; name one by its id or title, such as %q", wanted, titlesAndIDs[0])
}
