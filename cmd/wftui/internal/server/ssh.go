package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"syscall"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/net/netutil"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/fault"
)

// Limits on SSH.
const (
	maxConnections        = 4096 // on each listener; further ones wait
	maxHandshakesPerHost  = 256
	maxConnectionsPerUser = 256
	maxSessionsPerUser    = 256
	maxFailedAttempts     = 20          // as many keys again may be only offered, since an agent tries all that it has
	handshakeTimeout      = time.Minute // includes confirming the host key and typing a passphrase
)

// sshServer offers sessions and nothing else: no forwarding, subsystem or agent.
type sshServer struct {
	*Server
	listener        net.Listener
	protocol        *ssh.Server
	idleTimeout     time.Duration
	authoritiesFile string // "" if no certificate is accepted

	handshakes, connections, sessions *quota

	stopping  context.Context
	beginStop context.CancelFunc
	// open is read-locked by each session, so that stop can wait for them while others still arrive.
	open sync.RWMutex
	// consoles is the same for each console, and for endConsoles.
	consoles sync.RWMutex
}

func listenSSH(server *Server, ws *workspace.Workspace, settings workspace.SSHSettings) (*sshServer, error) {
	s := &sshServer{
		Server:      server,
		idleTimeout: time.Duration(settings.IdleTimeout),
		handshakes:  newQuota(maxHandshakesPerHost),
		connections: newQuota(maxConnectionsPerUser),
		sessions:    newQuota(maxSessionsPerUser),
	}
	if settings.UserCA != "" {
		s.authoritiesFile = ws.Path(settings.UserCA)
		if _, err := readAuthorities(s.authoritiesFile); err != nil {
			return nil, fmt.Errorf("ssh.user_ca: %w", err)
		}
	}
	listener, err := net.Listen("tcp", settings.Listen)
	if err != nil {
		return nil, err
	}
	s.listener = netutil.LimitListener(listener, maxConnections)
	s.stopping, s.beginStop = context.WithCancel(context.Background())
	return s, nil
}

// prepare needs the store, which may have the host key.
func (s *sshServer) prepare() error {
	hostKey, err := s.owner.HostKey()
	if err != nil {
		return err
	}
	protocol, err := wish.NewServer(wish.WithHostKeyPEM(hostKey), wish.WithVersion("wftui"), wish.WithPublicKeyAuth(s.knowsKey))
	if err != nil {
		return err
	}
	protocol.Handler = s.serveSession
	protocol.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.openChannel}
	protocol.ConnCallback = s.accept
	protocol.ServerConfigCallback = s.handshake
	protocol.ConnectionFailedCallback = s.logFailure
	protocol.HandshakeTimeout = handshakeTimeout
	s.protocol = protocol
	return nil
}

func (s *sshServer) serve() error {
	s.logger.Info("SSH host key", "fingerprint", gossh.FingerprintSHA256(s.protocol.HostSigners[0].PublicKey()))
	return s.protocol.Serve(s.listener)
}

// stop follows endConsoles. It ends the commands when they are done or grace ends.
func (s *sshServer) stop(grace context.Context) {
	s.listener.Close()
	defer s.protocol.Close()
	defer context.AfterFunc(grace, func() { s.protocol.Close() })()
	s.open.Lock() // for good: no session starts from here on
}

// knowsKey is asked before the client has proven that the key is theirs, so it decides nothing else.
// While keys cannot be looked up it lets each go on to signIn, which says why it refuses.
func (s *sshServer) knowsKey(ctx ssh.Context, key ssh.PublicKey) bool {
	proof, err := s.credentialOf(key, ctx.User(), ctx.RemoteAddr())
	if err != nil {
		s.logger.Info("SSH certificate refused", "remote", ctx.RemoteAddr().String(), "error", err)
		return false
	}
	_, err = s.identify(ctx, proof)
	return err == nil || fault.CodeOf(err) == fault.Unavailable
}

// logFailure passes over a client that hangs up before it tries to sign in, as a load balancer's check does.
func (s *sshServer) logFailure(conn net.Conn, err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) {
		if _, tried := errors.AsType[*gossh.ServerAuthError](err); !tried {
			return
		}
	}
	s.metrics.refused.WithLabelValues(string(viaSSH)).Inc()
	s.logger.Info("SSH sign-in failed", "remote", conn.RemoteAddr().String(), "error", err)
}
