package interchange_test

import (
	"archive/zip"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

func assetsIn(p *interchange.Package) (paths []string) {
	for path, node := range p.Root.Walk(p.Path) {
		if node.Type == content.AssetType {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestPlainFilesBecomeAssets(t *testing.T) {
	const dam = "/content/dam/site"
	document := files{"[Content_Types].xml": "<Types/>", "word/document.xml": "<document/>"}.zip(t)
	folder := files{"a_b%20.png": "picture", "more/notes.txt": "text", ".DS_Store": "litter"}.zip(t)
	for _, c := range []struct {
		name, upload, to string
		want             []string
	}{
		{"/home/photos/", folder, dam, []string{dam + "/a_b%20.png", dam + "/more/notes.txt"}},
		{"photos.zip", folder, dam, []string{dam + "/a_b%20.png", dam + "/more/notes.txt"}},
		{"in/logo.png", "picture", dam, []string{dam + "/logo.png"}},
		{"in/logo.png", "picture", dam + "/brand.PNG", []string{dam + "/brand.PNG"}},
		{"-", "picture", dam + "/brand.png", []string{dam + "/brand.png"}},
		{"brief.docx", document, dam, []string{dam + "/brief.docx"}},
		{"-", document, dam + "/brief.docx", []string{dam + "/brief.docx"}},
		{"in/photo.jpg", "picture", dam + "/pier.jpeg", []string{dam + "/pier.jpeg"}},
		{"in/photo.jpg", "picture", dam + "/example.org", []string{dam + "/example.org/photo.jpg"}},
		{"anim.json", `{"v": "5.5"}`, dam, []string{dam + "/anim.json"}},
		{"-", `{"jcr:primaryType": "a"}`, dam + "/node.json", []string{dam + "/node.json"}},
		{"node.xml", page(""), dam + "/node.xml", []string{dam + "/node.xml"}},
		{"photos.zip", folder, dam + "/kit.zip", []string{dam + "/kit.zip"}},
		{"brief.rtf", `{\rtf1 text}`, dam, []string{dam + "/brief.rtf"}},
	} {
		p := read(t, c.upload, c.name, c.to)
		if diff := cmp.Diff(c.want, assetsIn(p)); diff != "" || len(p.Warnings) > 0 {
			t.Errorf("%s to %s: warnings %q, and (-want +got):\n%s", c.name, c.to, p.Warnings, diff)
		}
	}
	if p := read(t, "picture", "logo.png", "/content/site"); len(p.Warnings) != 1 {
		t.Errorf("an asset outside the DAM gave the warnings %q", p.Warnings)
	}
	wantRefusal(t, files{".DS_Store": ""}.zip(t), dam, "holds no files")
}

func TestALinkInAZipIsFollowedToAFileInside(t *testing.T) {
	var upload strings.Builder
	archive := zip.NewWriter(&upload)
	for name, bytes := range (files{
		"a/file": "text", "a/near": "file", "b/far": "../a/near", "dir": "a", "through": "./dir/file",
		"out": "../a/file", "absolute": "/a/file", "loop": "loop", "past": "a/file/x", "leak.txt": ".env", ".env": "secret",
	}) {
		header := &zip.FileHeader{Name: name}
		if name != "a/file" && name != ".env" {
			header.SetMode(fs.ModeSymlink)
		}
		w, err := archive.CreateHeader(header)
		check(t, err)
		_, err = io.WriteString(w, bytes)
		check(t, err)
	}
	check(t, archive.Close())
	p := read(t, upload.String(), "in.zip", "/content/dam")
	for _, name := range []string{"a/near", "b/far", "through"} {
		if bytes, _, _ := p.Root.Find(name).File(); bytes != newBlobs().put([]byte("text")) {
			t.Errorf("%s holds %v", name, bytes)
		}
	}
	if len(assetsIn(p)) != 4 || len(p.Warnings) != 7 {
		t.Errorf("%d assets, and the warnings %q", len(assetsIn(p)), p.Warnings)
	}
}
