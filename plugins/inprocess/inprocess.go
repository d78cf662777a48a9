// Package inprocess lets the engine call a part that is written on the SDK directly, with no plugin process.
package inprocess

import (
	"context"
	"io"
	"log/slog"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/internal/batch"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

// Handler returns the part as the engine calls it.
func Handler(part *sdk.Part) step.Handler { return handler{part, convert.InfoFromSDK(part.Info())} }

// Handlers is Handler for each part.
func Handlers(parts ...*sdk.Part) []step.Handler { return batch.Each(parts, Handler) }

type handler struct {
	part *sdk.Part
	info step.Info
}

func (h handler) Info() step.Info { return h.info }

func (h handler) CheckArgs(ctx context.Context, args data.Value) error {
	return h.part.CheckArgs(ctx, sdk.JSON(args))
}

func (h handler) Run(ctx context.Context, call *step.Call, engine step.Host) (step.Result, error) {
	host := &host{engine: engine, call: convert.CallToSDK(call)}
	result, err := h.part.Run(ctx, &host.call, host)
	if sdk.IsPermanent(err) {
		err = step.Permanent(err)
	}
	if err != nil {
		return step.Result{}, err
	}
	return convert.ResultFromSDK(result)
}

// host presents the engine to the SDK during one call.
type host struct {
	engine step.Host
	call   sdk.Call
}

// Outline spares converting all the nodes of a page for a step that needs only its top.
func (h *host) Outline(withProps bool) *sdk.Node {
	if !strings.HasPrefix(h.call.Payload, "/") {
		return nil
	}
	payload, _ := step.Outline(h.engine, h.call.Payload) // the SDK asks again, and gets the error
	if payload == nil {
		return nil
	}
	alone := func(node *content.Node) *sdk.Node {
		converted := &sdk.Node{Name: node.Name, Type: node.Type}
		if withProps {
			converted.Props = convert.PropertiesToSDK(node.Props)
		}
		return converted
	}
	outline := alone(payload)
	if body := payload.Child(content.ContentName); body != nil {
		outline.Children = []*sdk.Node{alone(body)}
	}
	return outline
}

func (h *host) Node(path string) (*sdk.Node, error) {
	path, err := step.CleanPath(path)
	if err != nil {
		return nil, step.Permanent(err)
	}
	node, err := h.engine.Node(path)
	return convert.NodeToSDK(node), err
}

func (h *host) Children(path string) ([]string, error) {
	path, err := step.CleanPath(path)
	if err != nil {
		return nil, step.Permanent(err)
	}
	return h.engine.Children(path)
}

func (h *host) Query(ctx context.Context, statement string) ([]string, error) {
	return h.engine.Query(ctx, statement)
}

func (h *host) Stage(edits []sdk.Edit) error {
	converted, err := convert.EditsFromSDK(edits)
	if err != nil {
		return err
	}
	return h.engine.Stage(converted)
}

func (h *host) OpenBinary(binary sdk.Binary) (io.ReadCloser, error) {
	return h.engine.OpenBinary(content.Binary(binary))
}

func (h *host) StoreBinary(bytes io.Reader) (sdk.Binary, error) {
	binary, err := h.engine.StoreBinary(bytes)
	return sdk.Binary(binary), err
}

func (*host) Setting(string) string { return "" }

func (h *host) Log(level slog.Level, message string) { h.engine.Log(level, message) }

func (h *host) Progress(done float64, message string) { h.engine.Progress(done, message) }
