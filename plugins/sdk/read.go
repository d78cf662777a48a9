package sdk

import (
	"context"
	"fmt"
	"io"
	"strings"
)

// Props returns the properties of the payload's jcr:content, or of the payload itself if it has
// none. After a part's first call they arrive with each call, and cost no round trip until it writes.
func (j *Job) Props() (Properties, error) {
	payload, err := j.payloadOutline(true)
	if err != nil {
		return nil, err
	}
	return payload.Body().Props, nil
}

// Path returns the payload's path. It fails for good if the payload is a URL or does not exist.
func (j *Job) Path() (string, error) {
	_, err := j.payloadOutline(false)
	return j.call.Payload, err
}

// PayloadNode returns the payload with everything under its jcr:content. It fails as Path does.
func (j *Job) PayloadNode() (*Node, error) {
	if !strings.HasPrefix(j.call.Payload, "/") {
		return nil, Permanent(fmt.Errorf("this %s needs content, but the payload %q is not a content path", j.kind, j.call.Payload))
	}
	node, err := j.Node(j.call.Payload)
	if err == nil && node == nil {
		err = Permanent(fmt.Errorf("the payload %s does not exist, or the step's user may not read it", j.call.Payload))
	}
	return node, err
}

// payloadOutline returns at least the payload and its jcr:content.
func (j *Job) payloadOutline(withProps bool) (*Node, error) {
	if !j.staged && len(j.result.Edits) == 0 {
		if outline := j.host.Outline(withProps); outline != nil {
			return outline, nil
		}
	}
	return j.PayloadNode()
}

// Node returns the node at path with everything under its jcr:content, or nil if there is none.
func (j *Job) Node(path string) (*Node, error) {
	if err := j.flush(); err != nil {
		return nil, err
	}
	return j.host.Node(path)
}

// Children names the children of the node at path, in order.
func (j *Job) Children(path string) ([]string, error) {
	if err := j.flush(); err != nil {
		return nil, err
	}
	return j.host.Children(path)
}

// Query returns the paths that a QueryBuilder, XPath, JCR-SQL2 or SQL statement selects.
func (j *Job) Query(ctx context.Context, statement string) ([]string, error) {
	if err := j.flush(); err != nil {
		return nil, err
	}
	return j.host.Query(ctx, statement)
}

// Open streams a binary. Node.File finds the one in a file or an asset.
func (j *Job) Open(binary Binary) (io.ReadCloser, error) { return j.host.OpenBinary(binary) }

// flush hands the buffered edits to the host, which lets the next read see them.
func (j *Job) flush() error {
	if j.failure == nil && len(j.result.Edits) > 0 {
		j.fail(j.host.Stage(j.result.Edits))
		j.result.Edits, j.staged = nil, true
	}
	return j.failure
}
