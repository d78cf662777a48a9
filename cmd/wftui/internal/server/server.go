// Package server is `wftui serve`: it owns a workspace and lets a team in over SSH and HTTP.
// It only establishes who is calling; what they may do is for the service to say.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service"
)

// Options are what the command line adds to the workspace's settings.
type Options struct {
	SSH, HTTP string // listening addresses that replace those in the settings
	Version   string
}

// Server is a running server.
type Server struct {
	owner      *workspace.Owner
	version    string
	clock      clockwork.Clock
	logger     *slog.Logger
	metrics    *metrics
	ssh        *sshServer // nil if it is off, like http
	http       *httpServer
	failed     chan error
	mayInstall map[transport]bool // plugins
}

// Start takes the workspace over and begins to serve. It waits for a database that is not up yet, as
// after a boot. ctx covers only the waiting.
func Start(ctx context.Context, ws *workspace.Workspace, options Options) (*Server, error) {
	const longestPause = 10 * time.Second
	for pause := time.Second / 2; ; pause = min(2*pause, longestPause) {
		s, err := start(ctx, ws, options)
		if !errors.Is(err, workspace.ErrStoreDown) {
			return s, err
		}
		ws.Logger.Warn("waiting for the database", "error", err)
		select {
		case <-ctx.Done():
			return nil, err
		case <-ws.Clock.After(pause):
		}
	}
}

func start(ctx context.Context, ws *workspace.Workspace, options Options) (*Server, error) {
	settings, err := ws.Settings()
	if err != nil {
		return nil, err
	}
	settings.SSH.Listen = cmp.Or(options.SSH, settings.SSH.Listen)
	settings.HTTP.Listen = cmp.Or(options.HTTP, settings.HTTP.Listen)
	claim, err := ws.TakeOver(ctx) // before the ports, so that a second server learns of the first
	if err != nil {
		return nil, err
	}
	s := &Server{version: options.Version, clock: ws.Clock, logger: ws.Logger, failed: make(chan error, 2)}
	s.mayInstall = map[transport]bool{viaSSH: settings.SSH.AllowPluginInstall, viaHTTP: settings.HTTP.AllowPluginInstall}
	s.metrics = newMetrics(s.status)
	if err := s.listen(ws, settings); err != nil {
		s.closeListeners()
		claim.Release()
		return nil, err
	}
	settings.HTTP.URL = s.URL()
	if s.owner, err = claim.Open(settings); err != nil {
		s.closeListeners()
		return nil, err
	}
	if s.ssh != nil {
		if err := s.ssh.prepare(); err != nil {
			s.closeListeners()
			return nil, errors.Join(fmt.Errorf("cannot use the SSH host key: %w", err), s.owner.Close())
		}
		go func() { s.failed <- s.ssh.serve() }()
	}
	if s.http != nil {
		go func() { s.failed <- s.http.serve() }()
	}
	s.logger.Info("serving", "workspace", ws.Dir, "ssh", s.SSHAddress(), "http", s.HTTPAddress(), "version", s.version)
	return s, nil
}

func (s *Server) listen(ws *workspace.Workspace, settings workspace.Settings) (err error) {
	if settings.SSH.Listen != workspace.Off {
		if s.ssh, err = listenSSH(s, ws, settings.SSH); err != nil {
			return fmt.Errorf("cannot serve SSH (ssh.listen in wftui.yaml, or --ssh): %w", err)
		}
	}
	if settings.HTTP.Listen != workspace.Off {
		if s.http, err = listenHTTP(s, ws, settings.HTTP); err != nil {
			return fmt.Errorf("cannot serve HTTP (http.listen in wftui.yaml, or --http): %w", err)
		}
	}
	return nil
}

func (s *Server) closeListeners() {
	if s.ssh != nil {
		s.ssh.listener.Close()
	}
	if s.http != nil {
		s.http.listener.Close()
	}
}

// SSHAddress is the address that SSH is bound to, or workspace.Off.
func (s *Server) SSHAddress() string {
	if s.ssh == nil {
		return workspace.Off
	}
	return s.ssh.listener.Addr().String()
}

// HTTPAddress is the address that HTTP is bound to, or workspace.Off.
func (s *Server) HTTPAddress() string {
	if s.http == nil {
		return workspace.Off
	}
	return s.http.listener.Addr().String()
}

// URL is where HTTP is reached, or "" if it is off.
func (s *Server) URL() string {
	if s.http == nil {
		return ""
	}
	return s.http.settings.BaseURL(s.HTTPAddress())
}

// Run serves until ctx ends or a listener fails. It then lets requests under way and running steps
// finish, and gives the workspace up.
func (s *Server) Run(ctx context.Context) (failure error) {
	select {
	case <-ctx.Done():
	case failure = <-s.failed:
	}
	s.logger.Info("stopping")
	if s.ssh != nil {
		s.ssh.endConsoles()
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), workspace.Grace)
	defer cancel()
	var listeners sync.WaitGroup
	if s.ssh != nil {
		listeners.Go(func() { s.ssh.stop(grace) })
	}
	if s.http != nil {
		listeners.Go(func() { s.http.stop(grace) })
	}
	err := s.owner.Close()
	listeners.Wait()
	s.logger.Info("stopped")
	return errors.Join(failure, err)
}

// client serves a user who is not on the server's own machine. Without a user, it serves anyone.
func (s *Server) client(user string, via transport) api.Client {
	return s.metrics.observe(via, s.owner.Client(service.Caller{User: user, MayInstall: s.mayInstall[via]}))
}

func (s *Server) status() (api.Status, error) {
	return api.GetStatus.Call(context.Background(), s.owner, api.None{})
}
