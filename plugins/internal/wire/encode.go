package wire

import (
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

func encodeCall(part step.Info, call *step.Call, payload *content.Node) *contract.Call {
	encoded := &contract.Call{
		Kind: string(part.Kind), Name: part.Name, Instance: call.Instance, Model: call.Model, Step: call.Step,
		Payload: call.Payload, Initiator: call.Initiator, Args: call.Args, Variables: contract.Variables(call.Variables),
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

func encodeFailure(err error) *contract.Failure {
	if err == nil {
		return nil
	}
	return &contract.Failure{Message: batch.Remark(err.Error()), Permanent: step.IsPermanent(err)}
}

func encodeNode(node *content.Node) *contract.Node {
	if node == nil {
		return nil
	}
	encoded := encodeAlone(node)
	encoded.Children = batch.Each(node.Children, encodeNode)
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
