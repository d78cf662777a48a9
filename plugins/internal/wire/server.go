package wire

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"google.golang.org/grpc"

	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
)

// window is how much may be under way before gRPC waits for the reader. Fixing it also spares the
// pings that gRPC would size it with.
const window = 4 << 20

// NewGRPCServer returns a gRPC server with the protocol's limits.
func NewGRPCServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.MaxRecvMsgSize(contract.MaxBatchBytes), grpc.InitialWindowSize(window), grpc.InitialConnWindowSize(window))...)
}

// Server serves handlers to a host.
type Server struct {
	contract.UnimplementedPluginServer
	name, version string
	handlers      []step.Handler
	settings      map[string]string // set before Run is opened
}

// NewServer returns the server of a plugin.
func NewServer(name, version string, handlers []step.Handler) *Server {
	return &Server{name: name, version: version, handlers: handlers}
}

// Describe implements contract.PluginServer.
func (s *Server) Describe(context.Context, *contract.Empty) (*contract.Description, error) {
	parts := each(s.handlers, func(handler step.Handler) *contract.Part { return encodePart(handler.Info()) })
	return &contract.Description{Name: s.name, Version: s.version, Parts: parts}, nil
}

// Configure implements contract.PluginServer.
func (s *Server) Configure(_ context.Context, settings *contract.Settings) (*contract.Empty, error) {
	s.settings = settings.Values
	return new(contract.Empty), nil
}

// CheckArgs implements contract.PluginServer.
func (s *Server) CheckArgs(ctx context.Context, check *contract.ArgsCheck) (*contract.ArgsVerdict, error) {
	handler, err := s.find(check.Kind, check.Name)
	if err == nil {
		err = handler.CheckArgs(ctx, check.Args)
	}
	return &contract.ArgsVerdict{Problem: encodeFailure(err).GetMessage()}, nil
}

func (s *Server) find(kind, name string) (step.Handler, error) {
	i := slices.IndexFunc(s.handlers, func(handler step.Handler) bool {
		info := handler.Info()
		return info.Name == name && string(info.Kind) == kind
	})
	if i < 0 {
		return nil, step.Permanent(fmt.Errorf("the plugin %s has no %s named %s", s.name, kind, name))
	}
	return s.handlers[i], nil
}

// Run implements contract.PluginServer.
func (s *Server) Run(stream contract.Plugin_RunServer) error {
	ctx, out := stream.Context(), newOutbox()
	go out.pump(ctx, stream.SendMsg)
	var mu sync.Mutex
	running := map[uint64]*remoteHost{}
	for {
		batch, err := stream.Recv()
		if err != nil {
			mu.Lock()
			defer mu.Unlock()
			for _, host := range running {
				host.cancel()
			}
			return err
		}
		mu.Lock()
		for _, message := range batch.Messages {
			if call := message.GetCall(); call != nil {
				host := newRemoteHost(message.CallId, out, call.Outline, s.settings)
				running[host.callID] = host
				go s.run(call, host, func() {
					mu.Lock()
					defer mu.Unlock()
					delete(running, host.callID)
				})
			} else if host := running[message.CallId]; host != nil {
				host.deliver(message)
			}
		}
		mu.Unlock()
	}
}

var errNoReturn = errors.New("the part ended its goroutine without returning")

func (s *Server) run(call *contract.Call, host *remoteHost, forget func()) {
	var result step.Result
	err := errNoReturn
	defer func() {
		forget()
		host.finish(result, err)
	}()
	handler, missing := s.find(call.Kind, call.Name)
	if missing != nil {
		err = missing
		return
	}
	result, err = handler.Run(host.ctx, new(decoder).call(call), host)
}
