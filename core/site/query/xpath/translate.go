package xpath

import (
	"fmt"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/plan"
)

// translate turns a path into a select. The plain names that it starts with are only a place to
// look; from there on, each step is a selector joined to the one before.
func (r route) translate() plan.Select {
	place, steps := "/", r.steps
	for len(steps) > 1 && steps[0].nodeType == "" && len(steps[0].conditions) == 0 && steps[0].isPlain() {
		place, steps = content.Join(place, steps[0].name), steps[1:]
	}
	selected := plan.Select{Columns: r.columns}
	for i, s := range steps {
		conditions := s.conditions
		if s.name != "" {
			named := plan.Compare{Operand: plan.Operand{Attribute: plan.Name}, Operator: plan.Equal, Literal: plan.TextLiteral(s.name)}
			conditions = append(plan.And{named}, conditions...)
		}
		selector := plan.Selector{Name: fmt.Sprintf("step%d", i+1), Type: s.nodeType}
		if i == 0 {
			conditions = append(s.from(place), conditions...)
		} else {
			selector.On = plan.And{s.join(selector.Name, selected.Result)}
		}
		for _, condition := range conditions {
			if len(steps) > 1 {
				condition = plan.Of{Selector: selector.Name, Condition: condition}
			}
			selected.Where = append(selected.Where, condition)
		}
		selected.Selectors, selected.Result = append(selected.Selectors, selector), selector.Name
	}
	return selected
}

// isPlain reports whether the step leads from a known path to just one other.
func (s step) isPlain() bool {
	return s.axis == child && s.name != "" || s.axis == root && s.name == ""
}

// from returns where the step's nodes lie if it starts at a known path.
func (s step) from(place string) plan.And {
	located := plan.Located{Relation: plan.Same, Path: place}
	switch {
	case s.axis == anywhere:
		return nil
	case s.axis == descendant:
		located.Relation = plan.Descendant
	case s.axis == parent && place == "/":
		return plan.And{plan.Or{}}
	case s.axis == parent:
		located.Path = content.Parent(place)
	case s.axis == child && s.name == "":
		located.Relation = plan.Child
	case s.axis == child:
		located.Path = content.Join(place, s.name)
	}
	return plan.And{located}
}

func (s step) join(selector, previous string) plan.Related {
	switch s.axis {
	case parent:
		return plan.Related{Selector: previous, Relation: plan.Child, To: selector}
	case self:
		return plan.Related{Selector: selector, Relation: plan.Same, To: previous}
	case descendant:
		return plan.Related{Selector: selector, Relation: plan.Descendant, To: previous}
	default:
		return plan.Related{Selector: selector, Relation: plan.Child, To: previous}
	}
}
