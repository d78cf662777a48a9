package sdk

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"

	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/wire"
)

// Serve is a plugin's main function: it serves the parts until wftui stops the plugin, or is gone.
// Print nothing to standard output before calling it. Afterwards, all output goes to the plugin's log.
//
// The name is made of lower-case letters, digits, ".", "_" and "-".
func Serve(name, version string, parts ...*Part) {
	if os.Getenv(contract.CookieName) != contract.CookieValue {
		fmt.Fprintf(os.Stderr, "This is %s %s, a plugin for wftui. Install it with:\n\n  wftui plugin install %s\n", name, version, os.Args[0])
		os.Exit(2)
	}
	handlers := make([]step.Handler, len(parts))
	for i, part := range parts {
		handlers[i] = served{part}
	}
	server := directOutput{wire.NewServer(name, version, handlers), os.Stdout, os.Stderr}
	stopped := make(chan struct{}, 2)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // the host holds it open for as long as it lives
		stopped <- struct{}{}
	}()
	go func() {
		goplugin.Serve(&goplugin.ServeConfig{
			HandshakeConfig: wire.Handshake, Plugins: wire.PluginSet(server), GRPCServer: wire.NewGRPCServer,
			Logger: hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: server.stderr}),
		})
		stopped <- struct{}{}
	}()
	<-stopped
}

// served leaves a part's deadline to the host, where an administrator can change it.
type served struct{ *Part }

func (s served) Run(ctx context.Context, call *step.Call, host step.Host) (step.Result, error) {
	return s.attempt(ctx, call, host)
}

// directOutput takes back the standard streams at the host's first request. go-plugin diverts them
// through gRPC, which loses just the lines that matter: the last ones before an exit.
type directOutput struct {
	*wire.Server
	stdout, stderr *os.File
}

func (d directOutput) Describe(ctx context.Context, request *contract.Empty) (*contract.Description, error) {
	os.Stdout, os.Stderr = d.stdout, d.stderr
	return d.Server.Describe(ctx, request)
}
