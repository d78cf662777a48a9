// Package smtp sends mail through a mail server, within the limits that the big providers set.
package smtp

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/wftui/wftui/mail"
)

// idleFor is how long a connection is kept after a message, in case another follows.
const idleFor = 5 * time.Second

// Client is a mail.Sender. It has no more connections open than Send has callers.
type Client struct {
	settings Settings
	tls      *tls.Config
	tokens   *tokens // nil without OAuth
	pace     pace

	mu   sync.Mutex
	idle []*connection
}

// New checks the settings, whose files are found from dir. It does not connect.
func New(settings Settings, dir string) (*Client, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	settings = settings.resolved(dir)
	authorities, err := settings.authorities()
	if err != nil {
		return nil, err
	}
	c := &Client{
		settings: settings,
		tls:      &tls.Config{ServerName: settings.Host, RootCAs: authorities, MinVersion: tls.VersionTLS12},
		pace:     pace{perMinute: settings.PerMinute},
	}
	if settings.OAuth.isSet() {
		c.tokens = &tokens{settings: settings.OAuth}
	}
	return c, nil
}

// Send implements mail.Sender.
func (c *Client) Send(ctx context.Context, message mail.Message, recipient string) error {
	to, err := mail.WireAddress(recipient)
	if err != nil {
		return &mail.Failure{Outcome: mail.Rejected, Cause: fmt.Errorf("%.300q is no address: %w", recipient, err)}
	}
	if wait := c.pace.take(time.Now()); wait > 0 {
		cause := fmt.Errorf("it waits its turn, at %d emails a minute (smtp.per_minute)", c.settings.PerMinute)
		return &mail.Failure{Outcome: mail.Paced, Wait: wait, Cause: cause}
	}
	conn, err := c.begin(ctx)
	if err != nil {
		// Even a 5xx here is about the settings, not the message, which must outlive their repair.
		return &mail.Failure{Outcome: mail.Unreachable, Cause: fmt.Errorf("%s: %w", c.settings.address(), err)}
	}
	err = conn.transmit(ctx, message, to)
	if outcome := mail.OutcomeOf(err); outcome == mail.Accepted || outcome != mail.Unknown && conn.reset(ctx) == nil {
		c.keep(conn)
	} else {
		conn.drop()
	}
	return err
}

// begin returns a connection on which the sender has been named. The server may have dropped an idle
// one, or its token may have expired; nothing has been sent by then, so a new one takes its place.
func (c *Client) begin(ctx context.Context) (*connection, error) {
	if conn := c.takeIdle(); conn != nil {
		if conn.nameSender(ctx) == nil {
			return conn, nil
		}
		conn.drop()
	}
	conn, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := conn.nameSender(ctx); err != nil {
		conn.drop()
		return nil, err
	}
	return conn, nil
}

func (c *Client) takeIdle() *connection {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) == 0 {
		return nil
	}
	conn := c.idle[len(c.idle)-1]
	c.idle = c.idle[:len(c.idle)-1]
	conn.expiry.Stop()
	return conn
}

func (c *Client) keep(conn *connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, conn)
	conn.expiry = time.AfterFunc(idleFor, func() {
		// The lock is held while it quits, so that no new connection overlaps this one.
		c.mu.Lock()
		defer c.mu.Unlock()
		if i := slices.Index(c.idle, conn); i >= 0 {
			c.idle = slices.Delete(c.idle, i, i+1)
			conn.quit()
		}
	})
}

// Close implements mail.Sender.
func (c *Client) Close() {
	for conn := c.takeIdle(); conn != nil; conn = c.takeIdle() {
		conn.quit()
	}
}

var errNeedsUTF8 = errors.New("the address has letters outside ASCII before its @, and the server does not offer SMTPUTF8")
