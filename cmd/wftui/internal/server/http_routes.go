package server

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/api/openapi"
	"github.com/wftui/wftui/core/api/remote"
	"github.com/wftui/wftui/core/fault"
)

// routes lists all that HTTP offers. private says that only this machine can reach it.
func (s *httpServer) routes(private bool) http.Handler {
	metrics := s.metrics.handler(s.logger)
	if !private {
		metrics = s.requireToken(metrics)
	}
	routes := http.NewServeMux()
	routes.Handle("POST "+remote.Prefix, remote.Handler(s.clientFor))
	routes.HandleFunc("POST "+workspace.CallbackPath+"{token}", s.serveCallback)
	routes.HandleFunc("POST "+api.SourceHookPath+"{token}", s.serveSourceHook)
	routes.HandleFunc("GET /healthz", s.serveHealth)
	routes.HandleFunc("GET /openapi.json", s.serveDescription())
	routes.Handle("GET /metrics", metrics)
	return routes
}

func (s *httpServer) clientFor(r *http.Request, op *api.Spec) (api.Client, error) {
	if op.Access == api.Anyone {
		return api.ClientFunc(s.doAnonymously), nil
	}
	user, valid, err := s.signIn(r)
	if err != nil {
		return nil, err
	}
	client := s.client(user, viaHTTP)
	return api.ClientFunc(func(_ context.Context, request api.Request) error {
		err := client.Do(valid, request)
		if err != nil && valid.Err() != nil {
			return context.Cause(valid)
		}
		return err
	}), nil
}

// signIn returns the bearer's user, and a context that ends with the request or the token.
func (s *httpServer) signIn(r *http.Request) (user string, valid context.Context, err error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		user, valid, err = s.follow(r.Context(), tokenCredential(strings.TrimSpace(token)))
	} else {
		err = fault.Unauthenticated.New("send a token in the header Authorization: Bearer TOKEN")
	}
	if fault.CodeOf(err) == fault.Unauthenticated {
		s.metrics.refused.WithLabelValues(string(viaHTTP)).Inc()
		s.logger.Info("HTTP sign-in failed", "remote", r.RemoteAddr, "error", err)
	}
	return user, valid, err
}

func (s *httpServer) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, _, err := s.signIn(r); err != nil {
			remote.Fail(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *httpServer) serveDescription() http.HandlerFunc {
	describe := sync.OnceValues(func() ([]byte, error) { return openapi.Describe(s.version) })
	return func(w http.ResponseWriter, _ *http.Request) {
		description, err := describe()
		remote.Reply(w, json.RawMessage(description), err)
	}
}

func (s *httpServer) serveCallback(w http.ResponseWriter, r *http.Request) {
	request, err := remote.Read(r, api.Callback.Spec)
	if err == nil {
		request.Params.(*api.CallbackRequest).Token = r.PathValue("token")
		err = s.doAnonymously(r.Context(), request)
	}
	remote.Reply(w, request.Result, err)
}

// serveSourceHook ignores the body, which differs from one Git host to the next. The sync finds out what has changed.
func (s *httpServer) serveSourceHook(w http.ResponseWriter, r *http.Request) {
	answer, err := api.NotifySource.Call(r.Context(), api.ClientFunc(s.doAnonymously), api.SourceNotice{Token: r.PathValue("token")})
	remote.Reply(w, answer, err)
}

func (s *httpServer) doAnonymously(ctx context.Context, request api.Request) error {
	// Outside jobs share no user, so one job's request id must not answer another's callback.
	if callback, ok := request.Params.(*api.CallbackRequest); ok && request.ID != "" {
		request.ID = fmt.Sprintf("%x", sha256.Sum256([]byte(callback.Token+"\n"+request.ID)))
	}
	err := s.client("", viaHTTP).Do(ctx, request)
	if fault.CodeOf(err) == fault.Unavailable {
		return errNotReady
	}
	return err
}

// errNotReady is all that a stranger learns, since the cause may name the database.
var errNotReady = fault.Unavailable.New("wftui is not ready; try again in a moment")

// serveHealth checks that the store can be read and that writes are answered. Only the log says what failed.
func (s *httpServer) serveHealth(w http.ResponseWriter, r *http.Request) {
	_, err := api.WhoAmI.Call(r.Context(), s.owner, api.None{})
	if err == nil {
		err = s.owner.Stalled()
	}
	if err != nil {
		s.logger.Warn("the health check failed", "error", err)
		err = errNotReady
	}
	remote.Reply(w, map[string]string{"status": "ok"}, err)
}
