// Package interchange reads and writes the formats in which teams keep content: FileVault packages,
// Sling JSON, folders of Markdown and plain files.
//
// Open tells an upload's format and lists its documents as parts, without reading them. Upload.Import
// then reads the parts on all cores, decides for each what it changes in the Tree, and hands the
// results to a Target in order. Memory holds the listing and a few documents, and never the site.
// Each document remembers its origin, so the next import passes over files that have not changed.
package interchange

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Blobs keeps the bytes of binary properties. It is used from several goroutines.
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
	// OmittedPrefix, if set, opens the comment of an empty zip entry that stands for a file. The file's sum follows.
	OmittedPrefix string
}

// Format is what an upload has turned out to be.
type Format uint8

// The formats. Their numbers are stored, in origins.
const (
	FileVault Format = iota + 1
	SlingJSON
	MarkdownSite
	PlainFiles
	OwnPackage // FileVault that ExportPackage wrote
)

// isSnapshot reports whether importing this format puts content back as it was, whatever has been edited since.
func (f Format) isSnapshot() bool { return f == SlingJSON || f == OwnPackage }

// Upload is content that is ready to be imported. It can be imported once.
type Upload struct {
	Format Format
	// Path is the node that the upload's top stands for.
	Path string
	// IsWhole says that it is a folder of Markdown or of FileVault files, so what it lacks has gone.
	IsWhole bool

	first    func(Tree) part // the part that all others follow from
	scope    string          // no document outside it is written, unless filter says otherwise
	filter   *filter         // nil if the package has none
	warnings warnings
	leftOut  []string // of a site
}

// Open takes a zipped FileVault package or folder, one Sling JSON or FileVault XML file, or Markdown.
// Any other file, or folder of files, becomes assets.
func Open(source io.ReaderAt, size int64, o Options) (*Upload, error) {
	if err := o.clean(); err != nil {
		return nil, err
	}
	upload := &file{name: o.Name, size: size, source: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(source, 0, size)), nil
	}}
	head, err := upload.head()
	if err != nil {
		return nil, err
	}
	head, extension := bytes.TrimSpace(head), strings.ToLower(path.Ext(o.Name))
	switch {
	case size > 0 && isMeantAsAsset(o, head):
		return openLoneAsset(upload, o)
	case content.IsMarkdownFile(o.Name) && !strings.HasSuffix(o.Name, "/"):
		return openLonePage(upload, o)
	case bytes.HasPrefix(head, []byte("PK")):
		return openArchive(source, upload, o)
	case bytes.HasPrefix(head, []byte("{")):
		return openSlingJSON(source, upload, o)
	case bytes.HasPrefix(head, []byte("<")) && mayBeDocView(head):
		return openLoneDocView(upload, o)
	case len(head) == 0:
		return nil, fault.Invalid.New("%s is empty", o.Name)
	case content.Within(o.To, content.AssetRoot) && extension != ".zip", !slices.Contains(packageExtensions, extension):
		return openLoneAsset(upload, o)
	case bytes.HasPrefix(head, []byte("```")):
		return nil, upload.invalidAt(1, errors.New("this is a Markdown code fence; keep only the lines between the fences"))
	case bytes.HasPrefix(head, []byte("//")) || bytes.HasPrefix(head, []byte("/*")):
		return nil, upload.invalidAt(1, errors.New("JSON allows no comments; remove this one"))
	default:
		return nil, fault.Invalid.New("%s is neither a zip, nor Sling JSON (which starts with {), nor FileVault XML (whose root is jcr:root)", o.Name)
	}
}

// OpenSite takes a list of all of a folder's files, such as a commit's tree, as a Markdown site.
func OpenSite(files iter.Seq[File], o Options) (*Upload, error) {
	if err := o.clean(); err != nil {
		return nil, err
	}
	top, err := listFolder(o.Name, files)
	if err != nil {
		return nil, err
	}
	var skipped warnings
	top.followLinks(&skipped)
	upload, err := openSite(top, o)
	if err == nil {
		upload.warnings.addAll(skipped)
	}
	return upload, err
}

func (o *Options) clean() (err error) {
	if o.To != "" {
		o.To, err = content.CleanPath(o.To)
	}
	return err
}

// openListed tells the format of a zipped folder.
func openListed(top *folder, zipped *file, o Options, skipped warnings) (upload *Upload, err error) {
	var implied string
	if strings.HasSuffix(o.Name, "/") {
		implied = impliedPath(o.Name)
	}
	isOfficeFile := top.file("[Content_Types].xml") != nil
	switch roots := top.contentRoots(); {
	case len(roots) == 1:
		upload, err = openVault(roots[0], cmp.Or(o.To, "/"), o.Blobs)
	case len(roots) > 1:
		err = fault.Invalid.New("%s holds %d packages, such as %s and %s; import them one at a time", o.Name, len(roots), roots[0].path, roots[1].path)
	case implied != "" || top.holdsDocView():
		if o.To == "" && implied == "" {
			return nil, needsTarget(o.Name, "has no "+rootFolder+" folder")
		}
		upload, err = openVault(top, cmp.Or(o.To, implied), o.Blobs)
	case !isOfficeFile && !content.Within(o.To, content.AssetRoot) && top.holdsMarkdown():
		upload, err = openSite(top, o)
	case o.To == "":
		err = needsAssetFolder(o.Name)
	case isOfficeFile && !strings.HasSuffix(o.Name, "/"):
		upload, err = openLoneAsset(zipped, o)
	default:
		upload, err = openAssetFolder(top, o)
	}
	if err == nil {
		upload.warnings.addAll(skipped)
	}
	return upload, err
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
