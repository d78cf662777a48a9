package interchange

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"path"
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage/blob"
)

// assetReader turns plain files into assets. It stores no bytes until store is called.
type assetReader struct {
	limits      *budget
	originals   []pendingOriginal
	mostlyKnown bool // the same files are imported again and again, so looking before storing saves most writes
}

// knownBlobs writes nothing, and so takes only bytes that are stored already.
type knownBlobs struct{ Blobs }

var errNewBytes = errors.New("these bytes are not stored yet")

func (k knownBlobs) Store(bytes io.Reader) (content.Binary, error) {
	binary, err := blob.Measure(bytes)
	if err != nil {
		return binary, err
	}
	stored, err := k.Open(binary)
	if err != nil {
		return binary, errNewBytes
	}
	return binary, stored.Close()
}

type pendingOriginal struct {
	file  source
	asset *draft
}

// readAssetFolder reads a folder of plain files as the node o.To.
func readAssetFolder(top *folder, o Options) (*Package, error) {
	r, root := &assetReader{limits: &budget{}}, newRootDraft(o.To)
	if err := r.addFolder(top, root); err != nil {
		return nil, err
	}
	if len(r.originals) == 0 {
		return nil, fault.Invalid.New("%s holds no files", o.Name)
	}
	return r.finish(root, o.Blobs)
}

// readLoneAsset reads one file into the folder o.To, or as o.To if that has an extension of the file's format.
func readLoneAsset(file source, o Options) (*Package, error) {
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
	r, root := &assetReader{limits: &budget{}}, newRootDraft(parent)
	if err := r.add(file, name, root); err != nil {
		return nil, err
	}
	return r.finish(root, o.Blobs)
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

func (r *assetReader) addFolder(f *folder, into *draft) error {
	into.isFolder = true
	for _, name := range f.entries() {
		if file, ok := f.files[name]; ok {
			if err := r.add(file, name, into); err != nil {
				return err
			}
			continue
		}
		child, err := into.child(name, r.limits)
		if err != nil {
			return source{name: f.folders[name].name}.invalid(err)
		}
		if err := r.addFolder(f.folders[name], child); err != nil {
			return err
		}
	}
	return nil
}

// add makes the file an asset of that name in parent.
func (r *assetReader) add(file source, name string, parent *draft) error {
	asset, err := parent.child(name, r.limits)
	if err != nil {
		return file.invalid(err)
	}
	file.name = strings.TrimSuffix(file.name, path.Base(file.name)) + name // whose extension gives the media type
	asset.Type = content.AssetType
	r.originals = append(r.originals, pendingOriginal{file, asset})
	return nil
}

// store gives each asset its original. Call it once everything else has proved to be valid.
func (r *assetReader) store(blobs Blobs) (Originals, error) {
	originals := Originals{}
	for _, pending := range r.originals {
		resource := &draft{}
		binary, err := pendingBinary{file: pending.file, owner: resource, property: content.DataProp, isFileData: true}, errNewBytes
		if r.mostlyKnown {
			err = binary.store(knownBlobs{blobs})
		}
		if errors.Is(err, errNewBytes) {
			err = binary.store(blobs)
		}
		if err != nil {
			return nil, err
		}
		bytes, mediaType, _ := resource.File()
		original := content.NewFile(content.OriginalName, bytes, mediaType)
		pending.asset.Children = content.NewAsset(nil, original).Children
		originals[pending.asset.path] = original
	}
	return originals, nil
}

func (r *assetReader) finish(root *draft, blobs Blobs) (*Package, error) {
	originals, err := r.store(blobs)
	if err != nil {
		return nil, err
	}
	read := &Package{Path: root.path, Root: root.node(), Originals: originals}
	if !content.Within(root.path, content.AssetRoot) {
		read.Warnings = []string{"the files became assets, but only those under " + content.AssetRoot + " get metadata and renditions"}
	}
	return read, nil
}
