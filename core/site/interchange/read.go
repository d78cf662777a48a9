// Package interchange reads and writes the formats in which teams keep content: FileVault packages,
// Sling JSON and folders of Markdown. It turns bytes into a tree and back, and stores nothing but binaries.
package interchange

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// Blobs keeps the bytes of binary properties.
type Blobs interface {
	Store(io.Reader) (content.Binary, error)
	Open(content.Binary) (io.ReadCloser, error)
}

// Options say where an upload came from and where it goes.
type Options struct {
	// Name is the path that the user gave. It ends in a slash for a folder, whose contents are at the
	// top of the uploaded zip. If it leads through a jcr_root, it stands in for an empty To.
	Name string
	// To is the node that the JSON's root or the package's jcr_root becomes.
	To    string
	Blobs Blobs
}

// Package is what an upload holds: a tree that belongs at Path.
type Package struct {
	Path      string
	Root      *content.Node
	Warnings  []string
	Originals Originals
	// Texts are the scripts and JSON models among the files, by the path of their node.
	Texts map[string]string
	// Site takes the place of Root for Markdown.
	Site *Site

	untyped bool // the type of Root is only a default
}

// Read reads a zipped FileVault package or folder, one Sling JSON or FileVault XML file, or Markdown.
// Any other file, or folder of files, becomes assets.
// Binaries are stored only once everything else has proved to be valid.
func Read(file io.ReaderAt, size int64, o Options) (*Package, error) {
	if o.To != "" {
		var err error
		if o.To, err = content.CleanPath(o.To); err != nil {
			return nil, err
		}
	}
	upload := source{name: o.Name, size: uint64(size), open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(file, 0, size)), nil
	}}
	head, err := upload.head()
	if err != nil {
		return nil, err
	}
	extension := strings.ToLower(path.Ext(o.Name))
	switch head = bytes.TrimSpace(head); {
	case size > 0 && isMeantAsAsset(o, head):
		return readLoneAsset(upload, o)
	case content.IsMarkdownFile(o.Name) && !strings.HasSuffix(o.Name, "/"):
		return readLonePage(upload, o)
	case bytes.HasPrefix(head, []byte("PK")):
		return readArchive(file, upload, o)
	case bytes.HasPrefix(head, []byte("{")):
		return readSlingJSON(upload, o)
	case bytes.HasPrefix(head, []byte("<")) && mayBeDocView(head):
		return readLoneDocView(upload, o)
	case len(head) == 0:
		return nil, fault.Invalid.New("%s is empty", o.Name)
	case content.Within(o.To, content.AssetRoot) && extension != ".zip", !slices.Contains(packageExtensions, extension):
		return readLoneAsset(upload, o)
	case bytes.HasPrefix(head, []byte("```")):
		return nil, upload.invalidAt(1, errors.New("this is a Markdown code fence; keep only the lines between the fences"))
	case bytes.HasPrefix(head, []byte("//")) || bytes.HasPrefix(head, []byte("/*")):
		return nil, upload.invalidAt(1, errors.New("JSON allows no comments; remove this one"))
	default:
		return nil, fault.Invalid.New("%s is neither a zip, nor Sling JSON (which starts with {), nor FileVault XML (whose root is jcr:root)", o.Name)
	}
}

// packageExtensions are those of uploads that are told apart by their bytes.
var packageExtensions = []string{"", ".zip", ".json", ".xml"}

// isMeantAsAsset goes by names first, since an asset may start like a package: DOCX is a zip, and RTF
// and any JSON open with a brace.
func isMeantAsAsset(o Options, head []byte) bool {
	extension, target := strings.ToLower(path.Ext(o.Name)), strings.ToLower(path.Ext(o.To))
	switch _, inner := content.Split(o.To); {
	case !content.Within(o.To, content.AssetRoot) || strings.HasSuffix(o.Name, "/"):
		return false
	case !slices.Contains(packageExtensions, extension):
		return true
	case target != "" && slices.Contains(packageExtensions, target) && cmp.Or(extension, target) == target:
		return true
	default:
		return inner == "" && bytes.HasPrefix(head, []byte("{")) && !slingKey.Match(head)
	}
}

var slingKey = regexp.MustCompile(`"jcr:(primaryType|content)"\s*:`)

func needsTarget(name, what string) error {
	return fault.Invalid.New("%s %s, so it does not say where it belongs; name its node with --to, as in --to /content/site", name, what)
}

// source is an uploaded file, or a file inside an uploaded zip.
type source struct {
	name string // as the user would look for it
	size uint64
	open func() (io.ReadCloser, error)
}

// readText hands the file to read as UTF-8.
func (s source) readText(read func(io.Reader) error) error {
	file, err := s.open()
	if err != nil {
		return s.invalid(err)
	}
	defer file.Close()
	return read(text.Decode(file))
}

// head returns enough of the file's start to tell its format, even after a long licence notice.
func (s source) head() (head []byte, err error) {
	err = s.readText(func(file io.Reader) error {
		if head, err = io.ReadAll(io.LimitReader(file, 64<<10)); err != nil {
			return s.invalid(err)
		}
		return nil
	})
	return head, err
}

func (s source) invalid(cause error) error { return fault.Invalid.New("%s: %v", s.name, cause) }

func (s source) invalidAt(line int, cause error) error {
	return fault.Invalid.New("%s:%d: %v", s.name, line, cause)
}
