package wire

import (
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
)

// callEncoder builds each call's message in the memory of the one before, since a bulk run makes a
// hundred thousand in a second. A message is valid until the next is built.
type callEncoder struct {
	batch         contract.HostBatch
	message       contract.HostMessage
	body          contract.HostMessage_Call
	call          contract.Call
	payload, page nodeEncoder
}

// encode returns a batch of one call. Its outline is that of the payload, unless that is nil.
func (e *callEncoder) encode(id uint64, part partName, call *step.Call, payload *content.Node) *contract.HostBatch {
	e.call = contract.Call{
		Kind: string(part.kind), Name: part.name, Instance: call.Instance, Model: call.Model, Step: call.Step,
		Payload: call.Payload, Initiator: call.Initiator, Args: call.Args, Variables: contract.Variables(call.Variables),
		Attempt: uint32(call.Attempt), Key: call.Key, NowUnixMs: call.Now.UnixMilli(),
		CallbackToken: call.CallbackToken, CallbackUrl: call.CallbackURL, Polling: call.Polling,
	}
	if payload != nil {
		e.call.Outline = e.payload.encode(payload)
		if body := payload.Child(content.ContentName); body != nil {
			e.call.Outline.Children = append(e.call.Outline.Children, e.page.encode(body))
		}
	}
	e.body.Call = &e.call
	e.message.CallId, e.message.Body = id, &e.body
	e.batch.Messages = append(e.batch.Messages[:0], &e.message)
	return &e.batch
}
