package reminder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// coveredStep is a task step that a rule covers, and the versions of its model in which it does.
type coveredStep struct {
	model, step string
	versions    []int
}

// ModelNames says which models the rule covers, for display.
func (r Rule) ModelNames() string {
	if r.AllModels {
		return everyModel
	}
	return strings.Join(append([]string{r.Model}, r.FurtherModels...), ", ")
}

func (r Rule) coversSeveral() bool { return r.AllModels || len(r.FurtherModels) > 0 }

// models returns the ids of a rule's models, or why one of them is missing.
func (r Rule) models(store storage.Reader) ([]string, error) {
	if r.AllModels {
		return slices.Collect(catalog.IDs(store)), nil
	}
	ids := append([]string{r.Model}, r.FurtherModels...)
	for _, id := range ids {
		if len(catalog.Versions(store, id)) == 0 {
			return nil, catalog.NotFound(id, slices.Collect(catalog.IDs(store)))
		}
	}
	return ids, nil
}

// steps finds a rule's step in each version of its models, since instances keep theirs.
func (s *Reminders) steps(r storage.Reader, rule *Rule) (covered []coveredStep, _ error) {
	ids, err := rule.models(r)
	if err != nil {
		return nil, err
	}
	var names []string // of the tasks, in the latest versions
	for _, id := range ids {
		found, tasks, err := s.stepsOf(r, rule, id)
		if err != nil {
			return nil, err
		}
		covered, names = append(covered, found...), append(names, tasks...)
	}
	switch {
	case len(covered) > 0:
		return covered, nil
	case rule.coversSeveral():
		return nil, fault.Invalid.New("none of the models has a task%s", suggestStep(rule.Step, names))
	default:
		return nil, fault.Invalid.New("the model %s has no task%s", rule.Model, suggestStep(rule.Step, names))
	}
}

// stepsOf also returns the titles and ids of the latest version's tasks.
func (s *Reminders) stepsOf(r storage.Reader, rule *Rule, id string) (covered []coveredStep, names []string, _ error) {
	numbers, versions := catalog.Versions(r, id), map[string][]int{}
	for i, number := range slices.Backward(numbers) {
		version, err := s.Engine.Models.Version(r, id, number)
		if err != nil {
			return nil, nil, err
		}
		for _, step := range version.All() {
			if step.IsTask() && i == len(numbers)-1 {
				names = append(names, step.Title, step.ID)
			}
			if step.IsTask() && rule.covers(step) {
				versions[step.ID] = append(versions[step.ID], number)
			}
		}
	}
	for step, numbers := range versions {
		covered = append(covered, coveredStep{model: id, step: step, versions: numbers})
	}
	slices.SortFunc(covered, func(a, b coveredStep) int { return cmp.Compare(a.step, b.step) })
	return covered, names, nil
}

// covers also notes the id of the first step that it finds, unless that could mean another step in another model.
func (r *Rule) covers(step *model.Step) bool {
	if r.Step == "" {
		return true
	}
	named := step.ID == r.Step || strings.EqualFold(step.Title, r.Step)
	if named && r.StepID == "" && !r.coversSeveral() {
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
