package interchange

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// role is what a folder's place in a site makes of its contents.
type role int

const (
	section   role = iota // Markdown becomes pages, and each folder a page that carries its own files
	bundled               // inside a page's bundle: its files go with that page
	templates             // Markdown is a file like any other
)

// siteReader turns Markdown into pages, and the files beside it into assets.
type siteReader struct {
	assetReader
	top    *folder
	files  map[*draft]string // the file that each page or asset came from
	bodies map[*draft]*content.Node
}

func newSiteReader(top *folder, o Options) (*siteReader, error) {
	if o.To == "" {
		return nil, needsTarget(o.Name, "is Markdown")
	}
	if _, inner := content.Split(o.To); o.To == "/" || inner != "" {
		return nil, fault.Invalid.New("%s is Markdown, and %s cannot be a page; name one that can, as in --to /content/site", o.Name, o.To)
	}
	return &siteReader{
		assetReader: assetReader{limits: &budget{}, mostlyKnown: true}, top: top,
		files: map[*draft]string{}, bodies: map[*draft]*content.Node{},
	}, nil
}

// readSite reads a folder of Markdown as the page o.To.
func readSite(top *folder, o Options) (*Package, error) {
	r, err := newSiteReader(top, o)
	if err != nil {
		return nil, err
	}
	root := newRootDraft(o.To)
	if err := r.addFolder(top, root, section); err != nil {
		return nil, err
	}
	return r.finish(root, o.Blobs, true)
}

// readLonePage reads one Markdown file into the folder o.To.
func readLonePage(file source, o Options) (*Package, error) {
	r, err := newSiteReader(nil, o)
	if err != nil {
		return nil, err
	}
	root := newRootDraft(o.To)
	if err := r.addPage(file, path.Base(o.Name), root); err != nil {
		return nil, err
	}
	return r.finish(root, o.Blobs, false)
}

func (r *siteReader) addFolder(f *folder, into *draft, is role) error {
	if into.Type = content.PageType; is == bundled {
		into.Type = content.FolderType
	}
	var project generator
	if is == section {
		project = generatorOf(f)
	}
	taken := map[string]string{}
	for _, name := range f.entries() {
		if isNoPartOfSite(name) || f.folders[name] != nil && slices.Contains(project.output, name) {
			continue
		}
		if other, found := taken[content.FoldName(name)]; found {
			return fault.Invalid.New("%s%s and %s differ only in letter case or in how accents are encoded, so one could overwrite the other; rename one", f.name, other, name)
		}
		taken[content.FoldName(name)] = name
		if err := r.addEntry(f, name, into, is, project); err != nil {
			return err
		}
	}
	return nil
}

func (r *siteReader) addEntry(f *folder, name string, into *draft, is role, project generator) error {
	file, isFile := f.files[name]
	if isFile && f.folders[name] != nil {
		return file.invalid(errors.New("the zip has both a file and a folder of this name"))
	}
	if isFile && is != templates && content.IsMarkdownFile(name) {
		return r.addPage(file, name, into)
	}
	if !isFile {
		file.name = f.folders[name].name
	}
	child, err := r.child(into, name, file)
	switch {
	case err != nil:
		return err
	case !isFile:
		return r.addFolder(f.folders[name], child, r.roleOf(f, name, is, project))
	}
	if err := r.claim(child, file); err != nil {
		return err
	}
	return r.add(file, name, into)
}

func (r *siteReader) roleOf(parent *folder, name string, parentIs role, project generator) role {
	switch {
	case parentIs != section:
		return parentIs
	case slices.Contains(project.templates, name):
		return templates
	case parent != r.top && project.settings == nil && parent.isBundle() && !parent.folders[name].holdsMarkdown():
		return bundled
	default:
		return section
	}
}

func (r *siteReader) addPage(file source, name string, page *draft) (err error) {
	if !content.IsIndexFile(name) {
		if page, err = r.child(page, strings.TrimSuffix(name, path.Ext(name)), file); err != nil {
			return err
		}
	}
	if err := r.claim(page, file); err != nil {
		return err
	}
	page.Type = content.PageType
	r.bodies[page], err = readMarkdown(file, name, r.limits)
	return err
}

func (r *siteReader) child(parent *draft, name string, file source) (*draft, error) {
	if name == content.ContentName {
		return nil, file.invalid(fmt.Errorf("%s cannot name a file or a folder; rename it", name))
	}
	child, err := parent.child(name, r.limits)
	if err != nil {
		return nil, file.invalid(err)
	}
	return child, nil
}

// claim refuses a second file for one node, as with about.md beside about/index.md.
func (r *siteReader) claim(node *draft, file source) error {
	if other, taken := r.files[node]; taken {
		return fault.Invalid.New("%s and %s would both become %s; rename one", other, file.name, node.path)
	}
	r.files[node] = file.name
	return nil
}

func (r *siteReader) finish(root *draft, blobs Blobs, whole bool) (*Package, error) {
	originals, err := r.store(blobs)
	if err != nil {
		return nil, err
	}
	site := &Site{Path: root.path, Whole: whole, originals: originals}
	r.list(site, root)
	return &Package{Path: root.path, Site: site}, nil
}

// list completes the documents from d down, and adds them to the site. Folders without files are left out.
func (r *siteReader) list(site *Site, d *draft) {
	switch {
	case r.bodies[d] != nil:
		d.Children = []*content.Node{r.bodies[d]}
	case d.Type == content.AssetType:
		d.Body().Props = content.Properties{content.SiteFileProp: content.String(d.Name)}
	default:
		d.defaultTo(content.PageType)
		d.set(content.SiteFileProp, content.String(content.SiteFolder))
	}
	position := len(site.documents)
	site.documents = append(site.documents, document{d.path, new(d.Node)})
	for _, child := range d.children {
		r.list(site, child)
	}
	if r.files[d] == "" && len(site.documents) == position+1 {
		site.documents = site.documents[:position]
	}
}
