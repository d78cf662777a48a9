package flow

import (
	"crypto/subtle"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

func (m *machine) awaitCallback(token *Token, comment string) {
	if !token.JobStarted {
		m.record(token, Entry{Kind: BeganWaiting, Comment: comment, Detail: "for the callback"})
	}
	token.Wait, token.JobStarted = ForCallback, true
	if poll := m.step(token).Poll; poll > 0 {
		token.Due = m.now.Add(poll)
	}
}

// ErrUnknownCallback does not say which of the two it is, so that guessing reveals nothing.
var ErrUnknownCallback = fault.NotFound.New("this callback token is unknown, or has been used")

// Callback is an outside job's report. A quick job may send it before the call that started the job
// has returned; that call's result is then dropped.
type Callback struct {
	Secret    string
	Variables data.Map
	Route     string
	Failure   string
}

// CallbackToken returns the token that takes a callback with that secret, or nil.
func (i *Instance) CallbackToken(secret string) *Token {
	for t := range i.Tokens {
		token := &i.Tokens[t]
		open := token.Wait == ForCallback || token.Wait == ForCall || token.Wait == ForRetry
		if open && i.State != Stale && token.Secret != "" && subtle.ConstantTimeCompare([]byte(token.Secret), []byte(secret)) == 1 {
			return token
		}
	}
	return nil
}

func (e Callback) apply(m *machine) error {
	token := m.CallbackToken(e.Secret)
	if token == nil {
		return ErrUnknownCallback
	}
	route, err := nextRoute(m.step(token), e.Route)
	if err != nil {
		return err
	}
	m.Jumps, token.JobStarted = 0, true
	if e.Failure != "" {
		m.fail(token, e.Failure)
	} else {
		m.complete(token, Entry{Route: route, Detail: "by callback"})
	}
	return m.setVariables(e.Variables)
}
