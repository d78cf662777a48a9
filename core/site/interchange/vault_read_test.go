package interchange_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

const asPage = `jcr:primaryType="cq:Page"`

func page(children string) string {
	return docView(asPage, `<jcr:content jcr:primaryType="cq:PageContent" jcr:title="Café"/>`+children)
}

func TestNodesComeFromFoldersFilesAndElements(t *testing.T) {
	p := read(t, files{
		"jcr_root/.content.xml":                       docView(`jcr:primaryType="rep:root"`, ""),
		"jcr_root/site/.content.xml":                  page(`<z/><never-defined><nor-this/></never-defined><_x0031_st a="b"/><m/>`),
		"jcr_root/site/_cq_tags/.content.xml":         docView(`jcr:primaryType="sling:Folder"`, ""),
		"jcr_root/site/_jcr_content/bare/model.xml":   docView(`jcr:primaryType="cq:WorkflowModel"`, ""),
		"jcr_root/site/__a_b%3f/.gitkeep":             "",
		"jcr_root/site/__a_b%3f/sitemap.xml":          "<urlset><!-- no <jcr:root> --></urlset>",
		"jcr_root/site/m.xml":                         docView(asPage, "<under/>"),
		"jcr_root/site/m/under/.content.xml":          docView(asPage, ""),
		`jcr_root\site\z\.content.xml`:                docView(asPage, ""),
		"jcr_root/site/.DS_Store":                     "litter",
		"__MACOSX/jcr_root/site/._.content.xml":       "litter",
		"jcr_root/site/_jcr_content/.svn/all-wcprops": "litter",
		"jcr_root/site/_jcr_content/bare/THUMBS.DB":   "litter",
		"META-INF/vault/definition/.content.xml":      docView(asPage, ""),
	}.zip(t), "site.zip", "")
	wantOutline(t, p, "/", "/site cq:Page",
		"/site/jcr:content cq:PageContent", "/site/jcr:content/bare nt:unstructured", "/site/jcr:content/bare/model cq:WorkflowModel",
		"/site/z cq:Page", "/site/1st nt:unstructured", "/site/m cq:Page", "/site/m/under cq:Page",
		"/site/_a_b?", "/site/_a_b?/sitemap.xml nt:file", "/site/_a_b?/sitemap.xml/jcr:content nt:resource",
		"/site/cq:tags sling:Folder")
}

func TestValues(t *testing.T) {
	parsed := func(kind content.Type, item string) content.Value {
		v, err := content.Parse(kind, item)
		check(t, err)
		return v
	}
	for written, want := range map[string]content.Value{
		`a,b`:                                 content.String("a,b"),
		`\{Long}3`:                            content.String("{Long}3"),
		`{&quot;a&quot;:1}`:                   content.String(`{"a":1}`),
		`[Draft] News`:                        content.String("[Draft] News"),
		`\0`:                                  content.String(""),
		`a\\b&#xa;\ud83d\ude00`:               content.String("a\\b\n😀"),
		`[]`:                                  content.Strings(),
		`[\0]`:                                content.Strings(""),
		`[a\,b,,c]`:                           content.Strings("a,b", "", "c"),
		`{Boolean}TRUE`:                       content.Boolean(true),
		`{Long}[1,2]`:                         {Type: content.TypeLong, List: true, Items: []string{"1", "2"}},
		`{Decimal}0.10`:                       parsed(content.TypeDecimal, "0.10"),
		`{Date}2027-03-01T09:00:00.500+01:00`: parsed(content.TypeDate, "2027-03-01T09:00:00.5+01:00"),
	} {
		if got := read(t, docView(`p="`+written+`"`, ""), "node.xml", "/node").Root.Props["p"]; !got.Equal(want) {
			t.Errorf("%s gave %+v, want %+v", written, got, want)
		}
	}
}

func TestBinaries(t *testing.T) {
	blobs := newBlobs()
	upload := files{
		"jcr_root/original":                  "stated",
		"jcr_root/original.dir/.content.xml": docView(`jcr:primaryType="nt:file"`, `<jcr:content jcr:primaryType="oak:Resource" jcr:mimeType="image/jpeg"/>`),
		"jcr_root/by-name.css":               "p {}",
		"jcr_root/by-bytes":                  "GIF89a",
		"jcr_root/node/.content.xml":         docView(`icon="{Binary}" far="{BinaryRef}1234"`, ""),
		"jcr_root/node/icon.binary":          "icon",
	}.zip(t)
	p, err := interchange.Read(strings.NewReader(upload), int64(len(upload)), interchange.Options{Name: "p.zip", Blobs: blobs})
	check(t, err)
	for name, want := range map[string]string{"original": "image/jpeg stated", "by-name.css": "text/css p {}", "by-bytes": "image/gif GIF89a"} {
		if binary, mediaType, _ := p.Root.Child(name).File(); mediaType+" "+string(blobs.get(binary)) != want {
			t.Errorf("%s is %s %q, want %s", name, mediaType, blobs.get(binary), want)
		}
	}
	wantSameTree(t, &content.Node{Name: "node", Type: content.UnstructuredType, Props: content.Properties{
		"icon": content.Blob(newBlobs().put([]byte("icon"))),
	}}, p.Root.Child("node"))
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "binaries, so they are left out (1 in all)") {
		t.Errorf("warnings: %q", p.Warnings)
	}
}

