package interchange

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/site/content"
)

// WritePackage writes root, which is at path, as a FileVault zip. Read gives the same tree back,
// apart from ids.
func WritePackage(w io.Writer, path string, root *content.Node, blobs Blobs) error {
	v := vaultWriter{archive: zip.NewWriter(w), blobs: blobs}
	if err := v.metadata(path); err != nil {
		return err
	}
	entry, write := rootFolder, v.node
	for name := range namesIn(path) {
		entry += "/" + fileNameOfNode(name)
	}
	if path == "/" {
		write = v.folder
	}
	if err := write(entry, root); err != nil {
		return err
	}
	return v.archive.Close()
}

type vaultWriter struct {
	archive *zip.Writer
	blobs   Blobs
}

const packageProperties = xml.Header + `<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">
<properties>
    <entry key="group">wftui</entry>
    <entry key="name">%s</entry>
</properties>
`

func (v vaultWriter) metadata(path string) error {
	filter, err := xml.MarshalIndent(workspaceFilter{Version: "1.0", Filters: []filterRoot{{Root: path}}}, "", "    ")
	if err != nil {
		return err
	}
	if err := v.write("META-INF/vault/filter.xml", strings.NewReader(xml.Header+string(filter)+"\n")); err != nil {
		return err
	}
	name := cmp.Or(rootName(path), "root")
	return v.write("META-INF/vault/properties.xml", strings.NewReader(fmt.Sprintf(packageProperties, attributeEscapes.Replace(fileNameOfNode(name)))))
}

// isPlainFile reports whether a node can be written as a file with a sidecar, and read back unchanged.
func isPlainFile(node *content.Node) bool {
	if node.Type != content.FileType {
		return false
	}
	body := node.Child(content.ContentName)
	return body != nil && body.Props[content.DataProp].Type == content.TypeBinary && body.Props[content.MimeTypeProp].Text() != ""
}

// node writes a node that has files of its own, at the path entry in the zip.
func (v vaultWriter) node(entry string, node *content.Node) error {
	if !isPlainFile(node) {
		return v.folder(entry, node)
	}
	i := node.ChildIndex(content.ContentName)
	rest, body := *node, *node.Children[i]
	if err := v.binary(entry, body.Props[content.DataProp]); err != nil {
		return err
	}
	body.Props = maps.Clone(body.Props)
	delete(body.Props, content.DataProp)
	rest.Children = slices.Clone(node.Children)
	rest.Children[i] = &body
	return v.folder(entry+sidecarSuffix, &rest)
}

func (v vaultWriter) folder(entry string, node *content.Node) error {
	if err := v.write(entry+"/"+nodeFile, bytes.NewReader(formatDocView(node))); err != nil {
		return err
	}
	return v.remainder(entry, node, false)
}

// remainder writes what a node's XML leaves out: binaries, and children with files of their own.
func (v vaultWriter) remainder(entry string, node *content.Node, inline bool) error {
	for _, name := range slices.Sorted(maps.Keys(node.Props)) {
		if value := node.Props[name]; value.Type == content.TypeBinary {
			if err := v.binary(entry+"/"+fileNameOfNode(name)+binarySuffix, value); err != nil {
				return err
			}
		}
	}
	for _, child := range node.Children {
		var err error
		if childEntry := entry + "/" + fileNameOfNode(child.Name); isInline(child, inline) {
			err = v.remainder(childEntry, child, true)
		} else {
			err = v.node(childEntry, child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v vaultWriter) binary(entry string, value content.Value) error {
	binary, _ := value.Binary()
	file, err := v.blobs.Open(binary)
	if err != nil {
		return fmt.Errorf("%s: %w", entry, err)
	}
	defer file.Close()
	return v.write(entry, file)
}

// zipEpoch dates every entry, so that equal trees give equal zips.
var zipEpoch = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

func (v vaultWriter) write(entry string, file io.Reader) error {
	w, err := v.archive.CreateHeader(&zip.FileHeader{Name: entry, Method: zip.Deflate, Modified: zipEpoch})
	if err == nil {
		_, err = io.Copy(w, file)
	}
	return err
}
