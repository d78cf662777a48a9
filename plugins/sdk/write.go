package sdk

import (
	"fmt"
	"io"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
)

// SetProp sets one of the properties that Props returns. The value is text, a number, a boolean, a
// slice of one of those, a time.Time, a Binary or a Value. Nil removes the property.
func (j *Job) SetProp(name string, value any) {
	if j.findProps() {
		j.Set(j.propsDir, name, value)
	}
}

// SetProps is SetProp for several JSON values. Null removes a property.
func (j *Job) SetProps(values Map) {
	if !j.findProps() {
		return
	}
	if edit, err := content.SetFromJSON(j.propsDir, values); !j.fail(Permanent(err)) {
		j.edit(edit)
	}
}

func (j *Job) findProps() bool {
	if j.propsDir != "" {
		return true
	}
	payload, err := j.payloadOutline()
	if j.fail(err) {
		return false
	}
	j.propsDir = j.call.Payload
	if payload.Body() != payload {
		j.propsDir = content.Join(j.propsDir, content.ContentName)
	}
	return true
}

// Set is SetProp for the node at path, which must exist.
func (j *Job) Set(path, name string, value any) {
	if value == nil {
		j.edit(content.Edit{Op: content.OpSet, Path: path, Unset: []string{name}})
		return
	}
	converted, err := valueOf(value)
	if err != nil {
		j.fail(Permanent(fmt.Errorf("property %s: %w", name, err)))
		return
	}
	j.edit(content.Edit{Op: content.OpSet, Path: path, Props: Properties{name: converted}})
}

func valueOf(value any) (Value, error) {
	switch v := value.(type) {
	case Value:
		return v, nil
	case Binary:
		return content.Blob(v), nil
	case time.Time:
		return content.Date(v), nil
	case float64:
		return content.Parse(content.TypeDouble, fmt.Sprint(v)) // as JSON, 2.0 would become a Long
	case []string:
		return content.ParseList(content.TypeString, v) // as JSON, a nil slice would be null
	}
	encoded, err := data.Of(value)
	if err != nil {
		return Value{}, err
	}
	return content.FromJSON(encoded)
}

// Add creates an empty node at a free path, with any missing ancestors.
func (j *Job) Add(path, nodeType string) { j.AddTree(path, &Node{Type: nodeType}) }

// AddTree creates a node and its descendants at a free path, with any missing ancestors.
func (j *Job) AddTree(path string, node *Node) {
	j.edit(content.Edit{Op: content.OpAdd, Path: path, Node: node})
}

// Store streams bytes into the store. They are kept if a property refers to them when the step ends.
func (j *Job) Store(bytes io.Reader) (Binary, error) {
	if !j.mayWrite() {
		return Binary{}, j.failure
	}
	return j.host.StoreBinary(bytes)
}

// WriteFile streams bytes into a file node at path, replacing what is there.
func (j *Job) WriteFile(path, mediaType string, bytes io.Reader) error {
	binary, err := j.Store(bytes)
	if err != nil {
		return err
	}
	existing, err := j.Node(path)
	if err != nil {
		return err
	}
	if existing != nil {
		j.Remove(path)
	}
	j.AddTree(path, content.NewFile(content.Name(path), binary, mediaType))
	return j.failure
}

// Remove deletes a node and its descendants.
func (j *Job) Remove(path string) { j.edit(content.Edit{Op: content.OpRemove, Path: path}) }

// Move gives a node a new path.
func (j *Job) Move(path, to string) { j.edit(content.Edit{Op: content.OpMove, Path: path, To: to}) }

// Activate publishes a page or an asset.
func (j *Job) Activate(path string) { j.edit(content.Edit{Op: content.OpActivate, Path: path}) }

// Deactivate withdraws a page or an asset from publication.
func (j *Job) Deactivate(path string) { j.edit(content.Edit{Op: content.OpDeactivate, Path: path}) }

// Version keeps the present revision of a page or an asset under a label.
func (j *Job) Version(path, label string) {
	j.edit(content.Edit{Op: content.OpVersion, Path: path, Label: label})
}

func (j *Job) edit(edit content.Edit) {
	var err error
	edit.Path, err = content.CleanPath(edit.Path)
	if !j.fail(Permanent(err)) && j.mayWrite() {
		j.result.Edits = append(j.result.Edits, edit)
	}
}