func TestAnOddValueIsKeptWithAWarning(t *testing.T) {
	for written, want := range map[string]content.Value{
		"{Boolean}false}": content.Boolean(false), "{Double}NaN": content.String("NaN"), "{Long}": content.String(""),
		"{Long}[1,x]": content.Strings("1", "x"), "{Date}yesterday": content.String("yesterday"),
		"{user} has left": content.String("{user} has left"),
	} {
		p := read(t, docView("\n"+`p="`+written+`"`, ""), "node.xml", "/node")
		warns := len(p.Warnings) == 1 && strings.HasPrefix(p.Warnings[0], `node.xml:3: property "p"`)
		if got := p.Root.Props["p"]; !got.Equal(want) || !warns {
			t.Errorf("%s gave %+v and the warnings %q", written, got, p.Warnings)
		}
	}
}

func TestWhatIsAboveTheFilterRootsIsOnlyCreatedAndWhatIsOutsideIsLeftOut(t *testing.T) {
	w := workspace{}
	w.edit(t, "/content", docView(`jcr:primaryType="sling:Folder" ours="1"`, ""))
	report := w.importFolder(t, files{
		"META-INF/vault/filter.xml":             `<workspaceFilter><filter root="/content/site/en/"/><filter root="/conf/absent"/></workspaceFilter>`,
		"jcr_root/content/.content.xml":         docView(`jcr:primaryType="sling:Folder" hidden="true"`, ""),
		"jcr_root/content/site/.content.xml":    docView(asPage, "<jcr:content/><de/><en/>"),
		"jcr_root/content/site/en/.content.xml": page(""),
		"jcr_root/stray/.content.xml":           page("<more " + asPage + "/>"),
	}, "", plain)
	w.want(t, "/content", "ours=1")
	w.want(t, "/content/site/en", "jcr:title=Café")
	if site := w["/content/site"].root; site.Type != content.PageType || len(site.Children) > 0 || w["/stray"].root != nil {
		t.Errorf("the site is %+v, and the stray page %+v", site, w["/stray"].root)
	}
	if len(report.Warnings) != 1 || !strings.HasPrefix(report.Warnings[0], "/stray is outside") {
		t.Errorf("warnings: %q", report.Warnings)
	}
}

func TestAnUndefinedBodyLeavesThePageAsItIs(t *testing.T) {
	w := workspace{}
	w.edit(t, pagePath, page(""))
	w.importFolder(t, files{pageFile: docView(asPage, "<jcr:content/><child/>")}, "", plain)
	w.want(t, pagePath, "jcr:title=Café")
}

func TestWhereContentGoes(t *testing.T) {
	xml := docView(asPage, "")
	for _, test := range []struct{ upload, name, to, want string }{
		{files{"project/ui.content/src/main/content/jcr_root/a/.content.xml": xml}.zip(t), "project.zip", "", "/a"},
		{files{"jcr_root/a/.content.xml": xml}.zip(t), "package/", "/content/copy/", "/content/copy/a"},
		{files{"a/.content.xml": xml}.zip(t), "package/jcr_root/", "", "/a"},
		{files{".content.xml": xml}.zip(t), "jcr_root/content/_cq_tags/", "", "/content/cq:tags"},
		{files{"a.xml": xml}.zip(t), "somewhere/", "/b", "/b/a"},
		{xml, "jcr_root/var/model.xml", "", "/var/model"},
		{xml, "jcr_root/conf/model/.content.xml", "", "/conf/model"},
	} {
		p, got := read(t, test.upload, test.name, test.to), ""
		for path, node := range p.Root.Walk(p.Path) {
			if node.Type == content.PageType {
				got += path
			}
		}
		if got != test.want {
			t.Errorf("%s to %q put the page at %q, want %s", test.name, test.to, got, test.want)
		}
	}
}

func TestXMLAsEditorsSaveIt(t *testing.T) {
	clean := page("")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(clean, "UTF-8", "UTF-16", 1))
	check(t, err)
	for _, saved := range []string{
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), wide,
		strings.NewReplacer("UTF-8", "ISO-8859-1", "é", "\xe9").Replace(clean),
		strings.Replace(clean, "\n", "\n<!--"+strings.Repeat("licence ", 2000)+"-->", 1),
	} {
		wantSameTree(t, read(t, clean, "a.xml", "/a").Root, read(t, files{"jcr_root/a.xml": saved}.zip(t), "a.zip", "").Root.Child("a"))
	}
}
