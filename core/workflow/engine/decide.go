package engine

import (
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// Decision is what a person who may act on a task says about it.
type Decision struct {
	By      flow.Person
	Route   string
	Comment string
	Fields  data.Map
	Payload *repository.Payload // as it is now, which the caller has checked is what they saw; nil for a URL
}

// Decide saves a task's form and completes the task, or counts one of its approvals.
func (c *Change) Decide(task Task, decision Decision) (*flow.Instance, error) {
	version, err := c.versionOf(task.Instance)
	if err != nil {
		return nil, err
	}
	rules := version.Step(task.Step).Task
	route, err := flow.PickRoute(rules, decision.Route)
	if err != nil {
		return nil, err
	}
	values, err := rules.ParseForm(decision.Fields, route == nil || !route.Refuses)
	if err != nil {
		return nil, err
	}
	event := flow.Decide{
		OnTask: flow.OnTask{Token: task.ID, By: decision.By, Comment: decision.Comment},
		Route:  decision.Route, Variables: data.Map{}, Shown: MarkOf(decision.Payload),
	}
	props := content.Properties{}
	var edits []content.Edit
	for _, field := range rules.Form {
		switch value, given := values[field.Name]; {
		case given && field.Type == model.XLIFFField:
			if edits, err = TranslationEdits(c.Tx, decision.Payload, value); err != nil {
				return nil, err
			}
		case given && field.ToPayload:
			if props[field.Name], err = fieldProperty(field, value); err != nil {
				return nil, err
			}
		case given:
			event.Variables[field.Name] = value
		}
	}
	if c.payload, event.Saved = decision.Payload, event.Shown; len(props)+len(edits) > 0 {
		if event.Saved, err = c.saveFields(task, decision, props, edits); err != nil {
			return nil, err
		}
	}
	if decision.Payload != nil {
		c.writer(decision.By.User).Keep(c.payload, "reviewed") // to show the difference if an edit voids this
	}
	return c.Apply(task.Instance.ID, event)
}

func fieldProperty(field model.Field, value data.Value) (content.Value, error) {
	if field.Type == model.DateField || field.Type == model.TimeField {
		return content.Parse(content.TypeDate, value.String())
	}
	return content.FromJSON(value)
}

// saveFields needs no grant: the model's form is what allows these properties to be written.
func (c *Change) saveFields(task Task, decision Decision, props content.Properties, edits []content.Edit) (flow.Mark, error) {
	path := task.Instance.Payload
	if decision.Payload == nil {
		return flow.Mark{}, fault.Invalid.New("the form saves to the payload, but %s is not content", path)
	}
	if repository.Node(c.Tx, path).Child(content.ContentName) != nil {
		path = content.Join(path, content.ContentName)
	}
	writer := c.writer(decision.By.User)
	writer.Stamp, writer.Limited = true, true
	if len(props) > 0 {
		edits = append(edits, content.Edit{Op: content.OpSet, Path: path, Props: props})
	}
	for _, edit := range edits {
		if err := c.write(writer, decision.By, edit); err != nil {
			return flow.Mark{}, err
		}
	}
	if err := c.launch(nil); err != nil { // while the task is open, so that a review does not launch itself again
		return flow.Mark{}, err
	}
	return (*world)(c).Mark(task.Instance)
}
