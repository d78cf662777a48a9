// Package launch holds the forms that start workflows and bulk runs, for every screen that offers them.
package launch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// inputPrefix keeps a model's inputs apart from the form's own fields.
const inputPrefix = "input:"

// commentInput is filled from the form's own comment, so that nobody is asked for one twice.
const commentInput = inputPrefix + "comment"

// PickModel offers the models that the user may start.
func PickModel(s *ui.Session, title string, picked func(api.Model)) {
	models := map[string]api.Model{} // filled by the job, before anything can be picked
	choices := ui.Map(ui.Call(api.ListModels, api.None{}), func(all []api.Model) (choices []widget.Choice) {
		for _, model := range all {
			models[model.ID] = model
			choices = append(choices, widget.Choice{Value: model.ID, Detail: model.Title})
		}
		return choices
	})
	widget.Pick(s, widget.Picker{Title: title, Load: choices}, func(id string) { picked(models[id]) })
}

// Workflow starts a model on each of some payloads, or without any on one that it asks for.
// Started gets the last instance.
func Workflow(s *ui.Session, model api.Model, payloads []string, started func(api.Instance)) {
	var override string
	form := widget.Form{Title: "Start " + cmp.Or(model.Title, model.ID), Verb: "start", Intro: func(width int) draw.Block {
		return draw.Paragraphs(listed(payloads, width), draw.Faint(model.Description).Wrap(width), overrideNote(override).Wrap(width))
	}}
	if len(payloads) == 0 {
		form.Fields = []widget.Field{{Name: "payload", Required: true, Hint: "a path such as /content/site/page, or a URL"}}
	}
	inputs := slices.DeleteFunc(inputFields(model), func(field widget.Field) bool { return field.Name == commentInput })
	form.Fields = append(append(form.Fields, inputs...), widget.Field{Name: "comment", Type: widget.CommentField, Hint: "optional; reviewers see it"})
	if s.Who.Admin {
		form.Others = []widget.FormAction{{Keys: "ctrl+o", Name: "override", Run: func(widget.Values) { askOverride(s, &override) }}}
	}
	done := map[string]bool{} // so that submitting again after a refusal starts none twice
	widget.Ask(s, form, func(values widget.Values) ui.Job[api.Instance] {
		values[commentInput] = values["comment"]
		request := api.StartRequest{Model: model.ID, Comment: values["comment"], Variables: variables(model, values), Override: override, NoWait: true}
		if len(payloads) > 0 {
			return startEach(request, payloads, done)
		}
		request.Payload = strings.TrimSpace(values["payload"])
		return ui.Call(api.Start, request)
	}, func(instance api.Instance) {
		if len(payloads) > 1 {
			s.Success("Started %s on %s", model.ID, text.Count(len(payloads), "payload"))
		} else {
			s.Success("Started %s on %s", model.ID, instance.Payload)
		}
		started(instance)
	})
}

const overrideHint = "why a refusal, an open review or a protection is passed"

// askOverride is a form of its own, so that nobody overrides in passing.
func askOverride(s *ui.Session, reason *string) {
	widget.Collect(s, widget.Form{Title: "Override", Verb: "set", Fields: []widget.Field{{Name: "reason", Value: *reason, Hint: overrideHint}}},
		func(values widget.Values) { *reason = strings.TrimSpace(values["reason"]) })
}

func overrideNote(reason string) draw.Line {
	if reason == "" {
		return nil
	}
	return draw.Warn("! It overrides refusals, reviews and protections. The log will say: " + reason)
}

func startEach(request api.StartRequest, payloads []string, done map[string]bool) ui.Job[api.Instance] {
	return func(ctx context.Context, client api.Client) (instance api.Instance, err error) {
		for _, request.Payload = range payloads {
			if done[request.Payload] {
				continue
			}
			if instance, err = api.Start.Call(ctx, client, request); err != nil {
				return instance, fmt.Errorf("started %d of %d: %w", len(done), len(payloads), err)
			}
			done[request.Payload] = true
		}
		return instance, nil
	}
}

func inputFields(model api.Model) (fields []widget.Field) {
	for _, name := range model.Inputs {
		field := widget.Field{Name: inputPrefix + name, Label: name, Hint: "optional"}
		for _, typed := range model.InputForm {
			if typed.Name == name {
				field = widget.Field{Name: field.Name, Label: typed.Label, Type: typed.Type, Required: typed.Required, Options: typed.Options}
			}
		}
		fields = append(fields, field)
	}
	return fields
}

func variables(model api.Model, values widget.Values) data.Map {
	given := data.Map{}
	for _, name := range model.Inputs {
		if value := values[inputPrefix+name]; value != "" {
			given[name] = data.Text(value)
		}
	}
	return given
}

// listed names the payloads that a form is about.
func listed(payloads []string, width int) (list draw.Block) {
	const mostListed = 3
	for i, payload := range payloads {
		if i == mostListed && len(payloads) > mostListed+1 {
			return append(list, draw.Faint(fmt.Sprintf("  and %d more", len(payloads)-i)))
		}
		list = append(list, draw.Join(draw.Accent("● "), draw.Plain(payload).ClipStart(width-2)))
	}
	return list
}
