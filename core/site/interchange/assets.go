package interchange

import (
	"cmp"
	"fmt"
	"mime"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// openAssetFolder takes a folder of plain files as the node o.To.
func openAssetFolder(top *folder, o Options) (*Upload, error) {
	secrets := top.removeSecrets()
	if len(top.appendFiles(nil)) == 0 {
		return nil, fault.Invalid.New("%s holds no files", o.Name)
	}
	upload := assetUpload(o.To, o.To, assetFolderPart(o.To, func() []part { return assetParts(top, o.To, o.Blobs) }))
	for _, name := range secrets {
		upload.warnings.add("%s: left out, since it may hold a secret; import it alone if it does not", name)
	}
	return upload, nil
}

// removeSecrets returns the names of the files that it took out of f and the folders below.
func (f *folder) removeSecrets() (names []string) {
	f.files = slices.DeleteFunc(f.files, func(file *file) bool {
		isSecret := secretNames.MatchString(file.name)
		if isSecret {
			names = append(names, file.relative())
		}
		return isSecret
	})
	for _, sub := range f.folders {
		names = append(names, sub.removeSecrets()...)
	}
	return names
}

// openLoneAsset takes one file into the folder o.To, or as o.To if that has an extension of the file's format.
func openLoneAsset(f *file, o Options) (*Upload, error) {
	if o.To == "" {
		return nil, needsAssetFolder(o.Name)
	}
	parent, name := o.To, path.Base(o.Name)
	switch extension := path.Ext(o.To); {
	case extension != "" && isSameFormat(extension, cmp.Or(path.Ext(name), extension)):
		parent, name = content.Parent(o.To), content.Name(o.To)
	case mediaFormat.MatchString(mime.TypeByExtension(extension)):
		return nil, fault.Invalid.New("--to %s names a file of another format than %s; name a folder, or a file that ends in %s", o.To, name, path.Ext(name))
	case name == "-":
		return nil, fault.Invalid.New("a file from standard input needs a name, as in --name logo.png")
	}
	asset := assetPart(f, parent, name, o.Blobs)
	asset.name = name
	return assetUpload(parent, asset.path, assetFolderPart(parent, func() []part { return []part{asset} })), nil
}

func assetUpload(path, scope string, first part) *Upload {
	upload := &Upload{Format: PlainFiles, Path: path, scope: scope, first: func(Tree) part { return first }}
	if !content.Within(path, content.AssetRoot) {
		upload.warnings.add("the files became assets, but only those under %s get metadata and renditions", content.AssetRoot)
	}
	return upload
}

// mediaFormat matches the types of extensions that no folder has, as example.org and v1.2 might.
var mediaFormat = regexp.MustCompile(`^(image/|video/|audio/|application/pdf)`)

func isSameFormat(a, b string) bool {
	mediaType := mime.TypeByExtension(a)
	return strings.EqualFold(a, b) || mediaFormat.MatchString(mediaType) && mediaType == mime.TypeByExtension(b)
}

func needsAssetFolder(name string) error {
	return fault.Invalid.New("%s is not a FileVault package or Sling JSON; to import it as assets, name their folder, as in --to %s/site", name, content.AssetRoot)
}

// assetFolderPart takes nil for an empty folder.
func assetFolderPart(path string, below func() []part) part {
	p := part{path: path, kind: folderPart, read: func() (*document, error) {
		return &document{root: &content.Node{Name: rootName(path)}}, nil
	}}
	if below != nil {
		p.isBranch, p.below = true, func(*document) []part { return below() }
	}
	return p
}

func assetParts(f *folder, path string, blobs Blobs) (parts []part) {
	for _, name := range f.names() {
		sub := f.folder(name)
		below, err := documentPath(path, name)
		switch file := f.file(name); {
		case file != nil:
			parts = append(parts, assetPart(file, path, name, blobs))
		case err != nil:
			parts = append(parts, failedPart(path, fault.Invalid.New("%s: %v", sub.path, err)))
		case len(sub.files)+len(sub.folders) == 0:
			parts = append(parts, assetFolderPart(below, nil))
		default:
			parts = append(parts, assetFolderPart(below, func() []part { return assetParts(sub, below, blobs) }))
		}
	}
	return parts
}

// documentPath is childPath for a file or a folder that must become a document of its own.
func documentPath(parent, name string) (string, error) {
	path, err := childPath(parent, name)
	if _, inner := content.Split(path); err == nil && inner != "" {
		return "", fmt.Errorf("%s cannot name a file or a folder; rename it", content.ContentName)
	}
	return path, err
}

// assetPart makes a file the asset of that name in parent. Its document is only the original.
func assetPart(f *file, parent, name string, blobs Blobs) part {
	path, err := documentPath(parent, name)
	if err != nil {
		return failedPart(parent, f.invalid(err))
	}
	return part{path: path, kind: filePart, name: f.relative(), files: []*file{f}, read: func() (*document, error) {
		stored, mediaType, err := f.store(blobs, name)
		return &document{root: content.NewFile(content.OriginalName, stored, mediaType)}, err
	}}
}
