package sdk

import (
	"fmt"
	"io"
	"path"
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
	edit := Edit{Op: OpSet, Path: j.propsDir, Props: make(Properties, len(values))}
	for name, value := range values {
		if value.IsNull() {
			edit.Unset = append(edit.Unset, name)
		} else {
			edit.Props[name] = single(TypeJSON, string(value))
		}
	}
	j.edit(edit)
}

func (j *Job) findProps() bool {
	if j.propsDir != "" {
		return true
	}
	payload, err := j.payloadOutline(false)
	if j.fail(err) {
		return false
	}
	j.propsDir = j.call.Payload
	if payload.Body() != payload {
		j.propsDir = join(j.propsDir, contentName)
	}
	return true
}

// Set is SetProp for the node at path, which must exist.
func (j *Job) Set(path, name string, value any) {
	if value == nil {
		j.edit(Edit{Op: OpSet, Path: path, Unset: []string{name}})
		return
	}
	converted, err := ValueOf(value)
	if err != nil {
		j.fail(Permanent(fmt.Errorf("property %s: %w", name, err)))
		return
	}
	j.edit(Edit{Op: OpSet, Path: path, Props: Properties{name: converted}})
}

// Add creates an empty node at a free path, with any missing ancestors.
func (j *Job) Add(path, nodeType string) { j.AddTree(path, &Node{Type: nodeType}) }

// AddTree creates a node and its descendants at a free path, with any missing ancestors.
func (j *Job) AddTree(path string, node *Node) {
	j.edit(Edit{Op: OpAdd, Path: path, Node: node})
}

// Store streams bytes into the store. They are kept if a property refers to them when the step ends.
func (j *Job) Store(bytes io.Reader) (Binary, error) {
	if !j.mayWrite() {
		return Binary{}, j.failure
	}
	return j.host.StoreBinary(bytes)
}

// WriteFile streams bytes into a file node at path, replacing any file that is there. For an asset,
// it replaces the original. It refuses a page, a folder or any other node, which would be lost.
func (j *Job) WriteFile(path, mediaType string, bytes io.Reader) error {
	binary, err := j.Store(bytes)
	if err != nil {
		return err
	}
	existing, err := j.Node(path)
	if err != nil {
		return err
	}
	if existing != nil && existing.Type == assetType {
		path, existing = join(path, renditionsPath+"/original"), existing.Rendition("original")
	}
	if existing != nil {
		if _, _, holdsBytes := existing.File(); !holdsBytes && existing.Type != fileType {
			j.fail(Permanent(fmt.Errorf("%s is a %s, not a file; write the file below it, or remove it first", path, existing.Type)))
			return j.failure
		}
		j.Remove(path)
	}
	j.AddTree(path, newFile(path, binary, mediaType))
	return j.failure
}

func newFile(at string, binary Binary, mediaType string) *Node {
	data, _ := ValueOf(binary) // fails only for what must be encoded
	return &Node{Name: path.Base(at), Type: fileType, Children: []*Node{{
		Name: contentName, Type: "nt:resource", Props: Properties{"jcr:data": data, "jcr:mimeType": single(TypeString, mediaType)},
	}}}
}

// Remove deletes a node and its descendants.
func (j *Job) Remove(path string) { j.edit(Edit{Op: OpRemove, Path: path}) }

// Move gives a node a new path.
func (j *Job) Move(path, to string) { j.edit(Edit{Op: OpMove, Path: path, To: to}) }

// Activate publishes a page or an asset.
func (j *Job) Activate(path string) { j.edit(Edit{Op: OpActivate, Path: path}) }

// ActivateWithAssets also publishes the assets and fragments that it uses. After a review, they go
// along only if the model has `activate` with `assets: true`, since only then do its tasks show them.
func (j *Job) ActivateWithAssets(path string) { j.edit(Edit{Op: OpActivateWithAssets, Path: path}) }

// Deactivate withdraws a page or an asset from publication.
func (j *Job) Deactivate(path string) { j.edit(Edit{Op: OpDeactivate, Path: path}) }

// Version keeps the present revision of a page or an asset under a label.
func (j *Job) Version(path, label string) {
	j.edit(Edit{Op: OpVersion, Path: path, Label: label})
}

// Translation ties a language copy to its original.
type Translation struct {
	Original, Copy           string // their paths
	SourceLanguage, Language string // tags such as en and pt-BR
	// Model, if set, makes the step fail while an instance of it is still at work on the copy.
	Model string
}

// Translate makes an original's present text the one that its copy hands out as XLIFF. The copy keeps
// its own text until a translation comes back.
func (j *Job) Translate(t Translation) {
	languages := Properties{"jcr:language": {Items: []string{t.Language}}, "cq:translationSourceLanguage": {Items: []string{t.SourceLanguage}}}
	j.edit(Edit{Op: OpTranslate, Path: t.Copy, To: t.Original, Props: languages, Label: t.Model})
}

// edit leaves the checking of paths and values to wftui, which refuses the whole attempt.
func (j *Job) edit(edit Edit) {
	if j.mayWrite() {
		j.result.Edits = append(j.result.Edits, edit)
	}
}
