package delivery

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/wftui/wftui/core/publishing/public"
)

// HTTP is a Target that is sent a Folder's files with PUT, and told of a withdrawal by a DELETE of the JSON.
type HTTP struct {
	URL     string
	Token   func() (string, error) // of the bearer; may be nil
	Timeout time.Duration          // of one request
}

const requestsAtOnce = 8

// client follows no redirects, which could turn a PUT into a GET that seems to succeed.
var client = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: requestsAtOnce, IdleConnTimeout: time.Minute},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Apply implements Target. Removals come first, since a new file may need the place of an old one.
func (h HTTP) Apply(ctx context.Context, changes []Change) []error {
	failures := make([]error, len(changes))
	forEach(failures, requestsAtOnce, func(i int) error { return h.remove(ctx, changes[i]) })
	forEach(failures, requestsAtOnce, func(i int) error {
		for _, file := range changes[i].Files {
			if err := h.put(ctx, file); err != nil {
				return err
			}
		}
		return nil
	})
	return failures
}

// remove does not DELETE a document's own path, which would take child pages along.
func (h HTTP) remove(ctx context.Context, change Change) error {
	names := change.RemoveFiles
	if change.RemoveDocument {
		names = append([]string{public.FileName(change.Path) + ".json"}, names...)
	}
	for _, name := range names {
		if err := h.send(ctx, http.MethodDelete, name, "", public.Body{}); err != nil {
			return err
		}
	}
	return nil
}

func (h HTTP) put(ctx context.Context, file public.File) error {
	body, err := file.Open()
	if err != nil {
		return err
	}
	defer body.Close()
	return h.send(ctx, http.MethodPut, file.Name, file.MediaType, body)
}

// send leaves the answer's text out of its errors, since a target may repeat the token there.
func (h HTTP) send(ctx context.Context, method, name, mediaType string, body public.Body) error {
	ctx, cancel := context.WithTimeoutCause(ctx, h.Timeout, fmt.Errorf("no answer within %s", h.Timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(h.URL, "/")+(&url.URL{Path: name}).EscapedPath(), nil)
	if err != nil {
		return err
	}
	if body.Size > 0 { // with a body, a length of 0 would mean that the length is unknown
		request.Body, request.ContentLength = io.NopCloser(body), body.Size
	}
	if mediaType != "" {
		request.Header.Set("Content-Type", mediaType)
	}
	if h.Token != nil {
		token, err := h.Token()
		if err != nil {
			return fmt.Errorf("its token cannot be read: %w", err)
		}
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := client.Do(request)
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("%s %s: no answer before wftui stopped", method, name)
	} else if err != nil {
		return fmt.Errorf("%s %s: %w", method, name, errors.Unwrap(err))
	}
	defer response.Body.Close()
	status := response.StatusCode
	if status/100 == 2 || method == http.MethodDelete && (status == http.StatusNotFound || status == http.StatusGone) {
		return nil
	}
	return fmt.Errorf("%s %s was answered with %d %s", method, name, status, http.StatusText(status))
}
