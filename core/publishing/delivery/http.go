package delivery

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/storage/blob"
)

// HTTP is a Target that is sent a Folder's files with PUT, and told of a withdrawal by a DELETE of the JSON.
type HTTP struct {
	URL     string
	Token   func() (string, error) // of the bearer; may be nil
	Timeout time.Duration          // of one request
	Blobs   *blob.Store
}

// client follows no redirects, which could turn a PUT into a GET that seems to succeed.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Put implements Target. The JSON comes last, so that it never refers to bytes that are not there.
func (h HTTP) Put(ctx context.Context, path string, document *content.Node) error {
	for inner, node := range document.Walk(path) {
		binary, mediaType, isFile := node.File()
		if !isFile || node.Name == content.ContentName {
			continue
		}
		file, err := h.Blobs.Open(binary)
		if err != nil {
			return err
		}
		err = h.send(ctx, http.MethodPut, live.FileName(inner), mediaType, io.NopCloser(file), binary.Size)
		if file.Close(); err != nil {
			return err
		}
		if node == document {
			break
		}
	}
	var encoded bytes.Buffer
	if err := interchange.WriteJSON(&encoded, document); err != nil {
		return err
	}
	return h.send(ctx, http.MethodPut, live.FileName(path)+".json", "application/json", &encoded, int64(encoded.Len()))
}

// Remove implements Target. It does not DELETE the path itself, which would take child pages along.
func (h HTTP) Remove(ctx context.Context, path string) error {
	return h.send(ctx, http.MethodDelete, live.FileName(path)+".json", "", nil, 0)
}

// PutFile implements Target.
func (h HTTP) PutFile(ctx context.Context, file string, document *content.Node) error {
	body, err := openSiteFile(document, h.Blobs)
	if err != nil {
		return err
	}
	defer body.Close()
	return h.send(ctx, http.MethodPut, file, body.mediaType, io.NopCloser(body), body.size)
}

// RemoveFile implements Target.
func (h HTTP) RemoveFile(ctx context.Context, file string) error {
	return h.send(ctx, http.MethodDelete, file, "", nil, 0)
}

// send leaves the answer's text out of its errors, since a target may repeat the token there.
func (h HTTP) send(ctx context.Context, method, name, mediaType string, body io.Reader, size int64) error {
	ctx, cancel := context.WithTimeoutCause(ctx, h.Timeout, fmt.Errorf("no answer within %s", h.Timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(h.URL, "/")+(&url.URL{Path: name}).EscapedPath(), body)
	if err != nil {
		return err
	}
	if request.ContentLength = size; mediaType != "" {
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
