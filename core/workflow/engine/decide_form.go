package engine

import (
	"maps"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// saveForm puts a form's values where its fields say: into the event's variables, or into the payload.
func (c *Change) saveForm(task *Review, values data.Map, event *flow.Decide) (err error) {
	event.Variables, event.Saved = data.Map{}, event.Shown
	props := content.Properties{}
	var edits []content.Edit
	for _, field := range task.rules.Form {
		switch value, given := values[field.Name]; {
		case !given:
		case c.hooks.Fields[field.Type] != nil:
			edits, err = c.hooks.Fields[field.Type](c.Tx, task.Instance.Payload, value)
		case field.ToPayload:
			props[field.Name], err = fieldProperty(field, value)
		default:
			event.Variables[field.Name] = value
		}
		if err != nil {
			return err
		}
	}
	if len(props)+len(edits) == 0 {
		return nil
	}
	if err := c.saveFields(task, event.By, props, edits); err != nil {
		return err
	}
	saved, mark, err := c.keepManifest(task.Instance)
	if err == nil && !saved.Widens(task.Manifest, c.Now) { // a path typed into a field does not approve what is there
		event.Saved = mark
	}
	return err
}

// checkTimes spares a time that the form has only kept, of which the task has said that it has passed.
func (c *Change) checkTimes(task *Review, values data.Map) error {
	if len(values) == 0 {
		return nil
	}
	version, err := c.versionOf(task.Instance)
	if err != nil {
		return err
	}
	typed := maps.Clone(values)
	maps.DeleteFunc(typed, func(name string, value data.Value) bool {
		return value.String() == task.Instance.Variables[name].String()
	})
	env := (*flowEnv)(c)
	return model.CheckTimes(typed, c.Now, append(env.Containers(task.Instance), version.Model), env.Children())
}

func fieldProperty(field model.Field, value data.Value) (content.Value, error) {
	if field.Type == model.DateField || field.Type == model.TimeField {
		return content.Parse(content.TypeDate, value.String())
	}
	return content.FromJSON(value)
}

// saveFields needs no grant: the model's form is what allows these properties to be written. What a
// reviewer fills in is a part of their decision, so it does not keep them from approving this request.
func (c *Change) saveFields(task *Review, by flow.Person, props content.Properties, edits []content.Edit) error {
	path := task.Instance.Payload
	node := repository.Node(c.Tx, path)
	if !task.Instance.HasContent() || node == nil {
		return fault.Invalid.New("the form saves to the payload, but %s is not content", path)
	}
	if node.Child(content.ContentName) != nil {
		path = content.Join(path, content.ContentName)
	}
	writer := repository.Writer{
		Tx: c.Tx, By: by.User, Actor: by.Actor, Time: c.Now, Stamp: true, Limited: []string{by.User},
		Cause: history.Cause{Kind: history.Edit, Instance: task.Instance.ID},
	}
	if task.rules.Approval && len(edits) == 0 {
		writer.Cause.Kind, writer.Forms = history.Step, history.Forms{Request: task.Request.ID(), Reviewers: []string{by.User}}
	}
	if len(props) > 0 {
		edits = append(edits, content.Edit{Op: content.OpSet, Path: path, Props: props})
	}
	for _, edit := range edits {
		if err := c.write(writer, by, edit); err != nil {
			return err
		}
	}
	return c.launch(nil, task.Instance) // while the task is open, so that a review does not launch itself again
}
