package interchange

import (
	"io"
	"path"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// MaxScriptBytes bounds a script or a JSON model.
const MaxScriptBytes = 1 << 20

// keepText remembers a file that converting a model may need, since a dry run stores no binaries.
func (r *vaultReader) keepText(file source, nodePath string) error {
	extension := path.Ext(nodePath)
	isWanted := extension == ".ecma" || (extension == ".js" || extension == ".json") && strings.Contains(nodePath, "/workflow/")
	if !isWanted || file.size > MaxScriptBytes {
		return nil
	}
	if r.texts == nil {
		r.texts = map[string]string{}
	}
	return file.readText(func(decoded io.Reader) error {
		bytes, err := io.ReadAll(blamingReader{decoded, file})
		r.texts[nodePath] = string(bytes)
		return err
	})
}

// ReadNode reads the text of one FileVault XML or Sling JSON file, wherever it may belong.
func ReadNode(name, written string) (*content.Node, error) {
	file := source{name: name, size: uint64(len(written)), open: func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(written)), nil
	}}
	read := readLoneDocView
	if strings.HasPrefix(strings.TrimLeft(written, "\ufeff \t\r\n"), "{") {
		read = readSlingJSON
	}
	p, err := read(file, Options{Name: name, To: "/node"})
	if err != nil {
		return nil, err
	}
	return p.Root, nil
}
