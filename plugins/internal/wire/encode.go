package wire

import (
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
)

func each[From, To any](list []From, convert func(From) To) []To {
	if len(list) == 0 {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func encodePart(info step.Info) *contract.Part {
	return &contract.Part{
		Kind: string(info.Kind), Name: info.Name, Label: info.Label, Outside: info.Outside,
		Concurrency: uint32(max(0, info.Concurrency)), TimeoutMs: uint64(max(0, info.Timeout.Milliseconds())),
		Args: each(info.Args, func(arg step.Arg) *contract.Arg {
			return &contract.Arg{Name: arg.Name, Type: arg.Type, Help: arg.Help, Default: arg.Default, Required: arg.Required}
		}),
	}
}

func encodeCall(part step.Info, call *step.Call, payload *content.Node) *contract.Call {
	encoded := &contract.Call{
		Kind: string(part.Kind), Name: part.Name, Instance: call.Instance, Model: call.Model, Step: call.Step,
		Payload: call.Payload, Initiator: call.Initiator, Args: call.Args, Variables: encodeVariables(call.Variables),
		Attempt: uint32(call.Attempt), Key: call.Key, NowUnixMs: call.Now.UnixMilli(),
		CallbackToken: call.CallbackToken, CallbackUrl: call.CallbackURL, Polling: call.Polling,
	}
	if payload != nil {
		encoded.Outline = encodeAlone(payload)
		if body := payload.Child(content.ContentName); body != nil {
			encoded.Outline.Children = []*contract.Node{encodeAlone(body)}
		}
	}
	return encoded
}

func encodeOutcome(result step.Result, err error) *contract.Outcome {
	if err != nil {
		return &contract.Outcome{Failure: encodeFailure(err)}
	}
	return &contract.Outcome{
		Edits: each(result.Edits, encodeEdit), Variables: encodeVariables(result.Variables), Route: result.Route,
		Terminate: result.Terminate, Comment: result.Comment, Done: result.Done, Assignee: result.Assignee, Holds: result.Holds,
		Starts: each(result.Starts, func(start step.Start) *contract.Start {
			return &contract.Start{Model: start.Model, Payload: start.Payload, Variables: encodeVariables(start.Variables)}
		}),
		Mails: each(result.Mails, func(mail step.Mail) *contract.Mail {
			return &contract.Mail{To: mail.To, Cc: mail.Cc, Subject: mail.Subject, Text: mail.Text}
		}),
	}
}

func encodeFailure(err error) *contract.Failure {
	if err == nil {
		return nil
	}
	return &contract.Failure{Message: remark(err.Error()), Permanent: step.IsPermanent(err)}
}

// remark makes text for people fit to send and to keep: UTF-8, and of bounded length.
func remark(s string) string {
	const longest = 4 << 10
	if len(s) > longest {
		s = s[:longest] + "…"
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

func encodeVariables(variables data.Map) []*contract.Variable {
	encoded := make([]*contract.Variable, 0, len(variables))
	for name, value := range variables {
		encoded = append(encoded, &contract.Variable{Name: name, Json: value})
	}
	return encoded
}

func encodeEdit(edit content.Edit) *contract.Edit {
	return &contract.Edit{
		Op: string(edit.Op), Path: edit.Path, Properties: encodeProperties(edit.Props), Unset: edit.Unset,
		Node: encodeNode(edit.Node), To: edit.To, Before: edit.Before, Label: edit.Label,
	}
}

func encodeNode(node *content.Node) *contract.Node {
	if node == nil {
		return nil
	}
	encoded := encodeAlone(node)
	encoded.Children = each(node.Children, encodeNode)
	return encoded
}

func encodeAlone(node *content.Node) *contract.Node {
	return &contract.Node{Id: node.ID[:], Name: node.Name, Type: node.Type, Properties: encodeProperties(node.Props)}
}

func encodeProperties(props content.Properties) []*contract.Property {
	encoded, block := make([]*contract.Property, 0, len(props)), make([]contract.Property, len(props)) // one allocation for all
	for name, value := range props {
		property := &block[len(encoded)]
		property.Name, property.List, property.Items, property.Size = name, value.List, value.Items, value.Size
		if value.Type != content.TypeString {
			property.Type = value.Type.String()
		}
		encoded = append(encoded, property)
	}
	return encoded
}

func encodeBinary(binary content.Binary) *contract.Binary {
	return &contract.Binary{Sha256: binary.Hash, Size: binary.Size}
}
