package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/plugins/internal/wire"
)

// startTimeout measures a process, not a workflow, and so runs on real time.
const startTimeout = 10 * time.Second

var errClosed = fault.Unavailable.New("wftui is stopping")

// process is a running plugin that has answered the handshake.
type process struct {
	*child
	client *wire.Client
	calls  int // under way; guarded by the supervisor's lock
}

// start runs a program and connects to it.
func (h *Host) start(ctx context.Context, p program, log *journal) (*process, error) {
	values, secrets, err := h.config.Settings[p.Name].resolve(filepath.Dir(h.config.Dir))
	if err != nil {
		return nil, err
	}
	how, err := h.prepareLaunch(p)
	if err != nil {
		return nil, err
	}
	log.hide(secrets)
	child := newChild(p, how, log)
	if !h.processes.add(child) {
		return nil, errClosed
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	conn, err := dial(ctx, child)
	var client *wire.Client
	if err == nil {
		client, err = wire.Connect(ctx, conn, values, h.config.Dir)
	}
	// With the socket's name gone, nobody else can connect, and a kill leaves nothing behind.
	// That comes last, or a refused plugin's last words would be about the missing directory.
	defer os.RemoveAll(child.socketDir)
	release := func() {
		child.stop()
		if conn != nil {
			_ = conn.Close()
		}
		h.processes.remove(child)
	}
	if err != nil {
		release()
		return nil, fmt.Errorf("%w%s", err, child.output.lastWords())
	}
	go func() {
		defer release()
		select {
		case <-client.Broken():
		case <-child.exited:
			select { // the stream may still hold outcomes, or be held open by a grandchild
			case <-client.Broken():
			case <-time.After(exitGrace):
			}
		}
	}()
	return &process{child: child, client: client}, nil
}

func dial(ctx context.Context, child *child) (*grpc.ClientConn, error) {
	protocol, err := goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  handshakeConfig,
		Plugins:          goplugin.PluginSet{serviceName: service{}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		GRPCDialOptions:  wire.DialOptions(),
		SkipHostEnv:      true,
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       child.output.stream(),
		SyncStderr:       child.output.stream(),
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: socketRoot()},
		RunnerFunc: func(_ hclog.Logger, handshake *exec.Cmd, socketDir string) (runner.Runner, error) {
			child.env, child.socketDir = append(child.env, handshake.Env...), socketDir
			// go-plugin's own connecting has no deadline; without the process, it gives up.
			context.AfterFunc(ctx, func() {
				if errors.Is(ctx.Err(), context.DeadlineExceeded) {
					child.stop()
				}
			})
			return childRunner{child: child, ctx: ctx}, nil
		},
	}).Client()
	if err != nil {
		return nil, err
	}
	conn, err := protocol.Dispense(serviceName)
	if err != nil {
		return nil, err
	}
	return conn.(*grpc.ClientConn), nil
}

// socketRoot is where each plugin gets a private directory for its socket. That is not in the
// workspace, since a socket's whole path must fit in 104 bytes.
func socketRoot() string {
	if dir := os.TempDir(); len(dir) <= 60 && filepath.IsAbs(dir) {
		return dir
	}
	return "/tmp"
}

func (p *process) broken() bool {
	select {
	case <-p.client.Broken():
		return true
	default:
		return false
	}
}

// processes are all the children of one Host.
type processes struct {
	mu       sync.Mutex
	children map[*child]bool
	closed   bool
}

func (p *processes) add(c *child) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.children == nil {
		p.children = map[*child]bool{}
	}
	if !p.closed {
		p.children[c] = true
	}
	return !p.closed
}

func (p *processes) remove(c *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.children, c)
}

func (p *processes) isClosed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed
}

func (p *processes) close() {
	p.mu.Lock()
	p.closed = true
	children := slices.Collect(maps.Keys(p.children))
	p.mu.Unlock()
	var stopping sync.WaitGroup
	for _, c := range children {
		stopping.Go(c.stop)
	}
	stopping.Wait()
}
