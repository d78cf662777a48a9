package service

import (
	"io"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
)

// importedContent implements aem.Imported.
type importedContent struct{ *view }

func (c importedContent) Tree(path string) *content.Node {
	if path, err := content.CleanPath(path); err == nil && repository.Node(c.r, path) != nil {
		return repository.Tree(c.r, path)
	}
	return nil
}

func (c importedContent) Text(path string) (string, bool) {
	node := c.Tree(path)
	if node == nil {
		return "", false
	}
	binary, _, _ := node.File()
	file, err := c.Blobs.Open(binary)
	if err != nil {
		return "", false
	}
	defer file.Close()
	written, err := io.ReadAll(io.LimitReader(text.Decode(file), interchange.MaxScriptBytes))
	return string(written), err == nil && binary.Size <= interchange.MaxScriptBytes
}
