package server

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/wftui/wftui/core/fault"
)

// keepaliveInterval is how often a client is asked for a sign of life, and how long it has to give one.
const keepaliveInterval = time.Minute

// connection is one client's SSH connection, which may carry several sessions.
type connection struct {
	net.Conn
	endHandshake func()
	user         string          // set once the key is proven, before any session opens
	valid        context.Context // likewise; it ends once the key no longer signs the user in
	open         sync.RWMutex    // each session holds it for reading
	sessions     atomic.Int32
	used         atomic.Bool // a session has opened since the last keepalive
}

// awaitSessions gives sessions that were told to end a moment to restore the client's terminal.
func (c *connection) awaitSessions() {
	const patience = 2 * time.Second
	defer time.AfterFunc(patience, func() { _ = c.Close() }).Stop()
	c.open.Lock() // for good, so that no other opens
}

type connectionKey struct{}

func connectionOf(ctx ssh.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

// accept returns nil to turn a connection away.
func (s *sshServer) accept(ctx ssh.Context, conn net.Conn) net.Conn {
	host, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
	release, ok := s.handshakes.take(host)
	if !ok {
		s.logFailure(conn, errors.New("too many sign-ins at once from this address"))
		return nil
	}
	context.AfterFunc(ctx, release)
	ctx.SetValue(connectionKey{}, &connection{Conn: conn, endHandshake: release})
	return conn
}

func (s *sshServer) handshake(ctx ssh.Context) *gossh.ServerConfig {
	secure := gossh.SupportedAlgorithms() // the defaults have SHA-1 too
	secure.MACs = slices.DeleteFunc(secure.MACs, func(name string) bool { return strings.Contains(name, "sha1") })
	return &gossh.ServerConfig{
		Config:                  gossh.Config{KeyExchanges: secure.KeyExchanges, Ciphers: secure.Ciphers, MACs: secure.MACs},
		PublicKeyAuthAlgorithms: secure.PublicKeyAuths,
		MaxAuthTries:            maxFailedAttempts,
		VerifiedPublicKeyCallback: func(_ gossh.ConnMetadata, key gossh.PublicKey, permissions *gossh.Permissions, _ string) (*gossh.Permissions, error) {
			return permissions, s.signIn(ctx, key)
		},
	}
}

// signIn binds a connection to the user whose key it has proven. The login name only
// picks among those that a certificate names.
func (s *sshServer) signIn(ctx ssh.Context, key ssh.PublicKey) error {
	proof, err := s.credentialOf(key, ctx.User(), ctx.RemoteAddr())
	if err != nil {
		return err
	}
	user, valid, err := s.follow(ctx, proof)
	if fault.CodeOf(err) == fault.Unavailable {
		return refuseOpenly(err)
	} else if err != nil {
		return err
	}
	release, ok := s.connections.take(user)
	if !ok {
		return refuseOpenly(errors.New(user + " has too many connections open; close some"))
	}
	c := connectionOf(ctx)
	c.user, c.valid = user, valid
	c.endHandshake()
	logger := s.logger.With("user", user, "remote", c.RemoteAddr().String())
	logger.Info("SSH sign-in", "key", gossh.FingerprintSHA256(key))
	ticks := s.clock.NewTicker(keepaliveInterval)
	go func() {
		defer release()
		defer c.Close()
		defer ticks.Stop()
		if reason := s.supervise(valid, ctx, ticks.Chan()); ctx.Err() == nil {
			logger.Info("closing an SSH connection", "reason", reason)
		}
	}()
	return nil
}

func refuseOpenly(reason error) error {
	return &gossh.BannerError{Err: reason, Message: "wftui: " + reason.Error() + "\n"}
}

// supervise returns why a connection must end.
func (s *sshServer) supervise(valid context.Context, ctx ssh.Context, ticks <-chan time.Time) error {
	c := connectionOf(ctx)
	var awaitingAnswer atomic.Bool
	for lastUsed := s.clock.Now(); ; {
		select {
		case <-valid.Done():
			c.awaitSessions()
			return context.Cause(valid)
		case <-ticks:
		}
		if c.used.Swap(false) || c.sessions.Load() > 0 {
			lastUsed = s.clock.Now()
		}
		if s.clock.Since(lastUsed) >= s.idleTimeout {
			return errors.New("it is unused")
		}
		protocol, established := ctx.Value(ssh.ContextKeyConn).(gossh.Conn)
		if !established {
			continue
		}
		if awaitingAnswer.Swap(true) {
			return errors.New("the client does not answer")
		}
		go func() {
			_, _, _ = protocol.SendRequest("keepalive@openssh.com", true, nil) // a refusal is an answer too
			awaitingAnswer.Store(false)
		}()
	}
}
