package smtp

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	protocol "github.com/wneessen/go-mail/smtp"

	"github.com/wftui/wftui/mail"
)

// The waits for replies are RFC 5321's (4.5.3.2). Giving up sooner on a slow server sends mail twice.
const (
	connectTimeout = 15 * time.Second
	commandTimeout = 5 * time.Minute // also for the greeting
	dataTimeout    = 2 * time.Minute
	bodyTimeout    = 3 * time.Minute
	acceptTimeout  = 10 * time.Minute
	// grace lets a message that is almost through finish when wftui stops, so that its fate is known.
	grace = 2 * time.Second
)

// connection is a session that is secured and signed in. It speaks each transaction itself, since
// go-mail's Send cannot address one of several recipients, and reports a failure after delivery as a
// failure to deliver.
type connection struct {
	socket  net.Conn
	session *protocol.Client
	from    string      // as the settings have it, perhaps with a name
	expiry  *time.Timer // while it is idle
}

func (c *Client) connect(ctx context.Context) (*connection, error) {
	options, err := c.signIn(ctx)
	if err != nil {
		return nil, err
	}
	socket, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, "tcp", c.settings.address())
	if err != nil {
		return nil, err
	}
	conn := &connection{socket: socket, from: c.settings.From}
	policy := gomail.NoTLS
	switch c.settings.TLS {
	case StartTLS:
		policy = gomail.TLSMandatory
	case Implicit:
		socket = tls.Client(socket, c.tls)
	case None:
	}
	sender := senderOf(conn.from).Address
	client, err := gomail.NewClient(c.settings.Host, append(options,
		gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(c.tls), gomail.WithTimeout(commandTimeout),
		gomail.WithHELO(sender[strings.LastIndexByte(sender, '@')+1:]),
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return socket, nil }))...)
	if err == nil {
		err = conn.within(ctx, commandTimeout, func() (err error) {
			conn.session, err = client.DialToSMTPClientWithContext(ctx)
			return err
		})
	}
	if err != nil {
		conn.drop()
		c.tokens.forget() // it may have been revoked
		return nil, err
	}
	return conn, nil
}

// signIn returns how to authenticate. By then the connection is encrypted or stays on this machine,
// which go-mail cannot always tell.
func (c *Client) signIn(ctx context.Context) ([]gomail.Option, error) {
	user := gomail.WithUsername(c.settings.Username)
	switch {
	case c.tokens != nil:
		token, err := c.tokens.get(ctx)
		return []gomail.Option{user, gomail.WithPassword(token), gomail.WithSMTPAuth(gomail.SMTPAuthXOAUTH2)}, err
	case c.settings.Username != "":
		password, err := secret("smtp.password_file", c.settings.PasswordFile, PasswordVariable)
		return []gomail.Option{user, gomail.WithPassword(password), gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc)}, err
	default:
		return nil, nil
	}
}

// within runs one exchange with the server, for a limited time.
func (c *connection) within(ctx context.Context, limit time.Duration, exchange func() error) error {
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, c.drop) })()
	if err := c.socket.SetDeadline(time.Now().Add(limit)); err != nil {
		return err
	}
	return exchange()
}

func (c *connection) nameSender(ctx context.Context) error {
	sender := *senderOf(c.from)
	sender.Name = ""
	if err := c.within(ctx, commandTimeout, func() error { return c.session.Mail(sender.String()) }); err != nil {
		return fmt.Errorf("the sender %s: %w", &sender, err)
	}
	return nil
}

// transmit ends the transaction that nameSender began.
func (c *connection) transmit(ctx context.Context, message mail.Message, to string) error {
	takesUTF8, _ := c.session.Extension("SMTPUTF8")
	if !takesUTF8 && !mail.IsASCII(to) {
		return &mail.Failure{Outcome: mail.Rejected, Cause: errNeedsUTF8}
	}
	// A later hop may lack SMTPUTF8, so only a recipient who needs it anyway gets such headers.
	composed, err := compose(c.from, message, !mail.IsASCII(to))
	if err != nil {
		return &mail.Failure{Outcome: mail.Rejected, Cause: err}
	}
	if err := c.within(ctx, commandTimeout, func() error { return c.session.Rcpt("<" + to + ">") }); err != nil {
		return classify(err, atRecipient)
	}
	var body io.WriteCloser
	err = c.within(ctx, dataTimeout, func() (err error) {
		body, err = c.session.Data()
		return err
	})
	if err == nil {
		err = c.within(ctx, bodyTimeout, func() error {
			_, err := composed.WriteTo(body)
			return err
		})
	}
	if err != nil {
		return classify(err, atData)
	}
	if err := c.within(ctx, acceptTimeout, body.Close); err != nil {
		return classify(err, atEnd)
	}
	return nil
}

// reset readies the connection for another message after a refusal.
func (c *connection) reset(ctx context.Context) error { return c.within(ctx, grace, c.session.Reset) }

func (c *connection) quit() {
	_ = c.within(context.Background(), grace, c.session.Quit) // all is delivered, whatever the answer
	c.drop()
}

func (c *connection) drop() { c.socket.Close() }
