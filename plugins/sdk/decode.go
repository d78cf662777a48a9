package sdk

import (
	"errors"
	"slices"
	"time"

	"github.com/wftui/wftui/plugins/contract"
)

func decodeCall(call *contract.Call) *Call {
	decoded := &Call{
		Instance: call.Instance, Model: call.Model, Step: call.Step, Payload: call.Payload, Initiator: call.Initiator,
		Args: call.Args, Attempt: int(call.Attempt), Key: call.Key, Now: time.UnixMilli(call.NowUnixMs),
		CallbackToken: call.CallbackToken, CallbackURL: call.CallbackUrl, Polling: call.Polling,
	}
	if len(call.Variables) > 0 {
		decoded.Variables = make(Map, len(call.Variables))
	}
	for _, variable := range call.Variables {
		decoded.Variables[variable.Name] = variable.Json
	}
	return decoded
}

func decodeFailure(failure *contract.Failure) error {
	switch {
	case failure == nil:
		return nil
	case failure.Permanent:
		return Permanent(errors.New(failure.Message))
	}
	return errors.New(failure.Message)
}

func decodeNode(encoded *contract.Node, withProps bool) *Node {
	if encoded == nil {
		return nil
	}
	node := &Node{Name: encoded.Name, Type: encoded.Type}
	copy(node.ID[:], encoded.Id)
	if withProps {
		node.Props = decodeProperties(encoded.Properties)
	}
	for _, child := range encoded.Children {
		node.Children = append(node.Children, decodeNode(child, withProps))
	}
	return node
}

func decodeProperties(encoded []*contract.Property) Properties {
	if len(encoded) == 0 {
		return nil
	}
	props := make(Properties, len(encoded))
	for _, property := range encoded {
		value := Value{List: property.List, Items: property.Items, Size: property.Size}
		if property.Type != "" {
			value.Type = Type(max(0, slices.Index(typeNames, property.Type))) // a newer wftui's type reads as text
		}
		props[property.Name] = value
	}
	return props
}
