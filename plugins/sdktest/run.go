package sdktest

import (
	"cmp"
	"context"
	"net"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/internal/wire"
	"github.com/wftui/wftui/plugins/sdk"
)

// Call is what a part is told. Every field is optional.
type Call struct {
	Payload   string
	Args      any // AEM's one string, or Values
	Vars      Values
	Initiator string    // "admin" if empty
	Attempt   int       // 1 if zero
	Now       time.Time // the present if zero

	// For an external step.
	CallbackToken string
	CallbackURL   string
	Polling       bool
}

// Outcome is what an attempt did: its Edits, Variables, Route, Starts, Mails, Terminate, Comment and
// Done, a chooser's Assignee or a rule's Holds, and its Log and Progress.
type Outcome struct {
	sdk.Result           // its Edits include those that later reads have seen
	Log        []string  // such as "INFO tagged count=2"
	Progress   []float64 // as reported, in order
}

// IsPermanent reports whether the engine would give up after this error, instead of retrying.
func IsPermanent(err error) bool { return step.IsPermanent(err) || sdk.IsPermanent(err) }

// MustRun is Run for an attempt that should succeed.
func (s *Site) MustRun(part *sdk.Part, call Call) Outcome {
	s.t.Helper()
	outcome, err := s.Run(part, call)
	s.must(err)
	return outcome
}

// Run makes one attempt at a part. If it succeeds, its edits are committed to
// the site. Workflows that it starts and mails that it sends are only reported.
func (s *Site) Run(part *sdk.Part, call Call) (Outcome, error) {
	s.t.Helper()
	client, disconnect := s.connect(part)
	defer disconnect()
	variables := data.Map{}
	for name, value := range call.Vars {
		variables[name] = s.encode(value)
	}
	run := func(ctx context.Context, call *step.Call, host step.Host) (step.Result, error) {
		return client.Run(ctx, convert.InfoFromSDK(part.Info()), call, host, nil)
	}
	outcome, err := s.sandbox.Run(s.t.Context(), run, &step.Call{
		Instance: 1, Model: "test", Step: part.Info().Name, Key: "test-key", Payload: call.Payload,
		Args: s.encode(call.Args), Variables: variables, Initiator: cmp.Or(call.Initiator, "admin"),
		Attempt: cmp.Or(call.Attempt, 1), Now: cmp.Or(call.Now, time.Now()),
		CallbackToken: call.CallbackToken, CallbackURL: call.CallbackURL, Polling: call.Polling,
	})
	return Outcome{Result: convert.ResultToSDK(outcome.Result), Log: outcome.Log, Progress: outcome.Progress}, err
}

// CheckArgs returns what `model sync` would say of these arguments.
func (s *Site) CheckArgs(part *sdk.Part, args any) error {
	s.t.Helper()
	client, disconnect := s.connect(part)
	defer disconnect()
	problem, err := client.CheckArgs(s.t.Context(), convert.InfoFromSDK(part.Info()), s.encode(args))
	s.must(err)
	return problem
}

func (s *Site) encode(value any) data.Value {
	s.t.Helper()
	encoded, err := data.Of(value)
	s.must(err)
	return encoded
}

// connect serves a part over gRPC on a connection in memory.
func (s *Site) connect(part *sdk.Part) (client *wire.Client, disconnect func()) {
	s.t.Helper()
	listener := bufconn.Listen(1 << 16)
	stop := sdk.ServeOn(listener, "test", "0", part)
	conn, err := grpc.NewClient("passthrough:///memory", append(wire.DialOptions(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))...)
	s.must(err)
	client, err = wire.Connect(s.t.Context(), conn, s.Settings, os.TempDir())
	s.must(err)
	return client, func() {
		_ = conn.Close()
		stop()
	}
}
