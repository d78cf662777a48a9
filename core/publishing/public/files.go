package public

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/storage/blob"
)

// Form turns documents into files.
type Form struct {
	Blobs         *blob.Store
	KeepPositions bool // of cameras, in assets' metadata and in files
}

// File is one file of a target.
type File struct {
	Name      string // from the target's root, with a leading slash
	MediaType string
	Open      func() (Body, error)
	// Append, unless it is nil, gives the same bytes as Open in a buffer of the caller's.
	Append func(buffer []byte) []byte
	// IsExecutable is nil unless the file came with a mode.
	IsExecutable *bool
}

// Body is a file's bytes.
type Body struct {
	io.Reader
	io.Closer
	Size int64
}

var escaper = strings.NewReplacer("%", "%25", ".json/", "%2Ejson/")

// FileName returns where a target keeps the bytes of a node that is no part of a Markdown site. Its
// JSON is that with ".json" added, so names are escaped to keep a node b.json from taking the file of b.
func FileName(path string) string {
	if path == "/" {
		return "/%root"
	}
	if !strings.Contains(path, "%") && !strings.Contains(path, ".json") {
		return path
	}
	return strings.TrimSuffix(escaper.Replace(path+"/"), "/")
}

// Files returns the files of the document at a path. The JSON comes last, so that a target which
// takes them in order never refers to bytes that are not there.
func (f Form) Files(path string, document content.LazyTree) (files []File) {
	if content.IsPrivatePath(path) {
		return nil
	}
	outline := document.Outline()
	if name, inSite := outline.SiteFile(path); inSite {
		return f.siteFiles(name, document)
	}
	public := filtered{document, f.KeepPositions}
	if hasBinary(outline) {
		files = f.binaries(path, content.Build(public))
	}
	appendJSON := func(buffer []byte) []byte { return interchange.AppendJSON(buffer, public) }
	return append(files, File{
		Name: FileName(path) + ".json", MediaType: "application/json", Append: appendJSON,
		Open: func() (Body, error) { return inMemory(appendJSON(nil)), nil },
	})
}

// binaries returns the files of a document's bytes.
func (f Form) binaries(path string, document *content.Node) (files []File) {
	add := func(at string, node *content.Node) bool {
		binary, mediaType, isFile := node.File()
		if isFile {
			files = append(files, File{Name: FileName(at), MediaType: mediaType, Open: func() (Body, error) { return f.open(binary, f.KeepPositions) }})
		}
		return isFile
	}
	if add(path, document) { // an asset is its original, and nothing below that
		return files
	}
	for at, node := range document.Walk(path) {
		if node.Name != content.ContentName {
			add(at, node)
		}
	}
	return files
}

// hasBinary spares most pages a walk that builds the path of every node.
func hasBinary(node *content.Node) bool {
	_, has := node.Props[content.DataProp]
	return has || slices.ContainsFunc(node.Children, hasBinary)
}

// siteFiles returns a page or an asset of a Markdown site, byte for byte as its authors keep it.
func (f Form) siteFiles(name string, document content.LazyTree) []File {
	outline := document.Outline()
	switch binary, mediaType, _ := outline.File(); {
	case name == "": // a folder
		return nil
	case outline.IsMarkdown():
		return []File{{Name: name, MediaType: "text/markdown; charset=utf-8", Open: func() (Body, error) {
			written, err := interchange.Markdown(content.Build(document)) // nested front matter is nodes, which an outline lacks
			return inMemory([]byte(written)), err
		}}}
	default:
		file := File{Name: name, MediaType: mediaType, Open: func() (Body, error) { return f.open(binary, true) }}
		if mode, hasMode := outline.Body().Props[content.ExecutableProp]; hasMode {
			file.IsExecutable = new(mode.Text() == "true")
		}
		return []File{file}
	}
}

func inMemory(data []byte) Body {
	return Body{Reader: bytes.NewReader(data), Closer: io.NopCloser(nil), Size: int64(len(data))}
}

func (f Form) open(binary content.Binary, keepPositions bool) (Body, error) {
	stream, err := f.Blobs.Open(binary)
	if err != nil {
		return Body{}, err
	}
	body := Body{Reader: stream, Closer: stream, Size: binary.Size}
	if keepPositions {
		return body, nil
	}
	if err := f.removePositions(&body); err != nil {
		body.Close()
		return Body{}, err
	}
	return body, nil
}
