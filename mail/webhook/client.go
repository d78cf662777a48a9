package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail"
)

const (
	timeout         = 15 * time.Second
	mostAnswerBytes = 300
)

// Client is a mail.Sender whose recipients are the groups that have a channel.
type Client struct {
	channels Settings
	dir      string
	http     *http.Client
}

// New returns a client for checked settings. Dir is what their file names are relative to.
func New(settings Settings, dir string) *Client {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{channels: settings, dir: dir, http: &http.Client{Timeout: timeout, CheckRedirect: stay}}
}

// Close implements mail.Sender.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Send posts a message to a group's channel. No error has the URL in it.
func (c *Client) Send(ctx context.Context, message mail.Message, group string) error {
	channel, found := c.channels[group]
	if !found {
		return &mail.Failure{Outcome: mail.Rejected, Cause: fmt.Errorf("the group %s no longer has a webhook", group)}
	}
	address, err := channel.address(c.dir)
	if err != nil {
		return err
	}
	body, err := channel.encode(message.Content)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer response.Body.Close()
	return interpret(response)
}

func (c Channel) encode(content mail.Content) ([]byte, error) {
	if c.format() == Teams {
		return json.Marshal(newTeamsPost(content))
	}
	return json.Marshal(newSlackPost(content))
}

func withoutURL(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		return quoting.Err
	}
	return err
}

// wrappedStatus is how Teams' older connectors report a failure, in an answer whose own status is 200.
var wrappedStatus = regexp.MustCompile(`Microsoft Teams endpoint returned HTTP error (\d+)`)

func interpret(response *http.Response) error {
	answer, _ := io.ReadAll(io.LimitReader(response.Body, mostAnswerBytes)) // the status says enough
	status := response.StatusCode
	if wrapped := wrappedStatus.FindSubmatch(answer); wrapped != nil {
		status, _ = strconv.Atoi(string(wrapped[1]))
	}
	if status/100 == 2 {
		return nil
	}
	said := text.Line(strings.ToValidUTF8(string(answer), ""))
	if secret := response.Request.URL.Path; len(secret) > 1 { // an error page may repeat what was asked for
		said = strings.ReplaceAll(said, secret, "/…")
	}
	failure := &mail.Failure{Outcome: mail.Rejected, Cause: fmt.Errorf("the webhook answered %d %s", status, said)}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	switch {
	case status == http.StatusTooManyRequests && seconds > 0:
		failure.Outcome, failure.Wait = mail.Paced, time.Duration(min(seconds, 3600))*time.Second
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		failure.Outcome = mail.Deferred
	}
	return failure
}
