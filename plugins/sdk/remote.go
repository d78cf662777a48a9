package sdk

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

// remoteHost is the Host of one call, at the other end of the stream.
type remoteHost struct {
	ctx      context.Context // ends with the call
	cancel   context.CancelFunc
	callID   uint64
	out      *batch.Outbox
	call     *contract.Call
	settings map[string]string

	asking sync.Mutex // the host serves one request at a time
	// awaited takes the answer to the latest request. Most calls make none.
	awaited atomic.Pointer[chan *contract.Answer]
}

func newRemoteHost(callID uint64, out *batch.Outbox, call *contract.Call, settings map[string]string) *remoteHost {
	h := &remoteHost{callID: callID, out: out, call: call, settings: settings}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	return h
}

func (h *remoteHost) deliver(message *contract.HostMessage) {
	switch body := message.Body.(type) {
	case *contract.HostMessage_Cancel:
		h.cancel()
	case *contract.HostMessage_Answer:
		if answer := h.awaited.Swap(nil); answer != nil { // otherwise nobody asked
			*answer <- body.Answer
		}
	}
}

func (h *remoteHost) send(message *contract.PluginMessage) error {
	message.CallId = h.callID
	return Permanent(h.out.Put(&contract.PluginBatch{Messages: []*contract.PluginMessage{message}}))
}

func (h *remoteHost) finish(result Result, err error) {
	h.cancel()
	if unfit := h.send(&contract.PluginMessage{Body: &contract.PluginMessage_Outcome{Outcome: encodeOutcome(result, err)}}); unfit != nil {
		h.finish(Result{}, unfit) // a failure always fits
	}
}

func (h *remoteHost) ask(request *contract.Request) (*contract.Answer, error) {
	h.asking.Lock()
	defer h.asking.Unlock()
	if err := h.ctx.Err(); err != nil {
		return nil, err
	}
	answers := make(chan *contract.Answer, 1)
	h.awaited.Store(&answers)
	if err := h.send(&contract.PluginMessage{Body: &contract.PluginMessage_Request{Request: request}}); err != nil {
		return nil, err
	}
	select {
	case answer := <-answers:
		return answer, decodeFailure(answer.Failure)
	case <-h.ctx.Done():
		return nil, h.ctx.Err()
	}
}

func (h *remoteHost) Outline(withProps bool) *Node { return decodeNode(h.call.Outline, withProps) }

func (h *remoteHost) Setting(name string) string { return h.settings[name] }

func (h *remoteHost) Node(path string) (*Node, error) {
	answer, err := h.ask(&contract.Request{Body: &contract.Request_Node{Node: path}})
	return decodeNode(answer.GetNode(), true), err
}

func (h *remoteHost) Children(path string) ([]string, error) {
	answer, err := h.ask(&contract.Request{Body: &contract.Request_Children{Children: path}})
	return answer.GetNames(), err
}

func (h *remoteHost) Query(_ context.Context, statement string) ([]string, error) {
	answer, err := h.ask(&contract.Request{Body: &contract.Request_Query{Query: statement}})
	return answer.GetNames(), err
}

func (h *remoteHost) Stage(edits []Edit) error {
	_, err := h.ask(&contract.Request{Body: &contract.Request_Stage{Stage: &contract.Edits{Edits: batch.Each(edits, encodeEdit)}}})
	return err
}

// Log waits for the host, so a line that was logged survives a crash on the next. Like Progress, it
// fails only once the call is over.
func (h *remoteHost) Log(level slog.Level, message string) {
	_, _ = h.ask(&contract.Request{Body: &contract.Request_Log{Log: &contract.Log{Level: int32(level), Message: batch.Remark(message)}}})
}

func (h *remoteHost) Progress(done float64, message string) {
	_, _ = h.ask(&contract.Request{Body: &contract.Request_Progress{Progress: &contract.Progress{Done: done, Message: batch.Remark(message)}}})
}
