package interchange

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/wftui/wftui/core/site/content"
)

const (
	exportBufferBytes = 256 << 10
	compressionLevel  = 2 // higher ones take much longer, and save little of XML
)

// WritePackage is ExportPackage for a tree in memory, which is at path.
func WritePackage(w io.Writer, path string, root *content.Node, blobs Blobs) error {
	return ExportPackage(context.Background(), w, InMemory(path, root), path, blobs)
}

// ExportPackage writes the node at a path and all below it as a FileVault zip. Importing that gives
// the same tree back, apart from ids.
func ExportPackage(ctx context.Context, w io.Writer, from Content, path string, blobs Blobs) error {
	name := joinFileNames(slices.AppendSeq([]string{rootFolder}, namesIn(path)))
	return writeArchive(ctx, w, blobs, func(q *queue[[]zipEntry]) error {
		metadata := func() ([]zipEntry, error) {
			return packageMetadata(cmp.Or(rootName(path), "root"), []filterSet{{Root: path}})
		}
		if err := q.add(0, metadata); err != nil {
			return err
		}
		return queuePackage(q, exportedAt(from, path), name)
	})
}

// writeArchive writes a zip of the entries that fill has queued.
func writeArchive(ctx context.Context, w io.Writer, blobs Blobs, fill func(*queue[[]zipEntry]) error) error {
	buffered := bufio.NewWriterSize(w, exportBufferBytes)
	archive := zip.NewWriter(buffered)
	err := inOrder(ctx, fill, func(entries []zipEntry) error {
		for _, entry := range entries {
			if err := entry.writeTo(archive, blobs); err != nil {
				return fmt.Errorf("%s: %w", entry.name, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return cmp.Or(archive.Close(), buffered.Flush())
}

// queuePackage has a document written under a name in the zip, and then those below it.
func queuePackage(q *queue[[]zipEntry], document exported, name string) error {
	if !document.isBranch {
		return q.add(assumedDocumentBytes, func() ([]zipEntry, error) { return packDocument(name, document.load()), nil })
	}
	node := document.load()
	err := q.add(assumedDocumentBytes, func() ([]zipEntry, error) { return packDocument(name, node), nil })
	for i := 0; err == nil && i < len(document.names); i++ {
		if child := document.names[i]; child != content.ContentName {
			err = queuePackage(q, exportedAt(document.Content, content.Join(document.path, child)), folderOf(name, node)+"/"+fileNameOfNode(child))
		}
	}
	return err
}

// ownGroup marks the packages that are written here.
const ownGroup = `<entry key="group">wftui</entry>`

const packageProperties = xml.Header + `<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">
<properties>
    ` + ownGroup + `
    <entry key="name">%s</entry>
</properties>
`

func packageMetadata(name string, sets []filterSet) ([]zipEntry, error) {
	filter, err := xml.MarshalIndent(workspaceFilter{Version: "1.0", Sets: sets}, "", "    ")
	p := newPacker()
	p.text(filterFile, []byte(xml.Header+string(filter)+"\n"))
	p.text(propertiesFile, fmt.Appendf(nil, packageProperties, strings.ReplaceAll(fileNameOfNode(name), "&", "&amp;")))
	return p.entries, err
}

// isPlainFile reports whether a node can be written as a file with a sidecar, and read back unchanged.
func isPlainFile(node *content.Node) bool {
	if node.Type != content.FileType {
		return false
	}
	body := node.Child(content.ContentName)
	return body != nil && body.Props[content.DataProp].Type == content.TypeBinary && body.Props[content.MimeTypeProp].Text() != ""
}

// folderOf returns the folder with the XML and the children of the node that has this name in the zip.
func folderOf(name string, node *content.Node) string {
	if isPlainFile(node) && name != rootFolder {
		return name + sidecarSuffix
	}
	return name
}

// packer turns one document into entries.
type packer struct {
	entries    []zipEntry
	docView    docViewWriter
	xml        []byte
	compressor *flate.Writer
	compressed bytes.Buffer
}

func newPacker() *packer {
	compressor, _ := flate.NewWriter(nil, compressionLevel) // which is valid
	return &packer{compressor: compressor}
}

var packers = sync.Pool{New: func() any { return newPacker() }}

func packDocument(name string, document *content.Node) (entries []zipEntry) {
	p := packers.Get().(*packer)
	defer packers.Put(p)
	p.node(name, document)
	entries, p.entries = p.entries, nil
	return entries
}

// node packs a node that has files of its own.
func (p *packer) node(name string, node *content.Node) {
	folder := folderOf(name, node)
	if folder != name {
		body := *node.Child(content.ContentName)
		p.binary(name, body.Props[content.DataProp])
		body.Props = maps.Clone(body.Props)
		delete(body.Props, content.DataProp)
		node = withChild(node, &body)
	}
	p.xml = p.docView.format(p.xml[:0], node)
	p.text(folder+"/"+nodeFile, p.xml)
	p.remainder([]string{folder}, node, false)
}

// remainder packs what a node's XML leaves out: binaries, and children with files of their own. They
// are rare, so the node's folder stays in pieces: the document's folder, and the names of the nodes below that.
func (p *packer) remainder(folder []string, node *content.Node, inline bool) {
	var binaries []string
	for name, value := range node.Props {
		if value.Type == content.TypeBinary {
			binaries = append(binaries, name)
		}
	}
	slices.Sort(binaries)
	for _, name := range binaries {
		p.binary(joinFileNames(append(folder, name))+binarySuffix, node.Props[name])
	}
	for _, child := range node.Children {
		if isInline(child, inline) {
			p.remainder(append(folder, child.Name), child, true)
		} else if child.Type != "" {
			p.node(joinFileNames(append(folder, child.Name)), child)
		}
	}
}

// joinFileNames takes a folder in the zip, and then the names of nodes.
func joinFileNames(pieces []string) string {
	names := []string{pieces[0]}
	for _, node := range pieces[1:] {
		names = append(names, fileNameOfNode(node))
	}
	return strings.Join(names, "/")
}

func (p *packer) binary(name string, value content.Value) {
	binary, _ := value.Binary()
	p.entries = append(p.entries, zipEntry{name: name, binary: &binary})
}

func (p *packer) text(name string, text []byte) {
	p.compressed.Reset()
	p.compressor.Reset(&p.compressed)
	_, _ = p.compressor.Write(text) // a buffer takes all bytes
	_ = p.compressor.Close()
	p.entries = append(p.entries, zipEntry{name: name, deflated: bytes.Clone(p.compressed.Bytes()), size: len(text), checksum: crc32.ChecksumIEEE(text)})
}
