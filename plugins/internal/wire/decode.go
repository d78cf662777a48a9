package wire

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
)

// decoder turns messages into the engine's types. A plugin need not be built on the SDK, so it
// checks what those types take for granted, and keeps the first problem.
type decoder struct {
	keepIDs bool // only the repository gives ids out, so those from a plugin are dropped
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
		Args: each(part.Args, func(arg *contract.Arg) step.Arg {
			return step.Arg{Name: arg.Name, Type: arg.Type, Help: arg.Help, Default: arg.Default, Required: arg.Required}
		}),
	}
}

func decodeFailure(failure *contract.Failure) error {
	if failure == nil {
		return nil
	}
	err := errors.New(remark(cmp.Or(failure.Message, "it failed without saying why")))
	if failure.Permanent {
		return step.Permanent(err)
	}
	return err
}

func (d *decoder) call(call *contract.Call) *step.Call {
	return &step.Call{
		Instance: call.Instance, Model: call.Model, Step: call.Step, Payload: call.Payload, Initiator: call.Initiator,
		Args: call.Args, Variables: d.variables(call.Variables), Attempt: int(call.Attempt), Key: call.Key,
		Now: time.UnixMilli(call.NowUnixMs), CallbackToken: call.CallbackToken, CallbackURL: call.CallbackUrl, Polling: call.Polling,
	}
}

func decodeOutcome(kind step.Kind, outcome *contract.Outcome) (step.Result, error) {
	switch {
	case outcome.Failure != nil:
		return step.Result{}, decodeFailure(outcome.Failure)
	case kind != step.KindStep:
		return step.Result{Assignee: outcome.Assignee, Holds: outcome.Holds, Comment: remark(outcome.Comment)}, nil
	}
	var d decoder
	result := step.Result{
		Edits: each(outcome.Edits, d.edit), Variables: d.variables(outcome.Variables), Route: outcome.Route,
		Terminate: outcome.Terminate, Comment: remark(outcome.Comment), Done: outcome.Done,
		Starts: each(outcome.Starts, func(start *contract.Start) step.Start {
			return step.Start{Model: start.Model, Payload: start.Payload, Variables: d.variables(start.Variables)}
		}),
		Mails: each(outcome.Mails, func(mail *contract.Mail) step.Mail {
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
	clean, err := content.CleanPath(path)
	d.note(err)
	return clean
}

func (d *decoder) node(encoded *contract.Node) *content.Node {
	if encoded == nil {
		return nil
	}
	node := &content.Node{Name: encoded.Name, Type: encoded.Type, Props: d.properties(encoded.Properties), Children: each(encoded.Children, d.node)}
	if d.keepIDs {
		copy(node.ID[:], encoded.Id)
	}
	return node
}

func (d *decoder) properties(encoded []*contract.Property) content.Properties {
	if len(encoded) == 0 {
		return nil
	}
	props := make(content.Properties, len(encoded))
	for _, property := range encoded {
		value, err := d.value(property)
		if err != nil {
			d.note(fmt.Errorf("property %s: %w", property.Name, err))
		}
		props[property.Name] = value
	}
	return props
}

func (d *decoder) value(property *contract.Property) (content.Value, error) {
	t, known := content.ParseType(cmp.Or(property.Type, "String"))
	switch {
	case !known:
		return content.Value{}, fmt.Errorf("%.40q is not a type", property.Type)
	case len(property.Items) != 1 && (!property.List || t == content.TypeBinary):
		return content.Value{}, errors.New("it must have exactly one item")
	case t == content.TypeString: // protobuf has checked that it is UTF-8
		return content.Value{List: property.List, Items: property.Items}, nil
	case t == content.TypeBinary:
		return content.Blob(d.binary(&contract.Binary{Sha256: property.Items[0], Size: property.Size})), nil
	}
	value, err := content.ParseList(t, property.Items)
	value.List = property.List
	return value, err
}

var sha256Text = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (d *decoder) binary(binary *contract.Binary) content.Binary {
	if !sha256Text.MatchString(binary.GetSha256()) {
		d.note(fmt.Errorf("%.80q does not name a binary", binary.GetSha256()))
	}
	return content.Binary{Hash: binary.GetSha256(), Size: binary.GetSize()}
}
