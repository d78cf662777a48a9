package convert

import (
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/internal/batch"
	"github.com/wftui/wftui/plugins/sdk"
)

// CallToSDK converts a call.
func CallToSDK(call *step.Call) sdk.Call {
	return sdk.Call{
		Instance: call.Instance, Model: call.Model, Step: call.Step, Payload: call.Payload, Initiator: call.Initiator,
		Args: sdk.JSON(call.Args), Variables: retype[sdk.JSON](call.Variables), Attempt: call.Attempt, Key: call.Key, Now: call.Now,
		CallbackToken: call.CallbackToken, CallbackURL: call.CallbackURL, Polling: call.Polling,
	}
}

// ResultToSDK converts what a part did.
func ResultToSDK(result step.Result) sdk.Result {
	return sdk.Result{
		Variables: retype[sdk.JSON](result.Variables), Route: result.Route, Terminate: result.Terminate,
		Comment: result.Comment, Done: result.Done, Assignee: result.Assignee, Holds: result.Holds,
		Mails: batch.Each(result.Mails, func(mail step.Mail) sdk.Mail { return sdk.Mail(mail) }),
		Starts: batch.Each(result.Starts, func(start step.Start) sdk.Start {
			return sdk.Start{Model: start.Model, Payload: start.Payload, Variables: retype[sdk.JSON](start.Variables)}
		}),
		Edits: batch.Each(result.Edits, func(edit content.Edit) sdk.Edit {
			return sdk.Edit{
				Op: sdk.Op(edit.Op), Path: edit.Path, Props: PropertiesToSDK(edit.Props), Unset: edit.Unset,
				Node: NodeToSDK(edit.Node), To: edit.To, Before: edit.Before, Label: edit.Label,
			}
		}),
	}
}

// NodeToSDK converts a tree, which may be nil.
func NodeToSDK(node *content.Node) *sdk.Node {
	if node == nil {
		return nil
	}
	return &sdk.Node{
		ID: sdk.ID(node.ID), Name: node.Name, Type: node.Type, Props: PropertiesToSDK(node.Props), Children: batch.Each(node.Children, NodeToSDK),
	}
}

// PropertiesToSDK converts a node's properties.
func PropertiesToSDK(props content.Properties) sdk.Properties {
	if len(props) == 0 {
		return nil
	}
	converted := make(sdk.Properties, len(props))
	for name, value := range props {
		converted[name] = valueToSDK(value)
	}
	return converted
}

// valueToSDK relies on both sides numbering the types alike, which a test holds them to.
func valueToSDK(value content.Value) sdk.Value {
	return sdk.Value{Type: sdk.Type(value.Type), List: value.List, Items: value.Items, Size: value.Size}
}
