// Package sink is a mail server on the loopback interface that passes nothing on. The demo and the
// tests send to it.
package sink

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emersion/go-sasl"
	gosmtp "github.com/emersion/go-smtp"

	"github.com/wftui/wftui/mail/smtp"
)

// Options shape a server. The zero value accepts everything, unencrypted.
type Options struct {
	TLS                *tls.Config // offers STARTTLS
	Implicit           bool        // encrypts from the first byte instead
	Username, Password string      // demands signing in
	// Token returns the OAuth token that Username must sign in with, in place of a password.
	Token func() string
	UTF8  bool // offers SMTPUTF8
	// Refuse returns the code with which to refuse a recipient, or 0.
	Refuse func(recipient string) int
	// Arrived hears of each message before its sender does.
	Arrived func(Arrival)
}

// Arrival is a message as it was received.
type Arrival struct {
	Recipients []string
	Raw        []byte
}

// Server is a running sink.
type Server struct {
	options  Options
	server   *gosmtp.Server
	listener net.Listener

	mu       sync.Mutex
	arrivals []Arrival
	sessions atomic.Int64
}

// Start listens on a free port.
func Start(options Options) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	if options.Implicit {
		listener = tls.NewListener(listener, options.TLS)
	}
	s := &Server{options: options, listener: listener}
	s.server = gosmtp.NewServer(gosmtp.BackendFunc(func(*gosmtp.Conn) (gosmtp.Session, error) {
		s.sessions.Add(1)
		return &session{Server: s}, nil
	}))
	s.server.EnableSMTPUTF8 = options.UTF8
	s.server.TLSConfig, s.server.AllowInsecureAuth = options.TLS, options.TLS == nil
	s.server.MaxMessageBytes, s.server.ErrorLog = 16<<20, log.New(io.Discard, "", 0)
	go func() { _ = s.server.Serve(listener) }() // ends with Close
	return s, nil
}

// Settings reach the server.
func (s *Server) Settings() smtp.Settings {
	return smtp.Settings{Host: "127.0.0.1", Port: s.listener.Addr().(*net.TCPAddr).Port, From: "Workflows <workflows@example.com>"}
}

// Arrivals returns all that has been received, oldest first.
func (s *Server) Arrivals() []Arrival {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.arrivals)
}

// Sessions returns how often a client has said hello.
func (s *Server) Sessions() int { return int(s.sessions.Load()) }

// Close stops the server.
func (s *Server) Close() {
	s.server.Close()
	s.listener.Close() // Serve may not have begun
}

type session struct {
	*Server
	signedIn   bool
	recipients []string
}

func (s *session) AuthMechanisms() []string {
	if s.options.Token != nil {
		return []string{"XOAUTH2"}
	}
	return []string{sasl.Plain}
}

// Next implements sasl.Server for XOAUTH2.
func (s *session) Next(response []byte) (challenge []byte, done bool, err error) {
	s.signedIn = string(response) == "user="+s.options.Username+"\x01auth=Bearer "+s.options.Token()+"\x01\x01"
	if !s.signedIn {
		return nil, true, gosmtp.ErrAuthFailed
	}
	return nil, true, nil
}

func (s *session) Auth(string) (sasl.Server, error) {
	if s.options.Token != nil {
		return s, nil
	}
	return sasl.NewPlainServer(func(_, username, password string) error {
		if s.signedIn = username == s.options.Username && password == s.options.Password; !s.signedIn {
			return gosmtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *gosmtp.MailOptions) error {
	if s.options.Username != "" && !s.signedIn {
		return gosmtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *gosmtp.RcptOptions) error {
	if s.options.Refuse != nil {
		if code := s.options.Refuse(to); code != 0 {
			return &gosmtp.SMTPError{Code: code, Message: "recipient refused"}
		}
	}
	s.recipients = append(s.recipients, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	arrival := Arrival{Recipients: s.recipients, Raw: raw}
	s.mu.Lock()
	s.arrivals = append(s.arrivals, arrival)
	s.mu.Unlock()
	if s.options.Arrived != nil {
		s.options.Arrived(arrival)
	}
	return nil
}

func (s *session) Reset()        { s.recipients = nil }
func (s *session) Logout() error { return nil }
