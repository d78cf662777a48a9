package fuzz_test

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/translation/xliff"
)

func seed(f *testing.F, texts ...string) {
	for _, text := range texts {
		f.Add(text)
	}
}

// refused reports whether there was an error, which must blame the input.
func refused(t *testing.T, err error) bool {
	t.Helper()
	if err != nil && fault.CodeOf(err) != fault.Invalid {
		t.Fatalf("the refusal does not blame the input: %v", err)
	}
	return err != nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// emptyBlobs gives every binary no bytes.
type emptyBlobs struct{}

func (emptyBlobs) Store(r io.Reader) (content.Binary, error) {
	_, err := io.Copy(io.Discard, r)
	return content.Binary{Hash: strings.Repeat("0", 64)}, err
}

func (emptyBlobs) Open(content.Binary) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader("")), nil
}

func readUpload(upload []byte, name, to string) (*interchange.Package, error) {
	return interchange.Read(bytes.NewReader(upload), int64(len(upload)), interchange.Options{Name: name, To: to, Blobs: emptyBlobs{}})
}

func docView(attributes, inside string) string {
	return `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:cq="http://www.day.com/jcr/cq/1.0" ` + attributes + ">" + inside + "</jcr:root>"
}

func FuzzNodeSurvivesAPackage(f *testing.F) {
	seed(f,
		docView(`jcr:primaryType="cq:Page"`, `<jcr:content jcr:primaryType="cq:PageContent" a="{Long}[1,2]" b="[x\,y,\0]" c="\{\ud83d\ude00"/>`),
		docView(`jcr:primaryType="nt:unstructured" d="{Date}2027-03-01T09:00:00.000+01:00"`, `<_x0031_a e="{Double}1e3" f="{Boolean}true"/>`),
		`{"jcr:primaryType":"cq:Page","jcr:content":{"tags":["a",""],"n":1.5,"at":"Mon Mar 01 2027 09:00:00 GMT+0100","x y":{"on":true}}}`)
	f.Fuzz(func(t *testing.T, written string) {
		node, err := interchange.ReadNode("node", written)
		if refused(t, err) {
			return
		}
		var exported bytes.Buffer
		if refused(t, interchange.WritePackage(&exported, "/node", node, emptyBlobs{})) {
			return
		}
		again, err := readUpload(exported.Bytes(), "node.zip", "")
		must(t, err)
		root := again.Root
		if again.Path == "/" {
			root = root.Child("node")
		}
		for _, difference := range content.Diff(node, root) {
			t.Errorf("exporting and importing changed %+v", difference)
		}
	})
}

func FuzzPackage(f *testing.F) {
	f.Add("jcr_root/content/_cq_a%20b/.content.xml", docView(`jcr:primaryType="cq:Page"`, "<child/>"),
		`<workspaceFilter><filter root="/content" mode="merge"><exclude pattern="/content/x.*"/></filter></workspaceFilter>`)
	f.Add("jcr_root/content/dam/a.png.dir/.content.xml", docView(`jcr:primaryType="nt:file"`, ""), "<workspaceFilter/>")
	f.Fuzz(func(t *testing.T, name, text, filter string) {
		var upload bytes.Buffer
		archive := zip.NewWriter(&upload)
		for _, entry := range [][2]string{{name, text}, {"META-INF/vault/filter.xml", filter}, {"jcr_root/content/dam/a.png", "bytes"}} {
			if file, err := archive.CreateHeader(&zip.FileHeader{Name: entry[0]}); err == nil {
				_, _ = io.WriteString(file, entry[1]) // a folder takes no bytes
			}
		}
		must(t, archive.Close())
		if p, err := readUpload(upload.Bytes(), "site.zip", ""); !refused(t, err) {
			wantSoundNames(t, p.Root)
		}
	})
}

func wantSoundNames(t *testing.T, parent *content.Node) {
	for _, child := range parent.Children {
		must(t, content.CheckName(child.Name))
		wantSoundNames(t, child)
	}
}

func FuzzValueHasOneCanonicalText(f *testing.F) {
	seed(f, "-12", "1.50e3", "TRUE", "2027-03-01T09:00:00.5+01:00", "2027-03-01", "/a/b")
	f.Fuzz(func(t *testing.T, item string) {
		for _, name := range []string{"String", "Long", "Double", "Decimal", "Boolean", "Date", "Name", "Path"} {
			kind, _ := content.ParseType(name)
			if value, err := content.Parse(kind, item); err == nil {
				if again, err := content.Parse(kind, value.Text()); err != nil || !again.Equal(value) {
					t.Errorf("the %s %q reads back as %q: %v", name, value.Text(), again.Text(), err)
				}
			}
		}
	})
}

func FuzzPathListGivesCleanPaths(f *testing.F) {
	seed(f, "/a\r\n# note\n/b/\n", "\ufeffTitle;Path\n\"A;B\";/a\n", "url,path\nhttps://example.com/a,/a\n", "\xff\xfe/\x00a\x00")
	f.Fuzz(func(t *testing.T, list string) {
		read, err := bulk.ReadList(strings.NewReader(list), func(path string) bool { return len(path)%2 == 0 })
		if refused(t, err) {
			return
		}
		payloads := read.Payloads
		if len(payloads) == 0 {
			t.Error("an empty list was accepted")
		}
		if i := slices.IndexFunc(payloads, func(payload string) bool {
			clean, _ := content.CleanPath(payload)
			return !utf8.ValidString(payload) || payload[0] == '/' && clean != payload
		}); i >= 0 {
			t.Errorf("%q is no clean path", payloads[i])
		}
	})
}

func FuzzTranslation(f *testing.F) {
	const path = "/content/site/de"
	page, err := interchange.ReadNode("page", `{"jcr:primaryType":"cq:Page","jcr:content":{"jcr:primaryType":"cq:PageContent",
		"jcr:language":"de","cq:translationSourceLanguage":"en","jcr:title":"Fares","text":{"textIsRich":"true","text":"<p>Dogs <b>ride</b> free</p>"}}}`)
	must(f, err)
	job := xliff.Job{Path: path, Source: page, Present: page, Earlier: page}
	seed(f, job.Export())
	f.Fuzz(func(t *testing.T, written string) {
		translated, _ := job.Import(written)
		for place := range translated {
			if _, exists := page.Find(place.Path).Props[place.Property]; !exists {
				t.Errorf("the translation adds %v", place)
			}
		}
	})
}
