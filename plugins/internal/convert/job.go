package convert

import (
	"io"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/sdk"
)

// Job is an sdk.Job that reads and writes the engine's content types. wftui's own parts use it to
// share code with the rest of the product.
type Job struct{ *sdk.Job }

func nodeFromHost(node *sdk.Node, err error) (*content.Node, error) {
	if err != nil {
		return nil, err
	}
	return NodeFromSDK(node)
}

// Node is sdk.Job's.
func (j Job) Node(path string) (*content.Node, error) { return nodeFromHost(j.Job.Node(path)) }

// PayloadNode is sdk.Job's.
func (j Job) PayloadNode() (*content.Node, error) { return nodeFromHost(j.Job.PayloadNode()) }

// AddTree is sdk.Job's.
func (j Job) AddTree(path string, node *content.Node) { j.Job.AddTree(path, NodeToSDK(node)) }

// Set is sdk.Job's.
func (j Job) Set(path, name string, value any) {
	switch stored := value.(type) {
	case content.Value:
		value = valueToSDK(stored)
	case content.Binary:
		value = sdk.Binary(stored)
	}
	j.Job.Set(path, name, value)
}

// Open is sdk.Job's.
func (j Job) Open(binary content.Binary) (io.ReadCloser, error) {
	return j.Job.Open(sdk.Binary(binary))
}

// Store is sdk.Job's.
func (j Job) Store(bytes io.Reader) (content.Binary, error) {
	binary, err := j.Job.Store(bytes)
	return content.Binary(binary), err
}

// Vars is sdk.Job's.
func (j Job) Vars() data.Map { return retype[data.Value](j.Job.Vars()) }
