package sdk

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"

	"google.golang.org/grpc"

	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

// ServeOn serves parts on a listener in the background, with no handshake. Serve and package sdktest call it.
func ServeOn(listener net.Listener, name, version string, parts ...*Part) (stop func()) {
	rpc := grpc.NewServer(grpc.MaxRecvMsgSize(contract.MaxBatchBytes), grpc.InitialWindowSize(batch.Window), grpc.InitialConnWindowSize(batch.Window))
	contract.RegisterPluginServer(rpc, &server{name: name, version: version, parts: parts})
	go func() { _ = rpc.Serve(listener) }() // the other end reports a connection that fails
	return rpc.Stop
}

// server is the plugin's end of the protocol.
type server struct {
	contract.UnimplementedPluginServer
	name, version string
	parts         []*Part
	settings      map[string]string // set before Run is opened
}

func (s *server) Describe(context.Context, *contract.Empty) (*contract.Description, error) {
	return &contract.Description{Name: s.name, Version: s.version, Parts: batch.Each(s.parts, encodePart)}, nil
}

func (s *server) Configure(_ context.Context, settings *contract.Settings) (*contract.Empty, error) {
	s.settings = settings.Values
	return new(contract.Empty), nil
}

func (s *server) CheckArgs(ctx context.Context, check *contract.ArgsCheck) (*contract.ArgsVerdict, error) {
	part, err := s.find(check.Kind, check.Name)
	if err == nil {
		err = part.CheckArgs(ctx, check.Args)
	}
	return &contract.ArgsVerdict{Problem: encodeFailure(err).GetMessage()}, nil
}

func (s *server) find(kind, name string) (*Part, error) {
	i := slices.IndexFunc(s.parts, func(part *Part) bool { return part.info.Name == name && string(part.info.Kind) == kind })
	if i < 0 {
		return nil, Permanent(fmt.Errorf("the plugin %s has no %s named %s", s.name, kind, name))
	}
	return s.parts[i], nil
}

func (s *server) Run(stream contract.Plugin_RunServer) error {
	calls := &session{server: s, out: batch.NewOutbox(), idle: make(chan *remoteHost), running: map[uint64]*remoteHost{}}
	defer calls.end()
	go calls.out.Pump(stream.Context(), stream.SendMsg)
	for {
		received, err := stream.Recv()
		if err != nil {
			return err
		}
		calls.deliver(received.Messages)
	}
}

// session is the calls of one stream.
type session struct {
	*server
	out  *batch.Outbox
	idle chan *remoteHost // reaches a goroutine that has finished its call

	mu      sync.Mutex
	running map[uint64]*remoteHost
}

func (s *session) deliver(messages []*contract.HostMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, message := range messages {
		if call := message.GetCall(); call != nil {
			host := newRemoteHost(message.CallId, s.out, call, s.settings)
			s.running[message.CallId] = host
			s.begin(host)
		} else if host := s.running[message.CallId]; host != nil {
			host.deliver(message)
		}
	}
}

// begin reuses goroutines, since growing a new one's stack costs more than a simple step does.
func (s *session) begin(host *remoteHost) {
	select {
	case s.idle <- host:
	default:
		go func() {
			for next := host; next != nil; next = <-s.idle {
				s.run(next)
			}
		}()
	}
}

func (s *session) end() {
	close(s.idle)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, host := range s.running {
		host.cancel()
	}
}

var errNoReturn = errors.New("the part ended its goroutine without returning")

// run leaves the part's deadline to wftui, where an administrator can change it.
func (s *session) run(host *remoteHost) {
	var result Result
	err := errNoReturn
	defer func() {
		s.mu.Lock()
		delete(s.running, host.callID)
		s.mu.Unlock()
		host.finish(result, err)
	}()
	part, missing := s.find(host.call.Kind, host.call.Name)
	if missing != nil {
		err = missing
		return
	}
	result, err = part.attempt(host.ctx, decodeCall(host.call), host)
}
