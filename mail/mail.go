// Package mail says what an email is and composes the ones that wftui writes. Package smtp sends them,
// and package webhook posts them to chat channels.
package mail

import (
	"context"
	"errors"
	"io"
	"time"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Message Content
//msgp:ignore Outcome Failure Encoder
//msgp:newtime
//msgp:timezone utc

// Content is what an email says. HTML may be empty.
type Content struct {
	Subject string
	Text    string
	HTML    string
}

// Message is an email. Every recipient's copy has the same headers, on every attempt.
type Message struct {
	ID   string // the Message-ID, without its angle brackets
	Date time.Time
	To   []string
	Cc   []string
	Content
}

// Sender hands messages to a mail server. It is safe for concurrent use.
type Sender interface {
	// Send offers a message for one recipient, so that a refusal concerns nobody else.
	Send(ctx context.Context, message Message, recipient string) error
	// Close ends the connections that are kept open. A later Send opens new ones.
	Close()
}

// Encoder writes a message as an .eml file.
type Encoder func(w io.Writer, message Message) error

// Outcome says what became of an attempt to send.
type Outcome int

// The outcomes.
const (
	Accepted    Outcome = iota
	Deferred            // the server may take it later
	Unreachable         // the server takes nothing from us now, whatever the message
	Rejected            // the server will never take it
	Unknown             // the server had all of it and gave no answer
	Paced               // it was not offered, since enough has been sent for now
)

// Failure is an error of Send.
type Failure struct {
	Outcome Outcome
	Cause   error
	Wait    time.Duration // if Paced
}

func (f *Failure) Error() string { return f.Cause.Error() }
func (f *Failure) Unwrap() error { return f.Cause }

// OutcomeOf interprets what Send returned.
func OutcomeOf(err error) Outcome {
	if err == nil {
		return Accepted
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Outcome
	}
	return Deferred
}
