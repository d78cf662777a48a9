package sdk

import (
	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

func encodePart(part *Part) *contract.Part {
	info := part.info
	return &contract.Part{
		Kind: string(info.Kind), Name: info.Name, Label: info.Label, Outside: info.Outside,
		Concurrency: uint32(max(0, info.Concurrency)), TimeoutMs: uint64(max(0, info.Timeout.Milliseconds())),
		Args: batch.Each(info.Args, func(arg Arg) *contract.Arg {
			return &contract.Arg{Name: arg.Name, Type: arg.Type, Help: arg.Help, Default: arg.Default, Required: arg.Required}
		}),
	}
}

func encodeOutcome(result Result, err error) *contract.Outcome {
	if err != nil {
		return &contract.Outcome{Failure: encodeFailure(err)}
	}
	return &contract.Outcome{
		Edits: batch.Each(result.Edits, encodeEdit), Variables: contract.Variables(result.Variables), Route: result.Route,
		Terminate: result.Terminate, Comment: result.Comment, Done: result.Done, Assignee: result.Assignee, Holds: result.Holds,
		Starts: batch.Each(result.Starts, func(start Start) *contract.Start {
			return &contract.Start{Model: start.Model, Payload: start.Payload, Variables: contract.Variables(start.Variables)}
		}),
		Mails: batch.Each(result.Mails, func(mail Mail) *contract.Mail {
			return &contract.Mail{To: mail.To, Cc: mail.Cc, Subject: mail.Subject, Text: mail.Text}
		}),
	}
}

func encodeFailure(err error) *contract.Failure {
	if err == nil {
		return nil
	}
	return &contract.Failure{Message: batch.Remark(err.Error()), Permanent: IsPermanent(err)}
}

func encodeEdit(edit Edit) *contract.Edit {
	return &contract.Edit{
		Op: string(edit.Op), Path: edit.Path, Properties: encodeProperties(edit.Props), Unset: edit.Unset,
		Node: encodeNode(edit.Node), To: edit.To, Before: edit.Before, Label: edit.Label,
	}
}

func encodeNode(node *Node) *contract.Node {
	if node == nil {
		return nil
	}
	return &contract.Node{Name: node.Name, Type: node.Type, Properties: encodeProperties(node.Props), Children: batch.Each(node.Children, encodeNode)}
}

func encodeProperties(props Properties) (encoded []*contract.Property) {
	for name, value := range props {
		encoded = append(encoded, &contract.Property{Name: name, Type: value.Type.String(), List: value.List, Items: value.Items, Size: value.Size})
	}
	return encoded
}
