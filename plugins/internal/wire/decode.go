package wire

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
	"github.com/wftui/wftui/plugins/internal/convert"
)

// decoder turns messages into the engine's types. A plugin need not be built on the SDK, so it
// checks what those types take for granted, and keeps the first problem.
type decoder struct {
	problem error
}

func (d *decoder) note(problem error) {
	if d.problem == nil {
		d.problem = step.Permanent(problem)
	}
}

func decodePart(part *contract.Part) step.Info {
	return step.Info{
		Kind: step.Kind(part.Kind), Name: part.Name, Label: part.Label, Outside: part.Outside,
		Concurrency: int(part.Concurrency), Timeout: time.Duration(part.TimeoutMs) * time.Millisecond,
		Args: batch.Each(part.Args, func(arg *contract.Arg) step.Arg {
			return step.Arg{Name: arg.Name, Type: arg.Type, Help: arg.Help, Default: arg.Default, Required: arg.Required}
		}),
	}
}

func decodeFailure(failure *contract.Failure) error {
	if failure == nil {
		return nil
	}
	err := errors.New(batch.Remark(cmp.Or(failure.Message, "it failed without saying why")))
	if failure.Permanent {
		return step.Permanent(err)
	}
	return err
}

func decodeOutcome(kind step.Kind, outcome *contract.Outcome) (step.Result, error) {
	switch {
	case outcome.Failure != nil:
		return step.Result{}, decodeFailure(outcome.Failure)
	case kind != step.KindStep:
		return step.Result{Assignee: outcome.Assignee, Holds: outcome.Holds, Comment: batch.Remark(outcome.Comment)}, nil
	}
	var d decoder
	result := step.Result{
		Edits: batch.Each(outcome.Edits, d.edit), Variables: d.variables(outcome.Variables), Route: outcome.Route,
		Terminate: outcome.Terminate, Comment: batch.Remark(outcome.Comment), Done: outcome.Done,
		Starts: batch.Each(outcome.Starts, func(start *contract.Start) step.Start {
			return step.Start{Model: start.Model, Payload: start.Payload, Variables: d.variables(start.Variables)}
		}),
		Mails: batch.Each(outcome.Mails, func(mail *contract.Mail) step.Mail {
			return step.Mail{To: mail.To, Cc: mail.Cc, Subject: mail.Subject, Text: mail.Text}
		}),
	}
	if d.problem != nil {
		return step.Result{}, d.problem
	}
	return result, nil
}

func (d *decoder) variables(encoded []*contract.Variable) data.Map {
	if len(encoded) == 0 {
		return nil
	}
	variables := make(data.Map, len(encoded))
	for _, variable := range encoded {
		var value data.Value
		if len(variable.Json) > 0 && value.UnmarshalJSON(variable.Json) != nil {
			d.note(fmt.Errorf("the variable %q is not JSON", variable.Name))
		}
		variables[variable.Name] = value
	}
	return variables
}

func (d *decoder) edit(edit *contract.Edit) content.Edit {
	return content.Edit{
		Op: content.Op(edit.Op), Path: d.path(edit.Path), Props: d.properties(edit.Properties), Unset: edit.Unset,
		Node: d.node(edit.Node), To: edit.To, Before: edit.Before, Label: edit.Label,
	}
}

func (d *decoder) path(path string) string {
	clean, err := step.CleanPath(path)
	d.note(err)
	return clean
}

func (d *decoder) node(encoded *contract.Node) *content.Node {
	if encoded == nil {
		return nil
	}
	// Only the repository gives ids out, so those from a plugin are dropped.
	return &content.Node{Name: encoded.Name, Type: encoded.Type, Props: d.properties(encoded.Properties), Children: batch.Each(encoded.Children, d.node)}
}

func (d *decoder) properties(encoded []*contract.Property) content.Properties {
	if len(encoded) == 0 {
		return nil
	}
	props := make(content.Properties, len(encoded))
	for _, property := range encoded {
		value, err := convert.CheckedValue(property.Type, property.List, property.Items, property.Size)
		if err != nil {
			d.note(fmt.Errorf("property %s: %w", property.Name, err))
		}
		props[property.Name] = value
	}
	return props
}

func (d *decoder) binary(binary *contract.Binary) content.Binary {
	checked, err := convert.CheckedBinary(binary.GetSha256(), binary.GetSize())
	d.note(err)
	return checked
}
